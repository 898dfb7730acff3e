"""The one writer of the store's tables. It keeps the public ones true to the inner ones."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from kbcoref.entities.likeness import BY_ID, index_keys
from kbcoref.entities.merging import Placed, Thing, Verdict
from kbcoref.entities.passages import Passages
from kbcoref.entities.profiles import combined, with_context_of
from kbcoref.entities.sightings import Sighting
from kbcoref.entities.store import records
from kbcoref.entities.store.schema import ROWS_OF_A_CHAIN
from kbcoref.entities.tables import NAME_SEPARATOR
from kbcoref.entities.tally import Tally

# After a removal, so many of a thing's chains give it its context again.
_CHAINS_FOR_CONTEXT = 8
_ROWS_AT_ONCE = 500
_CHAIN_COLUMNS = """number, thing, first_thing, document, sighting, reason, confidence, evidence,
    missed_thing, missed_confidence, missed_evidence"""


@dataclass(slots=True, eq=False)
class KeptThing(Thing):
    tally: Tally = field(default_factory=Tally)
    # The user's.
    name: str | None = None
    is_decided: bool = False


class KeptChain(NamedTuple):
    number: int
    thing: int
    first_thing: int
    placed: Placed

    @property
    def sighting(self) -> Sighting:
        return self.placed.sighting


class Ledger:
    """Serves one step of a transaction. Changed things are written by `settle`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database, self.sql = database, database.execute
        self._things: dict[int, KeptThing] = {}
        self._changed: dict[int, KeptThing] = {}
        self._context = lru_cache(64)(self._find_context)

    def value(self, query: str, *parameters: Any) -> Any:
        row = self.sql(query, parameters).fetchone()
        return row[0] if row else None

    def next_number(self) -> int:
        return int(self.value("SELECT coalesce(max(number), 0) + 1 FROM _things"))

    def number_of(self, entity_id: str) -> int | None:
        """Of the thing that the id now leads to."""
        return self.value("SELECT coalesce(merged_into, number) FROM _things WHERE id = ?", entity_id)

    def current(self, number: int) -> int:
        return int(self.value("SELECT coalesce(merged_into, number) FROM _things WHERE number = ?", number))

    def filed(self, key: str) -> list[int]:
        numbers = [number for (number,) in self.sql("SELECT thing FROM _keys WHERE key = ?", (key,))]
        owner = self.number_of(key.removeprefix(BY_ID)) if key.startswith(BY_ID) else None
        return numbers if owner is None or owner in numbers else [owner, *numbers]

    def thing(self, number: int) -> KeptThing:
        if number not in self._things:
            query = "SELECT id, profile, is_dropped, tally, name, is_decided FROM _things WHERE number = ?"
            entity_id, profile, is_dropped, tally, name, is_decided = self.sql(query, (number,)).fetchone()
            self._things[number] = KeptThing(
                number,
                records.load_profile(profile),
                entity_id,
                is_dropped=bool(is_dropped),
                tally=records.load_tally(tally),
                name=name,
                is_decided=bool(is_decided),
            )
        return self._things[number]

    def changing(self, number: int) -> KeptThing:
        return self._changed.setdefault(number, self.thing(number))

    def register(self, thing: Thing) -> KeptThing:
        """Give a new thing its id for good."""
        self.sql(
            "INSERT INTO _things (number, id, tally, profile) VALUES (?, ?, '', '')", (thing.number, thing.id)
        )
        self._things[thing.number] = KeptThing(thing.number, thing.profile, thing.id)
        return self.changing(thing.number)

    def chains(self, where: str, *parameters: Any) -> list[KeptChain]:
        """Without their context."""
        found = []
        for row in self.sql(f"SELECT {_CHAIN_COLUMNS} FROM _chains WHERE {where}", parameters).fetchall():
            number, thing, first_thing, document, sighting, reason, *verdicts = row
            joined, missed = (
                None if confidence is None else Verdict(other, confidence, records.load_evidence(evidence))
                for other, confidence, evidence in ([thing, *verdicts[:2]], verdicts[2:])
            )
            placed = Placed(records.load_sighting(sighting, document), reason, joined, missed)
            found.append(KeptChain(number, thing, first_thing, placed))
        return found

    def in_context(self, sighting: Sighting) -> Sighting:
        document, start = sighting.mentions[0][:2]
        neighbours, famous, passages = self._context(document)
        profile = sighting.profile._replace(
            neighbours=neighbours, famous=famous, passages=passages.at(start), last_document=document
        )
        return sighting._replace(profile=profile)

    def _find_context(self, document: str) -> tuple[tuple[str, ...], tuple[str, ...], Passages]:
        names = json.loads(self.value("SELECT neighbours FROM _sources WHERE document = ?", document))
        text = self.value("SELECT text FROM documents WHERE id = ?", document)
        return tuple(names["all"]), tuple(names["famous"]), Passages(text or "")

    def add_document(
        self, name: str, text: str | None, digests: Sequence[str | None], one: Sighting | None
    ) -> None:
        """`digests` are of its text, its source and its findings. `one` is any of its sightings."""
        names = {"all": one.profile.neighbours if one else (), "famous": one.profile.famous if one else ()}
        self.sql("INSERT INTO documents VALUES (?, ?, ?)", (name, digests[0], text))
        self.sql("INSERT INTO _sources VALUES (?, ?, ?, ?)", (name, *digests[1:], records.dump(names)))

    def add_chains(self, chains: Iterable[KeptChain]) -> None:
        """Their things' profiles must hold them already. The numbers that they have are ignored."""
        added = []
        for chain in sorted(chains, key=lambda chain: chain.sighting.mentions[0]):
            sighting, reason, joined, missed = chain.placed
            self.changing(chain.thing).tally.count([sighting])
            row = (
                *sighting.mentions[0][:3],
                *(chain.thing, chain.first_thing, len(sighting.mentions), len(sighting.quotations)),
                *(
                    reason,
                    joined and joined.confidence,
                    missed and missed.thing,
                    missed and missed.confidence,
                ),
                *(verdict and records.dump(verdict.evidence) for verdict in (joined, missed)),
                records.dump_sighting(sighting),
            )
            number = self.sql(f"INSERT INTO _chains VALUES (NULL{', ?' * len(row)})", row).lastrowid
            added.append(chain._replace(number=number or 0))
        self._publish(added)

    def remove_documents(self, names: Iterable[str]) -> None:
        """Their things keep the facts that tell them from namesakes, and forget their other words."""
        losers: dict[int, KeptThing] = {}
        for name in names:
            digest = self.value("SELECT digest FROM documents WHERE id = ?", name)
            for chain in self.chains("document = ?", name):
                losers[chain.thing] = self.changing(chain.thing)
                losers[chain.thing].tally.count([chain.sighting], -1)
                place = *chain.sighting.mentions[0][1:3], chain.sighting.profile.known_id
                if digest:
                    row = digest, *place, chain.thing, chain.first_thing
                    self.sql("REPLACE INTO _departed VALUES (?, ?, ?, ?, ?, ?)", row)
            for table in (*ROWS_OF_A_CHAIN, "_chains", "_sources"):
                self.sql(f"DELETE FROM {table} WHERE document = ?", (name,))
            self.sql("DELETE FROM documents WHERE id = ?", (name,))
        self._context.cache_clear()
        for thing in losers.values():
            thing.profile = thing.profile.without_context()
            for chain in self.chains(
                "thing = ? ORDER BY document LIMIT ?", thing.number, _CHAINS_FOR_CONTEXT
            ):
                thing.profile = with_context_of(thing.profile, self.in_context(chain.sighting).profile)

    def merge(self, survivor: int, other: int, reason: str) -> None:
        """The other's id redirects from now on."""
        kept, gone = self.changing(survivor), self.thing(other)
        chains = self.chains("thing = ?", other)
        kept.profile = combined(kept.profile, gone.profile)
        kept.name, kept.is_decided = kept.name or gone.name, kept.is_decided or gone.is_decided
        self.sql(
            "UPDATE _things SET merged_into = ?1 WHERE number = ?2 OR merged_into = ?2", (survivor, other)
        )
        self.sql("UPDATE OR IGNORE _keys SET thing = ? WHERE thing = ?", (survivor, other))
        for (third,) in self.sql(
            "SELECT one + other - ?1 FROM _apart WHERE ?1 IN (one, other)", (other,)
        ).fetchall():
            self.part(survivor, third)
        self.sql("DELETE FROM _apart WHERE ? IN (one, other) OR one = other", (other,))
        self.move(
            [c._replace(placed=c.placed._replace(reason=c.placed.reason or reason)) for c in chains], survivor
        )
        self.sql("DELETE FROM _keys WHERE thing = ?", (other,))
        self.sql("DELETE FROM entities WHERE id = ?", (gone.id,))
        gone.is_decided, gone.profile = False, gone.profile.without_context()
        self.changing(other)

    def part(self, one: int, other: int) -> None:
        self.sql("INSERT OR IGNORE INTO _apart VALUES (?, ?)", sorted((one, other)))

    def move(self, chains: list[KeptChain], number: int) -> None:
        """They take the reasons and first things that they are given with."""
        for chain in chains:
            self.changing(chain.thing).tally.count([chain.sighting], -1)
            self.changing(number).tally.count([chain.sighting])
            self.sql(
                "UPDATE _chains SET thing = ?, first_thing = ?, reason = ?, "
                "confidence = iif(?, confidence, NULL) WHERE number = ?",
                (number, chain.first_thing, chain.placed.reason, bool(chain.placed.joined), chain.number),
            )
        self.republish([chain._replace(thing=number) for chain in chains])

    def republish(self, chains: list[KeptChain]) -> None:
        for table in ROWS_OF_A_CHAIN:
            self.database.executemany(f"DELETE FROM {table} WHERE chain = ?", [(c.number,) for c in chains])
        self._publish(chains)
        self.database.executemany(
            "UPDATE quotations SET addressee = ? WHERE addressee_chain = ?",
            [(self._shown_id(chain.thing), chain.number) for chain in chains],
        )

    def _shown_id(self, number: int) -> str | None:
        thing = self.thing(number)
        return None if thing.is_dropped else thing.id

    def _publish(self, chains: list[KeptChain]) -> None:
        mentions, merges, quotations = [], [], []
        for chain in chains:
            if (entity_id := self._shown_id(chain.thing)) is None:
                continue
            sighting, reason = chain.placed[:2]
            mentions += [(entity_id, *mention, chain.number) for mention in sighting.mentions]
            if reason:
                merges.append((entity_id, *sighting.mentions[0][:2], sighting.names[0], reason, chain.number))
            for said, to in sighting.quotations:
                query = 'SELECT number, thing FROM _chains WHERE document = ? AND start = ? AND "end" = ?'
                hearer, thing = (to and self.sql(query, to[:3]).fetchone()) or (None, None)
                quotations.append((entity_id, *said, thing and self._shown_id(thing), chain.number, hearer))
        self._insert("mentions", mentions)
        self._insert("merges", merges)
        self._insert("quotations", quotations)

    def _insert(self, table: str, rows: Sequence[tuple[Any, ...]]) -> None:
        """Many rows to a statement, since the full-text index is flushed after each."""
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            some = rows[first : first + _ROWS_AT_ONCE]
            values = ", ".join([f"(NULL{', ?' * len(some[0])})"] * len(some))
            self.sql(f"INSERT INTO {table} VALUES {values}", [value for row in some for value in row])

    def settle(self) -> None:
        for thing in self._changed.values():
            self._settle(thing)
        self._changed.clear()

    def _settle(self, thing: KeptThing) -> None:
        number = thing.number
        texts = records.dump_tally(thing.tally), records.dump_profile(thing.profile)
        self.sql(
            "UPDATE _things SET (name, is_dropped, is_decided, tally, profile) = (?, ?, ?, ?, ?) "
            "WHERE number = ?",
            (thing.name, thing.is_dropped, thing.is_decided, *texts, number),
        )
        query = "SELECT sum(mentions), count(DISTINCT document), sum(quotations) FROM _chains WHERE thing = ?"
        mentions, documents, quotations = self.sql(query, (number,)).fetchone()
        if mentions or thing.is_decided:
            keys = [(key, number) for key in index_keys(thing.profile)]
            self.database.executemany("INSERT OR IGNORE INTO _keys VALUES (?, ?)", keys)
        else:  # with no document left to compare, no newcomer may have its id
            self.sql("DELETE FROM _keys WHERE thing = ?", (number,))
        if not mentions or thing.is_dropped:
            self.sql("DELETE FROM entities WHERE id = ?", (thing.id,))
            return
        if not self.value("SELECT 1 FROM _chains WHERE thing = ? AND reason IS NULL", number):
            first = self.value("SELECT min(number) FROM _chains WHERE thing = ?", number)
            self.sql("UPDATE _chains SET reason = NULL, confidence = NULL WHERE number = ?", (first,))
            self.sql("DELETE FROM merges WHERE chain = ?", (first,))
        name, others, kind, gender = thing.tally.shown(thing.profile, thing.id, thing.name)
        self.sql(
            """INSERT INTO entities VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT (id) DO UPDATE
            SET (name, other_names, type, mentions, documents, gender, quotations)
            = (?2, ?3, ?4, ?5, ?6, ?7, ?8)""",
            (thing.id, name, NAME_SEPARATOR.join(others), kind, mentions, documents, gender, quotations),
        )
