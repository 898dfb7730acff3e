"""Bring a store of an earlier format up to date. Each step runs within the transaction that opens it."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable

from kbcoref.entities.model import CollectionEntity, Merge, Occurrence, Speech
from kbcoref.entities.store import schema
from kbcoref.entities.store.filling import fill
from kbcoref.entities.store.ledger import Ledger
from kbcoref.entities.tables import NAME_SEPARATOR

_EXPORT_COLUMNS = {
    "entities": "id name other_names type mentions documents gender quotations",
    "documents": "id",
    "mentions": "id entity document start end text",
    "merges": "id entity document start name reason",
    "quotations": "id entity document start end text addressee",
}


def is_first_export(database: sqlite3.Connection) -> bool:
    """Whether it has the tables that 0.2.0 wrote, with no column of the user's in them."""
    return all(
        [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        == columns.split()
        for table, columns in _EXPORT_COLUMNS.items()
    )


def _from_first_export(database: sqlite3.Connection) -> None:
    """It has no texts and no facts, so its entities are known by their names until they are refreshed."""

    def rows(table: str, entity_id: str) -> list[tuple]:
        return [row[2:] for row in database.execute(f"SELECT * FROM {table} WHERE entity = ?", (entity_id,))]

    entities = [
        CollectionEntity(
            entity_id,
            name,
            tuple(filter(None, (others or "").split(NAME_SEPARATOR))),
            kind,
            tuple(Occurrence(*row) for row in rows("mentions", entity_id)),
            tuple(Merge(*row) for row in rows("merges", entity_id)),
            gender,
            tuple(Speech(*row) for row in rows("quotations", entity_id)),
        )
        for entity_id, name, others, kind, _, _, gender, _ in database.execute(
            "SELECT * FROM entities"
        ).fetchall()
    ]
    for table in (*(f"{name}_fts" for name in schema.SEARCHED), *_EXPORT_COLUMNS):
        database.execute(f"DROP TABLE IF EXISTS {table}")
    schema.create(database)
    fill(Ledger(database), entities)


# From each earlier version. A step sets `user_version` to the one that it reaches.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {0: _from_first_export}
