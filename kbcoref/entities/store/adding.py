"""Add documents to a store, or refresh them, and leave every earlier chain where it is."""

from __future__ import annotations

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from kbcoref.document import Document
from kbcoref.entities.comparing import compare
from kbcoref.entities.contradictions import MARK, contradictions
from kbcoref.entities.ids import give_ids
from kbcoref.entities.merging import Merger, Placed, Thing
from kbcoref.entities.model import Occurrence
from kbcoref.entities.profiles import Profile
from kbcoref.entities.sightings import Sighting, sightings, storable
from kbcoref.entities.store import records
from kbcoref.entities.store.ledger import KeptChain, Ledger

T = TypeVar("T")

ADDED, REFRESHED, UNCHANGED = "added", "refreshed", "unchanged"

# A batch is placed together, and is held in memory.
_BATCH_DOCUMENTS, _BATCH_CHARACTERS = 1000, 3_000_000
# What a text is called that has no id. Each would replace the last.
_NAMELESS = re.compile(r"text|stdin(?:-\d+)?")
# A new text that has a smaller share of its words from the old one is no revision of it.
_LEAST_OF_A_REVISION = 0.3


class Findings(NamedTuple):
    """All that a store takes from a result."""

    id: str
    text: str
    sightings: list[Sighting]
    # A digest of what it was resolved from, by which a later run knows that it need not be again.
    source: str | None = None

    @classmethod
    def of(cls, result: Document) -> Findings:
        return cls(result.id, result.text, sightings(result))


def digest_of(text: str) -> str:
    return hashlib.sha256(storable(text).encode()).hexdigest()


def is_nameless(document_id: str) -> bool:
    return bool(_NAMELESS.fullmatch(document_id))


def stored_name(document_id: str, text: str) -> str:
    return f"text-{digest_of(text)[:12]}" if is_nameless(document_id) else storable(document_id)


def batches(items: Iterable[T], characters: Callable[[T], int]) -> Iterator[list[T]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += characters(item)
        if len(batch) >= _BATCH_DOCUMENTS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _StoreMerger(Merger):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger.next_number())
        self._ledger = ledger

    def earlier_numbers(self, key: str) -> list[int]:
        return self._ledger.filed(key)

    def earlier_thing(self, number: int) -> Thing:
        return self._ledger.thing(number)


def add_batch(ledger: Ledger, batch: Iterable[Findings], warn: Callable[[str], None]) -> Counter[str]:
    """How many documents were added, refreshed and unchanged."""
    counts: Counter[str] = Counter()
    changed: list[tuple[Findings, tuple[str, str | None, str]]] = []
    before: dict[str, list[KeptChain]] = {}
    for findings in {one.id: one for one in map(_named, batch)}.values():
        name, text = findings[:2]
        digests = (
            digest_of(text),
            findings.source,
            digest_of("".join(map(records.dump_sighting, findings.sightings))),
        )
        query = "SELECT digest, findings, text FROM documents JOIN _sources ON document = id WHERE id = ?"
        old = ledger.sql(query, (name,)).fetchone()
        if old and old[:2] == (digests[0], digests[2]):
            ledger.sql(
                "UPDATE _sources SET source = coalesce(?, source) WHERE document = ?", (findings.source, name)
            )
            counts[UNCHANGED] += 1
            continue
        counts[REFRESHED if old else ADDED] += 1
        changed.append((findings, digests))
        if old:
            chains = ledger.chains("document = ?", name)
            before[name] = [
                c._replace(placed=c.placed._replace(sighting=ledger.in_context(c.sighting))) for c in chains
            ]
            if old[2] and not _is_revision(old[2], text):
                warn(f"{name}: it replaces a quite different text. To keep both, give each its own id.")
    ledger.remove_documents(before)
    settled: dict[Occurrence, KeptChain] = {}
    for findings, digests in changed:
        settled |= _settled(ledger, findings.sightings, digests[0], before.get(findings.id, []))
        ledger.add_document(findings.id, findings.text, digests, next(iter(findings.sightings), None))
    _place(ledger, [one for findings, _ in changed for one in findings.sightings], settled)
    ledger.settle()
    return counts


def _named(findings: Findings) -> Findings:
    name = stored_name(findings.id, findings.text)

    def renamed(one: Sighting) -> Sighting:
        moved = records.load_sighting(records.dump_sighting(one), name)
        said = tuple((words, to and to._replace(document=name)) for words, to in moved.quotations)
        return moved._replace(profile=one.profile._replace(last_document=name), quotations=said)

    found = findings.sightings if name == storable(findings.id) else list(map(renamed, findings.sightings))
    return Findings(name, storable(findings.text), found, findings.source)


def _is_revision(old: str, new: str) -> bool:
    fewer, more = sorted((set(re.findall(r"\w{4,}", text.lower())) for text in (old, new)), key=len)
    return len(fewer & more) >= _LEAST_OF_A_REVISION * len(fewer)


def _place(ledger: Ledger, found: list[Sighting], settled: dict[Occurrence, KeptChain]) -> None:
    merger, first_new = _StoreMerger(ledger), ledger.next_number()
    merger.place(found, {place: chain.thing for place, chain in settled.items()})
    new = [thing for number, thing in merger.things.items() if number >= first_new]
    give_ids(new, lambda entity_id: ledger.number_of(entity_id) is not None)
    for thing in new:
        ledger.register(thing)
    for known, local, reason in merger.identified:
        ledger.merge(known.number, local.number, reason)
    chains = []
    for thing in merger.things.values():
        for placed in thing.placed:
            if old := settled.get(placed.sighting.mentions[0]):
                placed = old.placed._replace(sighting=placed.sighting)
            chains.append(KeptChain(0, thing.number, old.first_thing if old else thing.number, placed))
    ledger.add_chains(chains)


def _settled(
    ledger: Ledger, found: list[Sighting], digest: str, before: list[KeptChain]
) -> dict[Occurrence, KeptChain]:
    """The chains that the store has placed already: in this very text, or in the document's last version."""
    rows = ledger.sql(
        'SELECT start, "end", known_id, thing, first_thing FROM _departed WHERE digest = ?', (digest,)
    )
    seen = {(start, end): others for start, end, *others in rows.fetchall()}
    if copy := ledger.value("SELECT id FROM documents WHERE digest = ?", digest):
        seen |= {
            chain.sighting.mentions[0][1:3]: [chain.sighting.profile.known_id, chain.thing, chain.first_thing]
            for chain in ledger.chains("document = ?", copy)
        }
    settled: dict[Occurrence, KeptChain] = {}
    waiting = list(before)
    for sighting in found:
        place, chain = sighting.mentions[0], _earlier_version(ledger, sighting, waiting)
        known_id, thing, first_thing = seen.get(place[1:3], (None, None, None))
        if thing and sighting.profile.known_id in (None, known_id):
            thing = ledger.current(thing)
            if not chain or chain.thing != thing:
                chain = KeptChain(
                    0, thing, first_thing, Placed(sighting, "the same text was placed here before")
                )
        if chain and not (sighting.profile.marks and _is_parted(sighting, chain.thing, settled.values())):
            waiting = [one for one in waiting if one.number != chain.number]
            settled[place] = chain._replace(placed=chain.placed._replace(sighting=sighting))
    return settled


def _earlier_version(ledger: Ledger, sighting: Sighting, before: list[KeptChain]) -> KeptChain | None:
    """The old chain that it is, unless the document now speaks of a namesake."""
    new, fitting = sighting.profile, {}
    for chain in before:
        old = chain.sighting.profile
        if new.known_id not in (None, old.known_id) or set(sighting.names).isdisjoint(chain.sighting.names):
            continue
        same = compare(new._replace(names=old.names), old._replace(last_document=""))
        # An export of 0.2.0 has no passages to compare.
        if same is None or (old.passages and not (same.is_enough or same.score > 0)):
            continue
        is_as_before = _facts(new) == _facts(old)
        if is_as_before or not (same.contradictions or _is_barred(sighting, ledger.thing(chain.thing))):
            distance = abs(chain.sighting.mentions[0].start - sighting.mentions[0].start)
            fitting[is_as_before, same.score, -distance] = chain
    return fitting[max(fitting)] if fitting else None


def _facts(profile: Profile) -> object:
    return profile.nouns, profile.ties, profile.marks, profile.gender


def _is_barred(sighting: Sighting, thing: Thing) -> bool:
    comparison = compare(sighting.profile, thing.profile)
    return comparison is not None and comparison.is_barred


def _is_parted(sighting: Sighting, thing: int, settled: Iterable[KeptChain]) -> bool:
    """By a new correction, from a chain that was taken for the same thing."""
    others = (chain.sighting.profile for chain in settled if chain.thing == thing)
    return any(one.kind == MARK for other in others for one in contradictions(sighting.profile, other))
