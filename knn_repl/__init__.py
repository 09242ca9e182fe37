"""Learn k-nearest-neighbour classification by talking to a classifier."""

from knn_repl.version import __version__

__all__ = ["__version__", "load_ipython_extension"]


def load_ipython_extension(shell: object) -> None:
    """A notebook calls this for %load_ext knn_repl."""
    from knn_repl.consoles.notebook import register

    register(shell)
