"""What can go wrong. Each message names the file, the place and the remedy."""


class KbcorefError(Exception):
    """The base of every error that kbcoref raises on purpose."""


class UsageError(KbcorefError, ValueError):
    """Options that are unknown or do not go together."""


class InputError(KbcorefError):
    """A document, corpus, dump or lexicon that cannot be read."""


class CacheError(KbcorefError):
    """A knowledge cache that cannot be opened, filled or written."""


class ModelError(KbcorefError):
    """A parser, an encoder or a file of weights that cannot be loaded."""
