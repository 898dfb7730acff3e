"""Read the user's decisions about entities."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kbcoref.entities.sightings import storable
from kbcoref.errors import InputError
from kbcoref.formats.corrections import given_name, load_list, mention_in
from kbcoref.formats.decoding import name_of
from kbcoref.formats.records import shown
from kbcoref.options import StrPath

SAME, DIFFERENT, DROP, KEEP, NAME = "same", "different", "drop", "keep", "name"
_FIELDS = {SAME: {SAME}, DIFFERENT: {DIFFERENT}, DROP: {DROP}, KEEP: {KEEP}, NAME: {NAME, "of"}}
_TARGET = 'an id like "local:acme", or a mention like {"document": "a.txt", "start": 0, "end": 8}'


class Place(NamedTuple):
    document: str
    start: int
    end: int
    # Empty where the offsets are to be trusted.
    text: str


class Decision(NamedTuple):
    kind: str
    targets: tuple[str | Place, ...]
    name: str
    # What messages call it: its file and its number there.
    origin: str

    def as_json(self) -> str:
        """As a file would have it."""
        targets = [
            one
            if isinstance(one, str)
            else {key: value for key, value in one._asdict().items() if value != ""}
            for one in self.targets
        ]
        if self.kind == NAME:
            return json.dumps({NAME: self.name, "of": targets[0]}, ensure_ascii=False)
        return json.dumps({self.kind: targets if targets[1:] else targets[0]}, ensure_ascii=False)


DecisionsSource = StrPath | Sequence[Mapping[str, Any] | Decision]


def read_decisions(source: DecisionsSource) -> list[Decision]:
    name, entries = "decisions", source
    if isinstance(source, str | os.PathLike):
        name, entries = name_of(source), load_list(source, "decisions")
    if not isinstance(entries, list | tuple):
        raise InputError(f"{name}: decisions are a list. Put [ and ] around them.")
    return [
        entry if isinstance(entry, Decision) else _decision(entry, f"{name}, decision {number}")
        for number, entry in enumerate(entries, 1)
    ]


def _decision(entry: Any, origin: str) -> Decision:
    fields = set(entry) if isinstance(entry, Mapping) else None
    kind = next((kind for kind, wanted in _FIELDS.items() if fields == wanted), None)
    if kind is None:
        found = f"It is {shown(entry)}" if not fields else f"It has {', '.join(sorted(map(shown, fields)))}"
        raise InputError(
            f'{origin}: give it one of "same", "different", "drop", "keep", and "name" with "of". {found}.'
        )
    if kind == NAME:
        return Decision(
            kind, (_target(entry["of"], origin),), storable(given_name(entry[NAME], origin)), origin
        )
    if kind in (DROP, KEEP):
        return Decision(kind, (_target(entry[kind], origin),), "", origin)
    if not isinstance(entry[kind], list | tuple) or len(entry[kind]) < 2:
        raise InputError(f'{origin}: "{kind}" takes a list of two or more, each {_TARGET}.')
    return Decision(kind, tuple(_target(one, origin) for one in entry[kind]), "", origin)


def _target(given: Any, origin: str) -> str | Place:
    if isinstance(given, str) and given.strip():
        return storable(given.strip())
    if (
        isinstance(given, Mapping)
        and type(given.get("document")) in (str, int)
        and (found := mention_in(given))
    ):
        return Place(storable(str(given["document"])), found.start, found.end, storable(found.text))
    raise InputError(f"{origin}: name an entity by {_TARGET}. One is {shown(given)}.")
