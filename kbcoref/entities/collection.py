"""From the results of many documents to their entities."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping
from operator import itemgetter

from kbcoref.collector import paused_collector
from kbcoref.document import Document
from kbcoref.entities.merging import Thing, merged
from kbcoref.entities.model import CollectionEntity, Merge, Occurrence, Speech
from kbcoref.entities.names import keys_of
from kbcoref.entities.sightings import Sighting, sightings


def find_entities(results: Iterable[Document]) -> list[CollectionEntity]:
    """One entity for each named thing, the most mentioned first.

    Resolve with `singletons=True`, or a name that a document has only once is missed.
    """
    found: list[Sighting] = []
    texts: dict[str, str] = {}
    for result in results:
        found += sightings(result)
        texts.setdefault(result.id, result.text)
    return entities_of(found, texts)


def entities_of(found: Iterable[Sighting], texts: Mapping[str, str] | None = None) -> list[CollectionEntity]:
    taken: set[str] = set()
    listed = list(found)
    with paused_collector():
        things = sorted(merged(listed), key=lambda thing: thing.first.mentions[0])
        ids = [_id(thing, taken) for thing in things]
        heard = {addressee for sighting in listed for _, addressee in sighting.quotations}
        addressees: dict[Occurrence | None, str] = {
            one.mentions[0]: entity_id
            for thing, entity_id in (zip(things, ids, strict=True) if heard else ())
            for one in thing.sightings
            if one.mentions[0] in heard
        }
        entities = [_entity(thing, one, addressees) for thing, one in zip(things, ids, strict=True)]
        for entity in entities if texts else ():
            names = {mention.document for mention in entity.mentions}
            entity.texts.update((name, texts[name]) for name in names if texts and name in texts)
    return sorted(entities, key=lambda entity: (-len(entity.mentions), entity.id))


def _id(thing: Thing, taken: set[str]) -> str:
    """Of namesakes, the one in the first document has the plain id, and the others add where they begin."""
    if thing.first.known_id:
        return thing.first.known_id
    chosen = f"local:{'-'.join(thing.keys.words)}"
    while chosen in taken:
        chosen += (
            "~" + hashlib.blake2b(repr(tuple(thing.first.mentions[0])).encode(), digest_size=4).hexdigest()
        )
    taken.add(chosen)
    return chosen


def _entity(thing: Thing, entity_id: str, addressees: dict[Occurrence | None, str]) -> CollectionEntity:
    every = thing.sightings
    genders = Counter(one.likely_gender for one in every if one.likely_gender)
    kinds = Counter(one.type for one in every if one.type)
    kind = thing.type or max(kinds, key=kinds.__getitem__, default=None)
    uses = Counter(name for one in every for name in one.names)
    # Of the spellings of its full name, the most used comes first.
    names = sorted(
        uses, key=lambda name: (keys_of(name, thing.first.is_person).key != thing.keys.key, -uses[name], name)
    )
    name = thing.first.known_label or names[0]
    return CollectionEntity(
        entity_id,
        name,
        tuple(other for other in names if other != name),
        kind,
        tuple(sorted(mention for one in every for mention in one.mentions)),
        tuple(sorted(Merge(*one.mentions[0][:2], one.names[0], reason) for one, reason in thing.joined)),
        max(genders, key=genders.__getitem__, default=None),
        tuple(
            Speech(*said, addressees.get(to))
            for said, to in sorted((pair for one in every for pair in one.quotations), key=itemgetter(0))
        ),
    )
