"""Learn k-nearest-neighbour classification by talking to a classifier."""

__version__ = "0.1.0"
