"""The places that names and demonyms stand for, and which lies in which."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.claims import RECORDS_KEPT
from kbcoref.knowledge.entities import Place
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import Store, fold

_MOST_NAMESAKES = 8
_MOST_LEVELS = 3
_COUNTRY = ("country", "nation", "kingdom", "republic")
_REGION = ("state", "province")


Places = frozenset[Place]


class Gazetteer:
    def __init__(self, starter: Store | None, demonym_places: Callable[[str], Sequence[str]]) -> None:
        """With no store, it knows no place."""
        self._starter, self._demonym_places = starter, demonym_places
        self._records = lru_cache(RECORDS_KEPT)(self._find_records)
        self.named = lru_cache(RECORDS_KEPT)(self._named)
        self._around = lru_cache(RECORDS_KEPT)(self._find_around)

    def _named(self, words: str) -> Places:
        """For a name or a demonym. "Georgia" gives two."""
        return frozenset(map(_place, self._records(words)))

    def is_demonym(self, word: str) -> bool:
        return bool(self._demonym_places(word))

    def around(self, names: Iterable[str]) -> Places:
        """The places so named, and those that they lie in."""
        return frozenset().union(*(self._around(name, _MOST_LEVELS) for name in names))

    def _find_around(self, words: str, levels: int) -> Places:
        records = self._records(words)
        # Of two Georgias, neither's country is sure.
        above = self._locations(records[0]) if levels and len(records) == 1 else []
        return self.named(words).union(*(self._around(name, levels - 1) for name in above))

    def _locations(self, record: Record) -> list[str]:
        twins = filter(None, map(self._starter.get, record.same_as)) if self._starter else ()
        return [name for one in (record, *twins) for name in one.values(facts.LOCATION)]

    def _find_records(self, words: str) -> tuple[Record, ...]:
        # "Canadian" is a river too.
        return next(filter(None, map(self._bearers, (*self._demonym_places(words), words))), ())

    def _bearers(self, name: str) -> tuple[Record, ...]:
        """As a location, a name means a country or a region if it can, and else its best-known bearer."""
        named = self._starter.named(name, _MOST_NAMESAKES) if self._starter else []
        records = [r for r in named if r.source != "wikipedia" and types.PLACE in r.values(facts.ENTITY_TYPE)]
        records = [r for r in records if r.source == "wordnet"] or records
        polities = [r for r in records if _is_a(r, _COUNTRY + _REGION)]
        own = [r for r in polities if fold(r.label) == fold(name)]
        return tuple(own or polities[:1] or records[:1])


def _place(record: Record) -> Place:
    is_country = _is_a(record, _COUNTRY)
    key = min([record.id, *record.same_as])
    return Place(key, record.label, is_country, not is_country and _is_a(record, _REGION))


def _is_a(record: Record, nouns: tuple[str, ...]) -> bool:
    return any(value.partition(".n.")[0].endswith(nouns) for value in record.values(facts.CLASS))


def lie_apart(ours: Places, theirs: Places) -> bool:
    """Whether two things, each with the places around it, are in different countries or regions."""
    for is_level in (lambda place: place.is_country, lambda place: place.is_region):
        one, other = ({place.key for place in places if is_level(place)} for places in (ours, theirs))
        if one and other and one.isdisjoint(other):
            return True
    return False
