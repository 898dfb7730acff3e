"""A result as a table, with a row for each mention."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kbcoref.document import Document
from kbcoref.errors import UsageError
from kbcoref.formats.cells import csv_lines, write_parquet

# With Arrow's name for each one's type.
COLUMNS = {
    "document": "string",
    "chain": "int64",
    "name": "string",
    "type": "string",
    "entity": "string",
    "start": "int64",
    "end": "int64",
    "text": "string",
    "kind": "string",
    "antecedent_start": "int64",
    "antecedent_end": "int64",
    "sieve": "string",
    "rule": "string",
    "confidence": "double",
}


def rows(result: Document) -> Iterator[tuple[Any, ...]]:
    for number, chain in enumerate(result.chains):
        whole = result.id, number, chain.name, chain.type, chain.entity and chain.entity.id
        for mention in chain.mentions:
            link = mention.link
            why = (*link.antecedent, link.sieve, link.rule, float(link.confidence)) if link else (None,) * 5
            yield *whole, mention.start, mention.end, mention.text, mention.kind, *why


def heading() -> str:
    return csv_lines([COLUMNS])


def as_csv(result: Document) -> str:
    return csv_lines(rows(result))


def as_draft(result: Document) -> str:
    """A Parquet file cannot grow a document at a time, so its rows wait as JSON lines."""
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows(result))


def draft_to_parquet(draft: Path, target: Path) -> None:
    import pyarrow

    with draft.open("rb") as lines:
        waiting = (dict(zip(COLUMNS, json.loads(line), strict=True)) for line in lines)
        write_parquet(target, waiting, pyarrow.schema(COLUMNS.items()))


def to_pandas(result: Document) -> Any:
    """A pandas frame with a row for each mention."""
    try:
        import pandas
    except ImportError:
        raise UsageError("A frame needs pandas. Install it: pip install pandas") from None
    frame = pandas.DataFrame(rows(result), columns=list(COLUMNS))
    return frame.astype({"antecedent_start": "Int64", "antecedent_end": "Int64", "confidence": "float64"})
