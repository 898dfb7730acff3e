"""What merging knows beyond the documents: places, names and meanings. Each is loaded when first needed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from kbcoref.options import Options

if TYPE_CHECKING:
    from kbcoref.knowledge.lookup import Knowledge

_KEPT = 20_000


@cache
def knowledge() -> Knowledge:
    """The starter cache alone, so that a store grows alike on every machine."""
    from kbcoref.knowledge.lookup import Knowledge

    return Knowledge(Options(starter_only=True))


def closeness(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """The cosine of the two that are nearest in meaning."""
    return max((float(_direction(one) @ _direction(other)) for one in ours for other in theirs), default=0.0)


@lru_cache(_KEPT)
def _direction(words: str) -> Any:
    from kbcoref.knowledge.meanings import meanings, unit

    return unit(meanings().of([words]))[0]


@lru_cache(_KEPT)
def is_ordinary(word: str) -> bool:
    return knowledge().is_ordinary(word)


@lru_cache(_KEPT)
def given_name_bearers(word: str) -> int:
    return knowledge().bearers(word)


@lru_cache(_KEPT)
def famous_bearers(surname: str) -> int:
    return len(knowledge().catalogue.with_surname(surname.title()))
