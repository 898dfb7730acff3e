"""Write entities to a file, whole or not at all."""

from __future__ import annotations

import sqlite3
from collections.abc import Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from pathlib import Path

from kbcoref.drafts import drafted
from kbcoref.entities import graphs, tables
from kbcoref.entities.model import CollectionEntity
from kbcoref.entities.store import EntityStore
from kbcoref.entities.store.views import StoredEntities
from kbcoref.errors import KbcorefError, StoreError, UsageError, cannot_write
from kbcoref.formats.cells import check_parquet
from kbcoref.options import StrPath
from kbcoref.overwriting import check_replaceable

Source = list[CollectionEntity] | EntityStore

_FROM_ROWS = {"pretty": tables.pretty_pieces, "csv": tables.csv_pieces}
_FROM_ENTITIES = {
    "json": tables.json_pieces,
    "quotations": tables.quotation_pieces,
    "graphml": graphs.graphml_pieces,
}
_BINARY = ("parquet", "sqlite")
_FORMATS = (*_FROM_ROWS, *_FROM_ENTITIES, "turtle", "doubts", *_BINARY)
# These show the documents' own words.
NEEDING_TEXTS = ("turtle", "doubts", "sqlite")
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
    if format not in _FORMATS:
        raise UsageError(f"Entities have no format {format!r}. Choose from: {', '.join(_FORMATS)}.")
    if format in _BINARY and path is None:
        raise UsageError(f"The format {format} is no text, so it needs a file. Name one with -o.")
    if format == "parquet":
        check_parquet()
    return format


def pieces(source: Source, format: str, most: int | None = None) -> Generator[str, None, None]:
    """`most` cuts a list of rows short."""
    if format == "doubts":
        with as_store(source) as store:
            yield from tables.doubt_pieces(store.doubts())
        return
    with _viewed(source) as entities:
        if format in _FROM_ROWS:
            rows = map(tables.as_row, entities) if isinstance(entities, list) else entities.rows()
            yield from _FROM_ROWS[format](islice(rows, most))
        elif format != "turtle":
            yield from _FROM_ENTITIES[format](entities)
        elif isinstance(entities, list):
            texts = {name: text for entity in entities for name, text in entity.texts.items()}
            yield from graphs.turtle_pieces(entities, sorted(texts.items()))
        else:
            yield from graphs.turtle_pieces(entities, entities.texts())


def write_entities(
    entities: Iterable[CollectionEntity] | EntityStore, path: StrPath, format: str | None = None
) -> None:
    """The formats are those of `kbcoref entities --to`. By default, the suffix tells."""
    format, source = (
        chosen_format(format, path),
        entities if isinstance(entities, EntityStore) else list(entities),
    )
    check_replaceable(path)
    try:
        with drafted(path) as draft:
            if format == "sqlite":
                _write_store(source, draft)
            elif format == "parquet":
                with _viewed(source) as viewed:
                    tables.write_parquet(viewed, draft)
            else:
                with draft.open("w", encoding="utf-8", newline="") as stream:
                    stream.writelines(pieces(source, format))
    except (OSError, sqlite3.Error) as error:
        raise KbcorefError(cannot_write(path, error)) from error
    except StoreError as error:
        raise KbcorefError(cannot_write(path, error.__cause__ or error)) from error


def _write_store(source: Source, path: Path) -> None:
    if isinstance(source, EntityStore):
        source.copy_to(path)
    else:
        with EntityStore(path) as store:
            store.fill(source)


@contextmanager
def as_store(source: Source) -> Iterator[EntityStore]:
    if isinstance(source, EntityStore):
        yield source
    else:
        with EntityStore(None) as store:
            store.fill(source)
            yield store


def _viewed(source: Source) -> AbstractContextManager[list[CollectionEntity] | StoredEntities]:
    return source.viewing() if isinstance(source, EntityStore) else nullcontext(source)
