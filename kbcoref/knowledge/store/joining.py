"""Which records of different sources are about one thing.

This is worked out at look-up, so it does not depend on the order in which the sources were added.
"""

from __future__ import annotations

from itertools import takewhile
from typing import Protocol

from kbcoref.english import entity_types
from kbcoref.knowledge.record import (
    CATEGORY,
    CLASS,
    DESCRIPTION,
    ENTITY_TYPE,
    LABEL,
    OCCUPATION,
    SUPERCLASS,
    Record,
)
from kbcoref.knowledge.store.names import fold

_PREFERENCE = {"wikidata": 0, "wikipedia": 1, "wordnet": 2, "freebase": 3, "geonames": 4}
_MOST_NAMESAKES = 50
_PREPOSITIONS = frozenset("of in on by for from about at to with between".split())

# Sources draw these lines differently: a university is an organization to one, a facility to another.
_OVERLAPPING_TYPES = (
    {entity_types.ORGANIZATION, entity_types.FACILITY},
    {entity_types.PLACE, entity_types.FACILITY},
    {entity_types.WORK, entity_types.PRODUCT},
)


class Records(Protocol):
    def get(self, record_id: str) -> Record | None: ...
    def named(self, name: str, limit: int) -> list[Record]: ...
    def claiming(self, record_id: str) -> list[Record]: ...
    def has_source(self, source: str) -> bool: ...


def join(store: Records, record: Record) -> list[Record]:
    """At most one record from each source."""
    found = {record.source: record}
    waiting = [record]
    while waiting:
        for other in _neighbours(store, waiting.pop(0)):
            if other.source not in found:
                found[other.source] = other
                waiting.append(other)
    return sorted(found.values(), key=preference)


def join_stated(store: Records, record: Record) -> list[Record]:
    """Only those that it lists."""
    return sorted([record, *filter(None, map(store.get, record.same_as))], key=preference)


def preference(record: Record) -> int:
    """Lowest for the source whose id is shown."""
    return _PREFERENCE.get(record.source, len(_PREFERENCE))


def _neighbours(store: Records, record: Record) -> list[Record]:
    stated = [other for other in map(store.get, record.same_as) if other] + store.claiming(record.id)
    if record.source == "wikipedia" and (item := _item_by_title(store, record)):
        return [*stated, item]
    if record.source == "wikidata" and store.has_source("wikipedia"):
        for page in _labelled(store, record.label, "wikipedia"):
            if (item := _item_by_title(store, page)) and item.id == record.id:
                return [*stated, page]
    return stated


def _item_by_title(store: Records, page: Record) -> Record | None:
    """The only Wikidata item that fits a page with no ids, if no other page fits it."""
    if _has_id_in(page, "wikidata") or any(one.source == "wikidata" for one in store.claiming(page.id)):
        return None
    items = [
        item
        for item in _labelled(store, page.label, "wikidata")
        if not _has_id_in(item, "wikipedia") and _may_be_same(page, item)
    ]
    if len(items) != 1 or not _surely_same(page, items[0]):
        return None
    rivals = [other for other in _labelled(store, page.label, "wikipedia") if _may_be_same(other, items[0])]
    return items[0] if len(rivals) == 1 else None


def _labelled(store: Records, label: str, source: str) -> list[Record]:
    namesakes = store.named(label, _MOST_NAMESAKES)
    if len(namesakes) == _MOST_NAMESAKES:
        return []
    return [one for one in namesakes if one.source == source and label in one.values(LABEL)]


def _has_id_in(record: Record, source: str) -> bool:
    return any(other.startswith(f"{source}:") for other in record.same_as)


def _may_be_same(page: Record, item: Record) -> bool:
    ours, theirs = set(page.values(ENTITY_TYPE)), set(item.values(ENTITY_TYPE))
    if ours and theirs:
        return bool(ours & theirs) or any(ours & both and theirs & both for both in _OVERLAPPING_TYPES)
    # Wikipedia's people are always recognised, so a page of unknown type is not about one.
    if entity_types.PERSON in theirs or (ours and item.values(SUPERCLASS)):
        return False
    described = _opening_words(item)
    return not described or bool(set(described) & _kinds(page))


def _opening_words(record: Record) -> list[str]:
    """Those of its description that say what it is: "1951 film", and not "based on a novel"."""
    words = fold(" ".join(record.values(DESCRIPTION))).split()
    return list(takewhile(lambda word: word not in _PREPOSITIONS, words))


def _kinds(page: Record) -> set[str]:
    """The nouns for what a page is about: "film", "poet"."""
    stated = {kind.split()[-1] for kind in page.values(CLASS, OCCUPATION, CATEGORY) if kind.islower()}
    return stated | set(_opening_words(page)[-1:])


def _surely_same(page: Record, item: Record) -> bool:
    """A title such as "Mercury (band)" warns of namesakes, so the types must agree, not just not clash."""
    return page.id == f"wikipedia:{page.label}" or bool(page.values(ENTITY_TYPE) and item.values(ENTITY_TYPE))
