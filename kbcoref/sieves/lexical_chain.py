"""The lexical_chain sieve."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context


def lexical_chain(context: Context) -> Iterator[Match]:
    yield from ()
