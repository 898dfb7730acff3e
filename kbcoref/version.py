"""The version, below every package that reports it."""

__version__ = "0.3.0"
