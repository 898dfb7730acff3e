"""What an output that was named outright may replace: plain text, or what kbcoref wrote."""

from __future__ import annotations

import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path

from kbcoref.errors import UsageError
from kbcoref.formats.decoding import text_of
from kbcoref.formats.foreign import is_binary
from kbcoref.options import StrPath

_HEAD_BYTES = 8192
_NOT_PLAIN = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\x1f\x8b")
_TABLES = {"entities", "documents", "mentions", "merges", "quotations", "decisions", "redirects"}
_INNER_TABLES = {"_things", "_chains", "_keys", "_sources", "_departed", "_apart", "_about"}
# "kbes", in the header of a store of entities.
STORE_APPLICATION_ID = 0x6B626573
# Of our tables of entities, and of mentions.
_COLUMNS = ({"other_names", "mentions", "merges"}, {"chain", "antecedent_start", "sieve"})


def check_replaceable(path: StrPath, *, by_weights: bool = False) -> None:
    if not Path(path).is_file():
        return
    with Path(path).open("rb") as stream:
        head = stream.read(_HEAD_BYTES)
    if head.startswith(b"SQLite format 3\0"):
        kind = _kind_of_database(Path(path), int.from_bytes(head[68:72]) == STORE_APPLICATION_ID)
    elif head.startswith(b"PAR1\x15"):
        kind = None if _is_our_table(Path(path)) else "a table that kbcoref did not write"
    elif by_weights and _is_weights(Path(path)):
        kind = None
    else:
        is_plain = not (head.startswith(_NOT_PLAIN) or is_binary(text_of(head)))
        kind = None if is_plain else "neither plain text nor a result of kbcoref"
    if kind:
        raise UsageError(f"{path} is {kind}, so it is not replaced. Choose another name, or remove it.")


def _kind_of_database(path: Path, is_store: bool) -> str | None:
    """None for an export. A table that the user added to one makes it theirs, and so does use as a store."""
    # Only a connection that may write clears a store's journal away when it closes.
    address = f"{path.resolve().as_uri()}?mode={'rw' if is_store else 'ro'}"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        database.execute("SELECT merges.reason, other_names FROM merges, entities LIMIT 0")
        if is_store and database.execute("SELECT 1 FROM _about WHERE key = 'identity'").fetchone():
            return "a store of entities that is being kept"
        listed = database.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
        names = {name.partition("_fts")[0] for (name,) in listed if not name.startswith("sqlite_")}
        if names <= _TABLES | _INNER_TABLES:
            return None
    return "a database with tables that kbcoref did not write"


def _is_weights(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return all(name.endswith(".npy") for name in archive.namelist())
    return False


def _is_our_table(path: Path) -> bool:
    with suppress(ImportError, OSError, ValueError):
        from pyarrow import parquet

        columns = set(parquet.read_schema(path).names)
        return any(ours <= columns for ours in _COLUMNS)
    return False
