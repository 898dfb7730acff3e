"""Entities as text, JSON, CSV and Parquet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from kbcoref.entities.model import CollectionEntity, Doubt
from kbcoref.formats import cells, json_lines

# It may be read more than once.
Entities = Iterable[CollectionEntity]
Rows = Iterable[dict[str, Any]]

NAME_SEPARATOR = " | "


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
        "other_names": NAME_SEPARATOR.join(entity.other_names),
        "type": entity.type,
        "mentions": len(entity.mentions),
        "documents": len({mention.document for mention in entity.mentions}),
        "gender": entity.gender,
        "quotations": len(entity.quotations),
    }


_HEADINGS = ("id", "name", "other_names", "type", "mentions", "documents", "gender", "quotations")


def json_pieces(entities: Entities) -> Iterator[str]:
    return (json_lines.dump(as_fields(entity)) for entity in entities)


def doubt_pieces(doubts: Iterable[Doubt]) -> Iterator[str]:
    return (
        json_lines.dump(one._asdict() | {"sides": [side._asdict() for side in one.sides]}) for one in doubts
    )


def csv_pieces(rows: Rows) -> Iterator[str]:
    yield cells.csv_lines([_HEADINGS])
    yield from (cells.csv_lines([row.values()]) for row in rows)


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


def pretty_pieces(rows: Rows) -> Iterator[str]:
    from kbcoref.rendering.terminal import printable

    row = None
    for row in rows:
        counts = (
            f"{row[what]:,} {what[: -1 if row[what] == 1 else None]}" for what in ("mentions", "documents")
        )
        lines = [
            f"{row['name']}  ({'; '.join(filter(None, [row['type'], row['id']]))})",
            f"   {' in '.join(counts)}",
        ]
        lines += [f"   also: {row['other_names']}"] if row["other_names"] else []
        yield "".join(printable(line) + "\n" for line in lines)
    if row is None:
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
