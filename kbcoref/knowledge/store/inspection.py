"""What `cache lookup` and `cache info` show, as plain data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from kbcoref.knowledge.record import REFERENCE_KINDS, Fact, Record
from kbcoref.knowledge.store import schema
from kbcoref.knowledge.store.reader import Store

LICENCES = {
    "wikidata": "CC0 1.0",
    "wikipedia": "CC BY-SA 4.0, Wikipedia contributors",
    "freebase": "CC BY 2.5, Google Inc.",
    "wordnet": "WordNet 3.0 licence, Princeton University",
    "executive": "CC BY-SA 4.0, Wikipedia contributors",
    "well-known": "MIT, as kbcoref; model-written",
    "lexicon": "your own",
    "geonames": "CC BY 4.0, GeoNames",
}


def entities_named(name: str, stores: Sequence[Store], limit: int) -> list[dict[str, Any]]:
    """Each thing that bears the name, or else has it as a surname, with the records of all its sources."""
    entities = []
    for store in stores:
        shown: set[str] = set()
        for record in store.named(name, limit) or store.with_surname(name, limit):
            if record.id not in shown:
                records = store.joined(record)
                shown.update(one.id for one in records)
                described = [_describe_record(one, store) for one in records]
                entities.append({"id": records[0].id, "label": records[0].label, "records": described})
    return entities


def summary(store: Store) -> dict[str, Any]:
    return {
        "path": str(store.path),
        "bytes": store.path.stat().st_size,
        "format_version": store.query("PRAGMA user_version")[0][0],
        "names": store.query("SELECT count(*) FROM names")[0][0],
        "sources": [
            {"source": source, "records": count, "licence": LICENCES.get(source, "unknown")}
            for source, count in store.counts().items()
        ],
        "unfinished_builds": list(map(str, schema.staging_files(store.path))),
    }


def _describe_record(record: Record, store: Store) -> dict[str, Any]:
    return {
        "id": record.id,
        "source": record.source,
        "date": record.date,
        "popularity": record.popularity,
        "same_as": record.same_as,
        "facts": [_describe_fact(fact, record.source, store) for fact in record.facts],
    }


def _describe_fact(fact: Fact, source: str, store: Store) -> dict[str, str]:
    if fact.kind in REFERENCE_KINDS and fact.value.startswith((f"{source}:", "wordnet:")):
        other = store.get(fact.value)
        return {"kind": fact.kind, "value": other.label if other else fact.value, "id": fact.value}
    return {"kind": fact.kind, "value": fact.value}
