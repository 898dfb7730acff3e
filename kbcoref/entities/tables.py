"""Entities as text, CSV, Parquet and SQLite."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from kbcoref.entities.model import CollectionEntity
from kbcoref.formats import cells, json_lines

Entities = Sequence[CollectionEntity]

_NAME_SEPARATOR = " | "


def as_fields(entity: CollectionEntity) -> dict[str, Any]:
    return {
        "id": entity.id,
        "name": entity.name,
        "other_names": entity.other_names,
        "type": entity.type,
        "gender": entity.gender,
        "mentions": [mention._asdict() for mention in entity.mentions],
        "merges": [merge._asdict() for merge in entity.merges],
        "quotations": [quotation._asdict() for quotation in entity.quotations],
    }


def as_row(entity: CollectionEntity) -> dict[str, Any]:
    return {
        "id": entity.id,
        "name": entity.name,
        "other_names": _NAME_SEPARATOR.join(entity.other_names),
        "type": entity.type,
        "mentions": len(entity.mentions),
        "documents": len({mention.document for mention in entity.mentions}),
        "gender": entity.gender,
        "quotations": len(entity.quotations),
    }


_ROW = {
    "id": str,
    "name": str,
    "other_names": str,
    "type": str,
    "mentions": int,
    "documents": int,
    "gender": str,
    "quotations": int,
}


def json_pieces(entities: Entities) -> Iterator[str]:
    return (json_lines.dump(as_fields(entity)) for entity in entities)


def csv_pieces(entities: Entities) -> Iterator[str]:
    yield cells.csv_lines([_ROW])
    yield from (cells.csv_lines([as_row(entity).values()]) for entity in entities)


def quotation_pieces(entities: Entities) -> Iterator[str]:
    """CSV, in the order of the texts."""
    names = {entity.id: entity.name for entity in entities}
    yield cells.csv_lines(
        [["document", "start", "end", "speaker", "speaker_id", "addressee", "addressee_id", "text"]]
    )
    said = [(quotation, entity) for entity in entities for quotation in entity.quotations]
    for (*place, text, addressee), speaker in sorted(said, key=lambda pair: pair[0][:3]):
        yield cells.csv_lines(
            [[*place, speaker.name, speaker.id, addressee and names.get(str(addressee)), addressee, text]]
        )


def pretty_pieces(entities: Entities) -> Iterator[str]:
    from kbcoref.rendering.terminal import printable

    for entity in entities:
        row = as_row(entity)
        counts = (
            f"{row[what]:,} {what[: -1 if row[what] == 1 else None]}" for what in ("mentions", "documents")
        )
        lines = [
            f"{entity.name}  ({'; '.join(filter(None, [entity.type, entity.id]))})",
            f"   {' in '.join(counts)}",
        ]
        lines += [f"   also: {row['other_names']}"] if entity.other_names else []
        yield "".join(printable(line) + "\n" for line in lines)
    if not entities:
        yield "No entities found.\n"


def write_parquet(entities: Entities, path: Path) -> None:
    import pyarrow as arrow

    text, number = arrow.string(), arrow.int64()
    place = [("document", text), ("start", number)]
    schema = {
        "id": text,
        "name": text,
        "other_names": arrow.list_(text),
        "type": text,
        "gender": text,
        "mentions": arrow.list_(arrow.struct([*place, ("end", number), ("text", text)])),
        "merges": arrow.list_(arrow.struct([*place, ("name", text), ("reason", text)])),
        "quotations": arrow.list_(
            arrow.struct([*place, ("end", number), ("text", text), ("addressee", text)])
        ),
    }
    cells.write_parquet(path, map(as_fields, entities), arrow.schema(schema.items()))


def write_sqlite(entities: Entities, path: Path) -> None:
    import sqlite_utils

    documents = sorted({mention.document for entity in entities for mention in entity.mentions})
    keys = [("entity", "entities", "id"), ("document", "documents", "id")]
    place = {"id": int, "entity": str, "document": str, "start": int}
    with closing(sqlite_utils.Database(path)) as database:
        # The file takes its name only when it is whole.
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        database.create_table("entities", _ROW, pk="id").insert_all(map(as_row, entities))
        database.create_table("documents", {"id": str}, pk="id").insert_all({"id": one} for one in documents)
        for name, columns in (
            ("mentions", {"end": int, "text": str}),
            ("merges", {"name": str, "reason": str}),
            ("quotations", {"end": int, "text": str, "addressee": str}),
        ):
            rows = ({"entity": e.id, **row._asdict()} for e in entities for row in getattr(e, name))
            database.create_table(name, place | columns, pk="id", foreign_keys=keys).insert_all(rows)
        database.table("quotations").add_foreign_key("addressee", "entities", "id")
        database.index_foreign_keys()
        database.table("entities").enable_fts(["name", "other_names"])
        for name in ("mentions", "quotations"):
            database.table(name).enable_fts(["text"])
