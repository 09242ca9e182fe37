"""Learn k-nearest-neighbour classification by talking to a classifier."""

__version__ = "0.2.0"


def load_ipython_extension(shell: object) -> None:
    """A notebook calls this for %load_ext knn_repl."""
    from knn_repl.consoles.notebook import register

    register(shell)
