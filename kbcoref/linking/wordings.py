"""Other wordings of a name, under which a source may list it."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.english import entity_types as types
from kbcoref.english.companies import LEGAL_FORMS

_DIVISIONS = frozenset("Province County District Region Prefecture Department".split())
_SEATS = frozenset("State City Town Village Borough Municipality Commonwealth".split())


def other_wordings(name: str) -> Iterator[tuple[str, str]]:
    """Each with the type that the name's own wording shows."""
    shorter, _, last = name.rpartition(" ")
    if shorter and last.lower().rstrip(".") in LEGAL_FORMS:
        yield shorter.rstrip(","), types.ORGANIZATION
    sort, _, place = name.partition(" of ")
    if place and sort in _DIVISIONS:
        yield f"{place} {sort}", types.PLACE
    if place and sort in _SEATS:
        yield place, types.PLACE
    if place and sort.rpartition(" ")[2] in _DIVISIONS and sort not in _DIVISIONS:
        # "Guadalajara Province of Spain"
        yield sort, types.PLACE
        yield from other_wordings(sort)
    if shorter and last in _DIVISIONS:
        yield f"{last} of {shorter}", types.PLACE
