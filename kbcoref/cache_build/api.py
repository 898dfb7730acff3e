"""`kbcoref cache build`, for Python."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kbcoref.errors import CacheError, UsageError
from kbcoref.options import StrPath, is_path

Paths = StrPath | Sequence[StrPath]


def build_cache(
    cache: StrPath | None = None,
    *,
    lexicon: Paths = (),
    dump: Paths = (),
    documents: Paths = (),
    top: int | None = None,
    min_sitelinks: int | None = None,
    sparql: str | None = None,
    query: StrPath | None = None,
    wikipedia: str | None = None,
    contact: str | None = None,
    refresh: bool = False,
) -> dict[str, int]:
    """Make or extend a cache, and count the new or changed records by source.

    The keywords mirror the command's options; `documents` is its `--for`.
    """
    from kbcoref.cache_build.build import build
    from kbcoref.cache_build.request import Request
    from kbcoref.knowledge.store import cache_to_build

    request = Request(
        cache_to_build(cache),
        _paths(dump),
        _paths(documents),
        top,
        min_sitelinks,
        sparql,
        wikipedia,
        contact,
        refresh=refresh,
        lexicons=_paths(lexicon),
        query=None if query is None else Path(query),
    )
    outcome = build(request)
    if outcome.errors:
        raise CacheError(" ".join(outcome.errors))
    return dict(+outcome.changed)


def _paths(given: Paths) -> list[Path]:
    listed: Sequence[Any] = given if isinstance(given, list | tuple) else [given]
    if not all(map(is_path, listed)):
        raise UsageError("A cache is built from files. Give a path, or a list of paths.")
    return [Path(path) for path in listed]
