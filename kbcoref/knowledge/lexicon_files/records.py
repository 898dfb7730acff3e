"""A lexicon as JSON or as Python's values: a list of records, a record a line, or a mapping by name."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from kbcoref.errors import InputError
from kbcoref.knowledge.lexicon_files.entries import Row, row_of
from kbcoref.knowledge.lexicon_files.headings import checked_columns, columns_of

_FIELDS = "aliases, gender, types, description, id"


class _Pairs(dict[str, Any]):
    """A JSON object that keeps a repeated key, since two entries may have one name."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.repeating = pairs if len(pairs) > len(self) else None


def _items(mapping: Mapping[str, Any]) -> Iterable[tuple[str, Any]]:
    return getattr(mapping, "repeating", None) or mapping.items()


@lru_cache(maxsize=1024)
def _columns(keys: tuple[str, ...]) -> list[str | None]:
    return checked_columns("", keys)


def is_record(value: object) -> bool:
    """As opposed to a mapping of names to their fields."""
    if not isinstance(value, Mapping):
        return False
    named = zip(columns_of(list(map(str, value))), value.values(), strict=True)
    return any(column == "name" and not isinstance(cell, Mapping | list) for column, cell in named)


def record_row(place: str, record: object) -> Row:
    """As with a table's columns, fields of the user's own are ignored."""
    if isinstance(record, str):
        return place, {"name": record}
    if not isinstance(record, Mapping):
        raise InputError(f"{place}: this is no record. Give an object with a name, and any of: {_FIELDS}.")
    try:
        columns = _columns(tuple(map(str, record)))
    except InputError as error:
        raise InputError(f"{place}{error}") from None
    return row_of(place, columns, record.values())


def mapping_rows(file: str, lexicon: Mapping[str, Any]) -> Iterator[Row]:
    """A name may lead to a list: of its bearers, or of whole records."""
    for name, value in _items(lexicon):
        place = f"{file}, entry {name!r}"
        for number, fields in enumerate(value if isinstance(value, list) else [value], 1):
            if isinstance(value, list) and is_record(fields):
                yield record_row(f"{file}, record {number} of {name!r}", fields)
                continue
            if not isinstance(fields, Mapping):
                raise InputError(f"{place} must be a mapping with any of: {_FIELDS}.")
            columns = _own_columns(tuple(map(str, fields)))
            if unknown := [key for key, column in zip(fields, columns, strict=True) if column is None]:
                raise InputError(f"{place} has the unknown field {unknown[0]!r}. Use any of: {_FIELDS}.")
            yield place, {**row_of(place, columns, fields.values())[1], "name": name}


@lru_cache(maxsize=1024)
def _own_columns(keys: tuple[str, ...]) -> list[str | None]:
    return columns_of(["name", *keys])[1:]


def starts_json_lines(line: str) -> bool:
    try:
        return is_record(json.loads(line))
    except (ValueError, RecursionError):
        return False


def json_line_rows(file: str, lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line := line.lstrip("\ufeff").strip():
            yield record_row(f"{file}, line {number}", _parsed(file, line, number, None))


def json_rows(file: str, lines: Iterable[str]) -> Iterator[Row]:
    import msgspec

    text = bytearray()
    for line in lines:
        text += line.encode()
    try:
        # Each record of a long list is parsed only in its turn.
        raw = msgspec.json.decode(text, type=list[msgspec.Raw])
        value: Any = (json.loads(bytes(record)) for record in raw)
    except (msgspec.DecodeError, RecursionError):
        value = _parsed(file, text.decode(), 1, _Pairs)
    if isinstance(value, Mapping) and not is_record(value):
        yield from mapping_rows(file, value)
    else:
        for number, record in enumerate(value if isinstance(value, list | Iterator) else [value], 1):
            yield record_row(f"{file}, record {number}", record)


def _parsed(file: str, text: str, first_line: int, make_object: type[_Pairs] | None) -> Any:
    try:
        return json.loads(text, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file}, line {first_line + error.lineno - 1}: this is not JSON "
            f"({error.msg}, at column {error.colno}). Mend it, or export the file again."
        ) from None
    except RecursionError:
        raise InputError(
            f"{file}, line {first_line}: this is nested too deeply. Give flat records."
        ) from None
