"""Read a store: its entities, its doubts, and the ids of a result's chains."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from kbcoref.document import Chain, Document, Entity
from kbcoref.entities.merging import Verdict
from kbcoref.entities.model import CollectionEntity, Doubt, Merge, Occurrence, Side, Speech
from kbcoref.entities.store import records
from kbcoref.entities.store.adding import digest_of, is_nameless, stored_name
from kbcoref.entities.store.deciding import chain_at
from kbcoref.entities.store.ledger import KeptChain, Ledger
from kbcoref.entities.tables import NAME_SEPARATOR
from kbcoref.errors import UsageError
from kbcoref.named import is_named

_IN_ORDER = "ORDER BY mentions DESC, id"
_CONTEXT_CHARACTERS = 120
# Doubts that the user has settled, or that a later merge has, are left out. An entity has one for a document.
_DOUBTS = """
SELECT chain.number, 0, chain.thing, min(confidence) FROM _chains AS chain
    JOIN _things AS own ON own.number = thing
    WHERE confidence IS NOT NULL AND reason IS NOT NULL AND NOT own.is_dropped
    GROUP BY chain.thing, chain.document
UNION ALL
SELECT chain.number, 1, other.number, max(missed_confidence) FROM _chains AS chain
    JOIN _things AS own ON own.number = chain.thing
    JOIN _things AS missed ON missed.number = missed_thing
    JOIN _things AS other ON other.number = coalesce(missed.merged_into, missed.number)
    WHERE other.number != own.number AND NOT own.is_dropped AND other.id IN (SELECT id FROM entities)
    AND (min(own.number, other.number), max(own.number, other.number)) NOT IN (SELECT one, other FROM _apart)
    GROUP BY min(own.number, other.number), max(own.number, other.number)
"""


class StoredEntities:
    """A store's entities, the most mentioned first. Each is read when it is needed."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def __len__(self) -> int:
        return int(self._ledger.value("SELECT count(*) FROM entities"))

    def __iter__(self) -> Iterator[CollectionEntity]:
        return self._where(_IN_ORDER)

    def get(self, entity_id: str) -> CollectionEntity | None:
        return next(self._where("WHERE id = ?", entity_id), None)

    def rows(self) -> Iterator[dict[str, Any]]:
        cursor = self._ledger.sql(f"SELECT * FROM entities {_IN_ORDER}")
        names = [column[0] for column in cursor.description][:8]
        return (dict(zip(names, row, strict=False)) for row in cursor)

    def texts(self) -> Iterator[tuple[str, str]]:
        query = (
            "SELECT id, text FROM documents WHERE text IS NOT NULL AND id IN (SELECT document FROM mentions)"
        )
        return iter(self._ledger.sql(f"{query} ORDER BY id"))

    def _where(self, clause: str, *parameters: str) -> Iterator[CollectionEntity]:
        sql = self._ledger.sql
        query = "SELECT id, tally, e.name, other_names, type, gender FROM entities e JOIN _things USING (id)"
        for entity_id, tally, name, others, kind, gender in sql(f"{query} {clause}", parameters):
            mentions, merges, quotations = (
                sorted(
                    sql(f"SELECT document, start, {columns} WHERE entity = ?", (entity_id,)),
                    key=lambda row: row[:4],
                )
                for columns in (
                    '"end", text FROM mentions',
                    "name, reason FROM merges",
                    '"end", text, addressee FROM quotations',
                )
            )
            yield CollectionEntity(
                entity_id,
                name,
                _other_names(name, others, tally),
                kind,
                tuple([Occurrence(*row) for row in mentions]),
                tuple([Merge(*row) for row in merges]),
                gender,
                tuple([Speech(*row) for row in quotations]),
            )


def _other_names(name: str, joined: str, tally: str) -> tuple[str, ...]:
    """A name may hold the separator itself."""
    parts, names = (
        joined.split(NAME_SEPARATOR) if joined else [],
        records.load_tally(tally).names.keys() - {name},
    )
    return tuple(parts if len(parts) == len(names) else sorted(names))


def doubts(ledger: Ledger, most: int) -> Iterator[Doubt]:
    """Those that are likeliest to be wrong come first."""
    query = f"WITH found (chain, is_miss, other, confidence) AS ({_DOUBTS}) SELECT * FROM found"
    order = "ORDER BY iif(is_miss, 1 - confidence, confidence), chain LIMIT ?"
    for number, is_miss, other, _ in ledger.sql(f"{query} {order}", (most,)).fetchall():
        [chain] = ledger.chains("number = ?", number)
        verdict = chain.placed.missed if is_miss else chain.placed.joined
        assert isinstance(verdict, Verdict)
        [first] = ledger.chains("thing = ? AND reason IS NULL LIMIT 1", other)
        sides = _side(ledger, chain), _side(ledger, first)
        places = [{"document": side.document, "start": side.start, "end": side.end} for side in sides[::-1]]
        decision: dict[str, Any] = {"same": [sides[1].id, sides[0].id]} if is_miss else {"different": places}
        yield Doubt(
            "near miss" if is_miss else "merge", verdict.confidence, sides, *verdict.evidence, decision
        )


def _side(ledger: Ledger, chain: KeptChain) -> Side:
    sighting, profile = chain.sighting, chain.sighting.profile
    named = (mention for mention in sighting.mentions if sighting.names[0] in mention.text)
    document, start, end, words = next(named, sighting.mentions[0])
    text = ledger.value("SELECT text FROM documents WHERE id = ?", document)
    context = text[max(0, start - _CONTEXT_CHARACTERS) : end + _CONTEXT_CHARACTERS] if text else words
    facts = (profile.type, profile.gender, *profile.nouns, *map(" ".join, profile.ties + profile.marks))
    entity_id = str(ledger.thing(chain.thing).id)
    return Side(
        entity_id,
        sighting.names[0],
        document,
        start,
        end,
        " ".join(context.split()),
        tuple(filter(None, facts)),
    )


def document_with(ledger: Ledger, result: Document) -> str | None:
    """The stored document that has its text, under its own id if there is one."""
    query = "SELECT id FROM documents WHERE digest = ? ORDER BY id != ?, id"
    return ledger.value(query, digest_of(result.text), stored_name(result.id, result.text))


def identified(ledger: Ledger, result: Document) -> Document:
    if (name := document_with(ledger, result)) is None:
        raise UsageError(f"The store does not hold the text of {result.id}. Add it first.")
    kept = ledger.chains("document = ?", name)
    by_mention = {mention[1:3]: chain for chain in kept for mention in chain.sighting.mentions}

    def with_id(chain: Chain) -> Chain:
        if not is_named(chain):
            return chain
        # Another parser or engine may have made the stored chains.
        exact = (by_mention[mention.span] for mention in chain.mentions if mention.span in by_mention)
        heads = (chain_at(kept, *mention.head) for mention in chain.mentions if mention.kind == "name")
        if (found := next(exact, None) or next(filter(None, heads), None)) is None:
            return chain
        query = "SELECT id, entities.name FROM entities JOIN _things USING (id) WHERE number = ?"
        if (row := ledger.sql(query, (found.thing,)).fetchone()) is None:
            return replace(chain, entity=None)
        if chain.entity and chain.entity.id == row[0]:
            return replace(chain, entity=replace(chain.entity, label=row[1]))
        confidence = found.placed.joined.confidence if found.placed.joined else 1.0
        return replace(chain, entity=Entity(row[0], row[1], (), confidence))

    return replace(
        result, id=name if is_nameless(result.id) else result.id, chains=list(map(with_id, result.chains))
    )
