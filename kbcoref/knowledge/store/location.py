"""Where the user's cache is."""

from __future__ import annotations

import os
from pathlib import Path

from kbcoref.options import StrPath

CACHE_VARIABLE = "KBCOREF_CACHE"


def default_cache() -> Path:
    from kbcoref.paths import data_folder

    return data_folder() / "knowledge.db"


def find_user_cache(given: StrPath | None = None) -> Path | None:
    """The cache to read. One that was named is returned even if missing, so that opening it complains."""
    if named := _named_cache(given):
        return named
    return default_cache() if default_cache().exists() else None


def cache_to_build(given: StrPath | None = None) -> Path:
    return _named_cache(given) or default_cache()


def _named_cache(given: StrPath | None) -> Path | None:
    named = given or os.environ.get(CACHE_VARIABLE)
    return Path(named).expanduser() if named else None
