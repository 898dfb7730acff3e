"""The discourse sieve."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context


def discourse(context: Context) -> Iterator[Match]:
    yield from ()
