"""From the results of many documents to their entities."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from operator import itemgetter

from kbcoref.collector import paused_collector
from kbcoref.document import Document
from kbcoref.entities.ids import give_ids
from kbcoref.entities.merging import Merger, Thing
from kbcoref.entities.model import CollectionEntity, Merge, Occurrence, Speech
from kbcoref.entities.sightings import Sighting, sightings, storable
from kbcoref.entities.tally import Tally


def find_entities(results: Iterable[Document]) -> list[CollectionEntity]:
    """One entity for each named thing, the most mentioned first.

    Resolve with `singletons=True`, or a name that a document has only once is missed.
    """
    found: list[Sighting] = []
    texts: dict[str, str] = {}
    for result in results:
        found += sightings(result)
        texts.setdefault(storable(result.id), result.text)
    return entities_of(found, texts)


def entities_of(found: Iterable[Sighting], texts: Mapping[str, str] | None = None) -> list[CollectionEntity]:
    with paused_collector():
        things = _merged(found)
        give_ids(things)
        placed = [
            (one.sighting, thing.id) for thing in things for one in thing.placed if one.sighting.quotations
        ]
        heard = {addressee for sighting, _ in placed for _, addressee in sighting.quotations}
        addressees: dict[Occurrence | None, str | None] = {
            one.sighting.mentions[0]: thing.id
            for thing in (things if heard else ())
            for one in thing.placed
            if one.sighting.mentions[0] in heard
        }
        entities = [_entity(thing, addressees) for thing in things]
        for entity in entities if texts else ():
            names = {mention.document for mention in entity.mentions}
            entity.texts.update((name, texts[name]) for name in names if texts and name in texts)
    return sorted(entities, key=lambda entity: (-len(entity.mentions), entity.id))


def _merged(found: Iterable[Sighting]) -> list[Thing]:
    merger = Merger()
    merger.place(found)
    return list(merger.things.values())


def _entity(thing: Thing, addressees: dict[Occurrence | None, str | None]) -> CollectionEntity:
    every = [one.sighting for one in thing.placed]
    name, other_names, kind, gender = Tally().count(every).shown(thing.profile, thing.id)
    merges = (
        Merge(*one.mentions[0][:2], one.names[0], reason) for one, reason, _, _ in thing.placed if reason
    )
    return CollectionEntity(
        str(thing.id),
        name,
        other_names,
        kind,
        tuple(sorted(mention for one in every for mention in one.mentions)),
        tuple(sorted(merges)),
        gender,
        tuple(
            Speech(*said, addressees.get(to))
            for said, to in sorted((pair for one in every for pair in one.quotations), key=itemgetter(0))
        ),
        history=thing,
    )
