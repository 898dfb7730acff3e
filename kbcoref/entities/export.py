"""Write entities to a file, whole or not at all."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path

from kbcoref.drafts import drafted
from kbcoref.entities import graphs, tables
from kbcoref.entities.model import CollectionEntity
from kbcoref.errors import KbcorefError, UsageError, cannot_write
from kbcoref.options import StrPath
from kbcoref.overwriting import check_replaceable

_AS_TEXT = {
    "pretty": tables.pretty_pieces,
    "json": tables.json_pieces,
    "csv": tables.csv_pieces,
    "quotations": tables.quotation_pieces,
    "turtle": graphs.turtle_pieces,
    "graphml": graphs.graphml_pieces,
}
_AS_FILE = {"parquet": tables.write_parquet, "sqlite": tables.write_sqlite}
FORMAT_OF_SUFFIX = {
    **dict.fromkeys((".json", ".jsonl"), "json"),
    ".csv": "csv",
    ".parquet": "parquet",
    **dict.fromkeys((".db", ".sqlite", ".sqlite3"), "sqlite"),
    ".ttl": "turtle",
    ".graphml": "graphml",
}


def chosen_format(format: str | None, path: StrPath | None) -> str:
    format = format or FORMAT_OF_SUFFIX.get(Path(path or "").suffix.lower(), "pretty")
    if format not in _AS_TEXT | _AS_FILE:
        choices = ", ".join(_AS_TEXT | _AS_FILE)
        raise UsageError(f"Entities have no format {format!r}. Choose from: {choices}.")
    if format in _AS_FILE and path is None:
        raise UsageError(f"The format {format} is no text, so it needs a file. Name one with -o.")
    return format


def pieces(entities: tables.Entities, format: str) -> Iterator[str]:
    return _AS_TEXT[format](entities)


def write_entities(entities: Iterable[CollectionEntity], path: StrPath, format: str | None = None) -> None:
    """The formats are those of `kbcoref entities --to`. By default, the suffix tells."""
    format, listed = chosen_format(format, path), list(entities)
    check_replaceable(path)
    try:
        with drafted(path) as draft:
            if format in _AS_FILE:
                _AS_FILE[format](listed, draft)
            else:
                with draft.open("w", encoding="utf-8", newline="") as stream:
                    stream.writelines(pieces(listed, format))
    except (OSError, sqlite3.Error) as error:
        raise KbcorefError(cannot_write(path, error)) from error
