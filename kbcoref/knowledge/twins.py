"""Whether records that share no id are about one thing, going by names, nouns and places."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.claims import ClaimReader
from kbcoref.knowledge.entities import fitting_nouns
from kbcoref.knowledge.nouns import kinds_fit
from kbcoref.knowledge.places import Gazetteer, Places, lie_apart
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import fold

_SAYS_LITTLE = frozenset({"organization", "organisation"})
_TOWNS = frozenset({"city", "town", "municipality", "capital", "port"})


class Likeness(NamedTuple):
    """What is compared of a thing."""

    ids: frozenset[str]
    labels: frozenset[str]
    names: frozenset[str]
    kind: str | None
    nouns: frozenset[str]
    places: Places


def likeness_of(records: Sequence[Record], reader: ClaimReader, gazetteer: Gazetteer) -> Likeness:
    kind = next(filter(None, map(reader.kind, records)), None)
    claims = [claim for record in records for claim in reader.claims(record) if not claim.steps]
    nouns = {noun for noun, fit in fitting_nouns(claims, kind, reader.nouns).items() if fit.steps <= 1}
    # People move, and sources differ on where they are from.
    located = [] if kind == types.PERSON else records
    return Likeness(
        frozenset(record.id for record in records),
        frozenset(fold(record.label) for record in records),
        frozenset(fold(name) for record in records for name in record.values(*facts.NAME_KINDS)),
        kind,
        frozenset(nouns - _SAYS_LITTLE),
        gazetteer.around(name for r in located for name in (*reader.locations(r), *reader.origins(r))),
    )


def resemblance(one: Likeness, other: Likeness) -> int:
    """0 unless they are one thing. Of several that may be, the highest is."""
    shared = one.names & other.names
    if shared.isdisjoint(one.labels | other.labels):
        return 0
    if _are_two_items(one, other) or lie_apart(one.places, other.places):
        return 0
    if not kinds_fit(one.kind, other.kind):
        return int(_differ_only_in_type(one, other))
    is_alike = not (one.nouns and other.nouns) or not one.nouns.isdisjoint(other.nouns)
    labels = one.labels & other.labels
    if types.PERSON in (one.kind, other.kind):
        are_one = is_alike and (bool(labels) or any(" " in name for name in shared))
    elif one.kind == types.PLACE and one.nouns and other.nouns:
        # A town and the region around it often share a name.
        is_same_sort = _TOWNS.isdisjoint(one.nouns) == _TOWNS.isdisjoint(other.nouns)
        are_one = is_alike or (bool(labels) and is_same_sort)
    else:
        are_one = is_alike or any(" " in label for label in labels)
    return are_one * (len(shared) + 2 * len(labels)) * (1 + is_alike + len(one.places & other.places))


def _differ_only_in_type(one: Likeness, other: Likeness) -> bool:
    """A website is a firm to one source and a work to another, and both call it a platform."""
    is_either = {one.kind, other.kind} <= {types.ORGANIZATION, types.WORK, types.PRODUCT}
    return is_either and not one.labels.isdisjoint(other.labels) and not one.nouns.isdisjoint(other.nouns)


def _are_two_items(one: Likeness, other: Likeness) -> bool:
    ours, theirs = ({id_ for id_ in side.ids if id_.startswith("wikidata:")} for side in (one, other))
    return bool(ours and theirs) and ours.isdisjoint(theirs)
