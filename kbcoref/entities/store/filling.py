"""Fill an empty store with entities that were found without one. That is the SQLite export."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from kbcoref.collector import paused_collector
from kbcoref.entities.merging import Placed, Thing
from kbcoref.entities.model import LOCAL, CollectionEntity, Occurrence
from kbcoref.entities.profiles import Profile
from kbcoref.entities.sightings import Sighting, storable
from kbcoref.entities.store.adding import digest_of
from kbcoref.entities.store.ledger import KeptChain, Ledger
from kbcoref.entities.tally import Tally


def fill(ledger: Ledger, entities: Sequence[CollectionEntity]) -> None:
    with paused_collector():
        things = [_thing(number, entity) for number, entity in enumerate(entities, 1)]
        numbers = {e.history.number: t.number for e, t in zip(entities, things, strict=True) if e.history}
        hearers = {thing.id: thing.placed[0].sighting.mentions[0] for thing in things if thing.placed}
        chains = []
        for entity, thing in zip(entities, things, strict=True):
            kept = ledger.register(thing)
            for placed in thing.placed if _is_as_found(entity) else _with_quotations(thing, entity, hearers):
                missed = placed.missed if placed.missed and placed.missed.thing in numbers else None
                placed = placed._replace(missed=missed and missed._replace(thing=numbers[missed.thing]))
                chains.append(KeptChain(0, thing.number, thing.number, placed))
            shown = Tally().count(one.sighting for one in thing.placed).shown(thing.profile, thing.id)
            kept.name = None if shown.name == entity.name else entity.name
        texts = {name: storable(text) for entity in entities for name, text in entity.texts.items()}
        for name, one in sorted({c.sighting.mentions[0].document: c.sighting for c in chains}.items()):
            text = texts.get(name)
            ledger.add_document(name, text, (text and digest_of(text), None, None), one)
        ledger.add_chains(chains)
        ledger.settle()


def _is_as_found(entity: CollectionEntity) -> bool:
    """And not made or changed by the caller."""
    found = entity.history.placed if entity.history else ()
    return bool(found) and sorted(m for one in found for m in one.sighting.mentions) == list(entity.mentions)


def _thing(number: int, entity: CollectionEntity) -> Thing:
    if _is_as_found(entity):
        return Thing(number, entity.history.profile, entity.id, entity.history.placed)
    known_id = None if entity.id.startswith(LOCAL) else entity.id
    profile = Profile((entity.name,), type=entity.type, known_id=known_id)
    bare = Sighting((entity.name, *entity.other_names), profile, (), known_id and entity.name, entity.gender)
    bare = bare.called(entity.name)
    return Thing(number, bare.profile, entity.id, list(_chains(entity, bare)))


def _chains(entity: CollectionEntity, bare: Sighting) -> Iterator[Placed]:
    """Its merges tell where its chains begin. Each later mention is taken to be in the latest of them."""
    merges = {merge[:2]: merge for merge in entity.merges}
    chains: list[list[Occurrence]] = []
    for mention in sorted(entity.mentions):
        last = chains[-1][0] if chains else None
        if (
            not last
            or last.document != mention.document
            or (mention[:2] in merges and mention[:2] != last[:2])
        ):
            chains.append([])
        chains[-1].append(mention)
    for mentions in chains:
        merge = merges.get(mentions[0][:2])
        sighting = bare.called(merge.name) if merge else bare
        yield Placed(sighting._replace(mentions=tuple(mentions)), merge and merge.reason)


def _with_quotations(
    thing: Thing, entity: CollectionEntity, hearers: dict[str | None, Occurrence]
) -> Iterator[Placed]:
    said = defaultdict(list)
    for speech in entity.quotations:
        said[speech.document].append((Occurrence(*speech[:4]), hearers.get(speech.addressee)))
    for placed in thing.placed:
        own = tuple(said.pop(placed.sighting.mentions[0].document, ()))
        yield placed._replace(sighting=placed.sighting._replace(quotations=own))
