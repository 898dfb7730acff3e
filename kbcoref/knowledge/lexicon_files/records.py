"""A lexicon as JSON or as Python's values: a list of records, a record a line, or a mapping by name."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from msgspec import DecodeError, Raw
from msgspec.json import decode as json_decode

from kbcoref.errors import InputError
from kbcoref.knowledge.lexicon_files.entries import Row, row_of
from kbcoref.knowledge.lexicon_files.headings import checked_columns, columns_of

LOOKED_FOR = 'records with a "name"'

_FIELDS = "aliases, gender, types, description, id"
_MOST_FIELDS = 1000


class _Key:
    """One that equals no other, since two entries of a JSON object may have one name."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


@lru_cache(maxsize=1024)
def _columns(keys: tuple[str, ...]) -> list[str | None]:
    return checked_columns("", keys)


def is_record(value: object) -> bool:
    """As opposed to a mapping of names to their fields."""
    if not isinstance(value, Mapping):
        return False
    plain = (str(key) for key, cell in value.items() if not isinstance(cell, Mapping | list | Iterator))
    return _has_a_name(tuple(plain))


@lru_cache(maxsize=1024)
def _has_a_name(keys: tuple[str, ...]) -> bool:
    return "name" in columns_of(keys)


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


def mapping_rows(file: str, items: Iterable[tuple[str, Any]]) -> Iterator[Row]:
    """A name may lead to a list: of its bearers, or of whole records."""
    for name, value in items:
        place = f"{file}, entry {name!r}"
        is_list = isinstance(value, list | Iterator)
        for number, fields in enumerate(value if is_list else [value], 1):
            if is_list and is_record(fields):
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
            yield record_row(f"{file}, line {number}", _parsed(file, line, number))


def json_rows(file: str, texts: Iterable[str]) -> Iterator[Row]:
    """Each member of a long list or mapping is parsed only in its turn."""
    members = _members(file, texts)
    if isinstance(members, dict):
        items = ((key.name, _value(file, raw)) for key, raw in members.items())
        fields = list(islice(items, _MOST_FIELDS))
        if is_record(dict(fields)):
            yield record_row(f"{file}, record 1", dict(fields))
        else:
            yield from mapping_rows(file, chain(fields, items))
    else:
        for number, raw in enumerate(members, 1):
            yield record_row(f"{file}, record {number}", _value(file, raw))


def _members(file: str, texts: Iterable[str]) -> list[Any] | dict[_Key, Any]:
    text = bytearray()
    for piece in texts:
        text += piece.encode()
    try:
        return json_decode(text, type=list[Raw] | dict[_Key, Raw], dec_hook=lambda _, name: _Key(name))
    except (DecodeError, RecursionError):
        # Python's own parser takes the NaN of pandas, and names the line of a fault.
        objects: deque[list[tuple[str, Any]]] = deque(maxlen=1)

        def keep_last(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
            objects.append(pairs)
            return dict(pairs)

        value = _parsed(file, text.decode(), 1, keep_last)
    if isinstance(value, dict):
        return {_Key(name): fields for name, fields in objects.pop()}
    return value if isinstance(value, list) else [value]


def _value(file: str, member: object) -> Any:
    if not isinstance(member, Raw):
        return member
    if memoryview(member)[:1] == b"[":
        return (_parsed(file, bytes(raw)) for raw in json_decode(member, type=list[Raw]))
    return _parsed(file, bytes(member))


def _parsed(file: str, text: str | bytes, first_line: int = 1, make_object: Any = None) -> Any:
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
