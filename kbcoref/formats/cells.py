"""What parts the cells of a table, and rows for other programs in which the user's text stays text."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

from kbcoref.errors import UsageError

SEPARATORS = "\t,;|"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_PARQUET_ROWS = 20_000


def separator_of(headings: str, alone: str = "\t") -> str:
    """`alone` is for a single column. With a tab, its texts may hold commas."""
    return max(alone + SEPARATORS, key=headings.count)


def csv_lines(rows: Iterable[Iterable[Any]]) -> str:
    """An apostrophe before a cell that starts like a formula keeps a spreadsheet from running it."""
    stream = io.StringIO()
    csv.writer(stream).writerows([_defused(cell) for cell in row] for row in rows)
    return stream.getvalue()


def _defused(cell: Any) -> Any:
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell


def check_parquet(error: Callable[[str], Exception] = UsageError) -> None:
    if find_spec("pyarrow") is None:
        raise error("Parquet files need an extra. Run: pip install 'kbcoref[parquet]'")


def write_parquet(path: Path, rows: Iterable[Mapping[str, Any]], schema: Any) -> None:
    import pyarrow
    from pyarrow import parquet

    remaining = iter(rows)
    with parquet.ParquetWriter(path, schema) as writer:
        while batch := list(islice(remaining, _PARQUET_ROWS)):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))
