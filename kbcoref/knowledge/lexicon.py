"""The user's own names, with their aliases, gender and types."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kbcoref.document import Entity
from kbcoref.english import entity_types as types
from kbcoref.english.attributes import FEMALE, MALE, NEUTER, NONBINARY
from kbcoref.errors import InputError
from kbcoref.formats.cells import separator_of
from kbcoref.knowledge.entities import Claim, LinkedEntity, fitting_nouns
from kbcoref.knowledge.lexicon_headings import LISTS, checked_columns, columns_of, is_entry
from kbcoref.knowledge.nouns import GROUP, THING, Nouns
from kbcoref.knowledge.store import fold
from kbcoref.options import StrPath

_GENDERS = {
    **dict.fromkeys(("female", "f", "woman", "feminine", "she", "she/her"), FEMALE),
    **dict.fromkeys(("male", "m", "man", "masculine", "he", "he/him"), MALE),
    **dict.fromkeys(("non-binary", "nonbinary", "non binary", "nb", "x", "they", "they/them"), NONBINARY),
    **dict.fromkeys(("neuter", "n", "it", "it/its"), NEUTER),
    **dict.fromkeys(("", "unknown", "?", "-"), ""),
}
_KINDS = {
    **{kind: kind for kind in (types.PERSON, types.ORGANIZATION, types.PLACE, types.FACILITY)},
    **{kind: kind for kind in (types.EVENT, types.WORK, types.PRODUCT, types.LANGUAGE)},
    **dict.fromkeys(("organisation", "org"), types.ORGANIZATION),
    "character": types.PERSON,
}
_MOST_TITLE_LINES = 20


class Entry(NamedTuple):
    id: str
    name: str
    aliases: tuple[str, ...]
    gender: str
    types: tuple[str, ...]


class Lexicon:
    def __init__(self, lexicon: StrPath | Mapping[str, Any], nouns: Nouns) -> None:
        self._by_name: dict[str, list[tuple[str, LinkedEntity]]] = {}
        entries = read_lexicon(lexicon)
        entities = [_entity(entry, nouns) for entry in entries]
        for entry, linked in zip(entries, entities, strict=True):
            self._by_name.setdefault(fold(entry.name), []).append((entry.name, linked))
        main_names = set(self._by_name)
        for entry, linked in zip(entries, entities, strict=True):
            for alias in entry.aliases:
                if fold(alias) not in main_names:
                    self._by_name.setdefault(fold(alias), []).append((alias, linked))

        self._words = {word for key in self._by_name for word in key.split()}

    def may_hold(self, word: str) -> bool:
        """A quick test that rules out most words as part of any name."""
        return not self._words.isdisjoint(fold(word).split())

    def find(self, words: str) -> LinkedEntity | None:
        """The entry with this name. An alias that two entries share finds neither."""
        listed = self._by_name.get(fold(words), ())
        entities = {linked for spelling, linked in listed if _is_written_as(words, spelling)}
        return entities.pop() if len(entities) == 1 else None

    def spelling(self, words: str) -> str | None:
        return next((name for name, _ in self._by_name.get(fold(words), ()) if name.lower() == words), None)


def _is_written_as(words: str, spelling: str) -> bool:
    """The lexicon's "Rose" is not "a rose", and its "Doctor" needs no article, but its "the boss" does."""
    if spelling.lower().startswith("the ") and spelling[4:].islower():
        return words.lower().startswith("the ")
    return spelling.islower() or not words.removeprefix("The ").islower()


def _entity(entry: Entry, nouns: Nouns) -> LinkedEntity:
    claims = tuple(Claim(noun, "lexicon") for noun in entry.types)
    kinds = (_KINDS.get(noun) or nouns.kind(nouns.head_noun(noun)) for noun in entry.types)
    kind = next((kind for kind in kinds if kind not in (None, THING, GROUP)), None)
    if kind is None and entry.gender not in ("", NEUTER):
        kind = types.PERSON
    return LinkedEntity(
        Entity(entry.id, entry.name, entry.types),
        frozenset([entry.id]),
        "lexicon",
        kind,
        Claim(entry.gender, "lexicon") if entry.gender else None,
        claims,
        fitting_nouns(claims, kind, nouns),
    )


def read_lexicon(lexicon: StrPath | Mapping[str, Any]) -> list[Entry]:
    """From a CSV file, or from a mapping of names to their fields. Rows with one name are added together."""
    rows = _mapping_rows(lexicon) if isinstance(lexicon, Mapping) else _file_rows(Path(lexicon))
    entries: dict[str, Entry] = {}
    for place, row in rows:
        entry = _entry(place, row)
        if earlier := entries.get(entry.name):
            if earlier.gender and entry.gender and earlier.gender != entry.gender:
                raise InputError(f"{place}: {entry.name!r} already has another gender. Keep one of the two.")
            entry = earlier._replace(
                aliases=earlier.aliases + entry.aliases,
                gender=earlier.gender or entry.gender,
                types=earlier.types + entry.types,
            )
        entries[entry.name] = entry
    return list(entries.values())


def _mapping_rows(lexicon: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, fields in lexicon.items():
        place = f"The lexicon's entry {name!r}"
        if not isinstance(fields, Mapping):
            raise InputError(f"{place} must be a mapping with any of: aliases, gender, types, id.")
        columns = columns_of(["name", *map(str, fields)])[1:]
        if unknown := [key for key, column in zip(fields, columns, strict=True) if column is None]:
            raise InputError(
                f"{place} has the unknown field {unknown[0]!r}. Use aliases, gender, types or id."
            )
        yield place, {**_row(place, columns, fields.values()), "name": name}


def _row(place: str, columns: list[str | None], cells: Iterable[Any]) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for column, cell in zip(columns, cells, strict=False):
        if column in LISTS:
            row[column] = row.get(column, ()) + _values(place, cell)
        elif column:
            row[column] = cell
    return row


def _file_rows(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    from kbcoref.formats.decoding import read_text

    lines = io.StringIO(read_text(path), newline="").readlines()
    if not "".join(lines).strip():
        raise InputError(f"{path} is empty. Save the lexicon again, or leave it out.")
    skipped, delimiter = _find_headings(path, lines)
    reader = csv.reader(lines[skipped:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        headings = next(reader)
        columns = checked_columns(f"{path}, line {skipped + 1}", headings)
        for cells in reader:
            place = f"{path}, line {skipped + reader.line_num}"
            if "".join(cells[len(columns) :]).strip():
                raise InputError(f"{place}: more cells than headings. Separate aliases and types with '|'.")
            filled = any(column and cell.strip() for column, cell in zip(columns, cells, strict=False))
            if filled and list(map(fold, cells)) != list(map(fold, headings)):
                yield place, _row(place, columns, cells)
    except csv.Error as error:
        place = f"{path}, line {skipped + reader.line_num}"
        raise InputError(f"{place}: {error}. Check its quotation marks.") from error


def _find_headings(path: Path, lines: list[str]) -> tuple[int, str]:
    """How many lines stand above them, such as a title or Excel's "sep=;", and what separates them."""
    found = []
    for number, line in enumerate(lines[:_MOST_TITLE_LINES]):
        delimiter = separator_of(line, alone=",")
        cells = [cell.strip('" \r\n') for cell in line.split(delimiter)]
        columns = columns_of(cells)
        if "name" in columns and not is_entry(cells):
            # A title such as "Names" has fewer of our headings than the row below it.
            found.append((-len(set(columns) - {None}), number, delimiter))
    if not found:
        first = next(line.strip() for line in lines if line.strip())
        raise InputError(
            f"{path}: no column is headed 'name' in {first[:80]!r}. "
            "Begin with the row: name,aliases,gender,types"
        )
    return min(found)[1:]


def _entry(place: str, row: Mapping[str, Any]) -> Entry:
    name = _text(place, row.get("name"))
    if not fold(name):
        raise InputError(f"{place}: the name is missing. Fill it in, or remove the entry.")
    gender = _text(place, row.get("gender")).lower()
    if gender not in _GENDERS:
        raise InputError(
            f"{place}: the gender {gender!r} is unknown. Use female, male, non-binary or neuter."
        )
    given_id = _text(place, row.get("id")) or name
    return Entry(
        given_id if re.match(r"[a-z]+:\S", given_id) else f"lexicon:{given_id}",
        name,
        row.get("aliases", ()),
        _GENDERS[gender],
        tuple(value.lower() for value in row.get("types", ())),
    )


def _text(place: str, value: object) -> str:
    if value is not None and not isinstance(value, str):
        raise InputError(f"{place}: {value!r} is no text. Give a string.")
    return " ".join((value or "").split())


def _values(place: str, cell: object) -> tuple[str, ...]:
    if isinstance(cell, str):
        # Commas separate only where nothing else does, so that "Acme, Inc.|Acme" is two names.
        cell = re.split(r"[|;\r\n]" if re.search(r"[|;\r\n]", cell) else ",", cell)
    listed = (
        sorted(cell, key=str) if isinstance(cell, set) else cell if isinstance(cell, Iterable) else [cell]
    )
    return tuple(text for value in listed if fold(text := _text(place, value)))
