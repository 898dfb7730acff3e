"""What can go wrong. Each message names the file, the place and the remedy."""

import errno
import re
from collections.abc import Iterator
from contextlib import contextmanager

# "user:password@host", with or without a scheme; and a token that stands alone before the host.
_PASSWORD = re.compile(r"((?<![\w.%+-])(?!mailto:)[\w.%+-]{1,200}:|://:)(?!//)\S{1,500}@(?=[\w\[])")
_TOKEN = re.compile(r"://[^\s/:@]+@")


def without_passwords(message: str) -> str:
    return _TOKEN.sub("://***@", _PASSWORD.sub(r"\1***@", message)) if "@" in message else message


class KbcorefError(Exception):
    """The base of every error that kbcoref raises on purpose."""

    def __init__(self, message: str = "") -> None:
        super().__init__(without_passwords(message))


class UsageError(KbcorefError, ValueError):
    """Options that are unknown or do not go together."""


class InputError(KbcorefError):
    """A document, corpus, dump or lexicon that cannot be read."""


class CacheError(KbcorefError):
    """A knowledge cache that cannot be opened, filled or written."""


class StoreError(KbcorefError):
    """A store of entities that cannot be opened or written."""


class ModelError(KbcorefError):
    """A parser, an encoder or a file of weights that cannot be loaded."""


def is_disk_full(error: BaseException) -> bool:
    """SQLite, Arrow and other compiled libraries say so only in their own words."""
    if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return True
    return any(words in str(error) for words in ("disk is full", "No space left", "quota exceeded"))


def cannot_write(place: object, error: BaseException, then: str = "run the command again") -> str:
    cause = getattr(error, "strerror", None) or error
    if is_disk_full(error):
        return f"{place}: cannot be written, as the disk is full ({cause}). Free some space, and {then}."
    return f"{place}: cannot be written ({cause}). Mend that or choose another place, and {then}."


@contextmanager
def writing(place: object, then: str = "run the command again") -> Iterator[None]:
    """Turn a failure to write into an error with its cause and its remedy."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise KbcorefError(cannot_write(place, error, then)) from error
