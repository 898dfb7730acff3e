"""What a lexicon says of one thing, and how a row of any format becomes that."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kbcoref.english.attributes import FEMALE, MALE, NEUTER, NONBINARY
from kbcoref.errors import InputError
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.lexicon_files.headings import LISTS
from kbcoref.knowledge.record import Record

SOURCE = "lexicon"

# Where it stands, as messages say it, and its cells by column.
Row = tuple[str, Mapping[str, Any]]

_GENDERS = {
    **dict.fromkeys(("female", "f", "woman", "feminine", "she", "she/her", "trans woman"), FEMALE),
    **dict.fromkeys(("male", "m", "man", "masculine", "he", "he/him", "trans man"), MALE),
    **dict.fromkeys(("non-binary", "nonbinary", "non binary", "nb", "x", "they", "they/them"), NONBINARY),
    **dict.fromkeys(("neuter", "n", "it", "it/its"), NEUTER),
    **dict.fromkeys(("", "unknown", "?", "-", "n/a"), ""),
}
_PREFIXED = re.compile(r"[a-z]+:\S")
_LETTER = re.compile(r"[^\W_]")
_SEPARATOR = re.compile(r"[|;\r\n]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufeff]")


class Entry(NamedTuple):
    id: str
    name: str
    aliases: tuple[str, ...] = ()
    gender: str = ""
    types: tuple[str, ...] = ()
    descriptions: tuple[str, ...] = ()

    def plus(self, other: Entry) -> Entry:
        """With all that another row says of the same thing. Where only one value fits, this one's stays."""
        aliases = dict.fromkeys((*self.aliases, other.name, *other.aliases))
        return self._replace(
            aliases=tuple(alias for alias in aliases if alias != self.name),
            gender=self.gender or other.gender,
            types=tuple(dict.fromkeys(self.types + other.types)),
            descriptions=tuple(dict.fromkeys(self.descriptions + other.descriptions)),
        )

    def may_be(self, other: Entry) -> bool:
        """For two files that use one id. A bare "17" may be a person in one, and a product in the other."""
        names = {name.casefold() for name in (self.name, *self.aliases)}
        is_bare = self.id.startswith(f"{SOURCE}:")
        return not is_bare or any(name.casefold() in names for name in (other.name, *other.aliases))


def row_of(place: str, columns: Sequence[str | None], cells: Iterable[Any]) -> Row:
    row: dict[str, Any] = {}
    for column, cell in zip(columns, cells, strict=False):
        if column == "description" and isinstance(cell, str):
            cell = [cell]
        if column and column in LISTS:
            row[column] = row.get(column, ()) + values_of(place, cell)
        elif column:
            row[column] = cell
    return place, row


def entry_of(place: str, row: Mapping[str, Any]) -> Entry:
    """Its id is "" if the row gives none."""
    name = _text(place, row.get("name"))
    if not _LETTER.search(name):
        raise InputError(f"{place}: the name is missing. Fill it in, or remove the entry.")
    gender = _text(place, row.get("gender")).lower()
    if gender not in _GENDERS:
        raise InputError(
            f"{place}: the gender {gender!r} is unknown. Use female, male, non-binary or neuter."
        )
    given = row.get("id")
    given = str(given) if type(given) is int else _text(place, given)
    types = tuple([value.lower() for value in row.get("types", ())])
    aliases, descriptions = row.get("aliases", ()), row.get("description", ())
    return Entry(given and full_id(given), name, aliases, _GENDERS[gender], types, descriptions)


def full_id(given: str) -> str:
    return given if _PREFIXED.match(given) else f"{SOURCE}:{given}"


def values_of(place: str, cell: object) -> tuple[str, ...]:
    if isinstance(cell, str):
        # Commas separate only where nothing else does, so that "Acme, Inc.|Acme" is two names.
        cell = _SEPARATOR.split(cell) if _SEPARATOR.search(cell) else cell.split(",")
    elif isinstance(cell, set):
        cell = sorted(cell, key=str)
    is_list = isinstance(cell, list) or (isinstance(cell, Iterable) and not isinstance(cell, Mapping))
    listed: Any = cell if is_list else [cell]
    return tuple([text for value in listed if _LETTER.search(text := _text(place, value))])


def _text(place: str, value: object) -> str:
    if value is None or value != value:  # pandas has NaN in an empty cell
        return ""
    if not isinstance(value, str):
        raise InputError(f"{place}: {value!r:.80} is no text. Give a string.")
    return " ".join((value if value.isprintable() else _UNPRINTABLE.sub("", value)).split())


def as_record(entry: Entry, files: Iterable[str]) -> Record:
    """For a cache, where every id begins with its source."""
    record = Record(f"{SOURCE}:{entry.id.removeprefix(f'{SOURCE}:')}")
    record.add(facts.LABEL, entry.name)
    record.add(facts.ALIAS, *entry.aliases)
    record.add(facts.GENDER, entry.gender)
    record.add(facts.CLASS, *entry.types)
    record.add(facts.DESCRIPTION, *entry.descriptions)
    record.add(facts.LISTED_IN, *files)
    return record


def from_record(record: Record) -> Entry:
    return Entry(
        full_id(record.id.removeprefix(f"{SOURCE}:")),
        record.label,
        tuple(record.values(facts.ALIAS)),
        "".join(record.values(facts.GENDER)),
        tuple(record.values(facts.CLASS)),
        tuple(record.values(facts.DESCRIPTION)),
    )
