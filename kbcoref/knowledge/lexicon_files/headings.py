"""What the headings of a lexicon mean. One that is close to ours is understood or refused, never dropped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches

from kbcoref.errors import InputError
from kbcoref.knowledge.store import fold

# A lexicon may have several columns of these.
LISTS = ("aliases", "types", "description")

_OTHER = (
    "other|alt|alternate|alternative|additional|short|nick|pen|stage|maiden|birth|former|previous|variant"
)
# Without spaces, numbers or asides.
_MEANINGS = {
    "name": re.compile(r"names?"),
    "aliases": re.compile(
        rf"alias(?:es)?|aka|(?:also)?knownas|alsocalled|(?:{_OTHER})(?:name|spelling|label|form)s?"
        r"|(?:synonym|pseudonym|abbreviation|acronym|(?:name)?variant|(?:name)?variation|alternative)s?"
    ),
    "gender": re.compile(r"genders?|sex|sexorgender|sexgender|gendersex|mf|(?:preferred)?pronouns?"),
    "types": re.compile(r"(?:entity)?(?:types?|kinds?|category|categories)|occupations?|professions?"),
    "id": re.compile(r"(?:entity|unique|wikidata)?(?:ids?|identifier)|qid"),
    "description": re.compile(
        r"(?:short|long|job|product|item)?desc(?:ription)?s?|definition|about|bio|jobtitle"
    ),
}
# Beside a column headed "name", these hold aliases.
_FULL_NAME = re.compile(r"(?:full|canonical|preferred|display|official|main|primary)names?")
# And these are the user's own.
_FOR_NAME = re.compile(r"(?:entity|person|character|company|organi[sz]ation)(?:name)?|(?:pref)?label|term")
_FOR_ID = re.compile(r"(?:employee|staff|person|product|item|record)(?:id|number|no)|[ui]ri|sku")
_TYPES = ("person", "character", "company", "organization", "organisation")
_SPELLINGS = {
    **dict.fromkeys(("alias", "aliases", "nickname", "nicknames", "synonyms", "alsoknownas"), "aliases"),
    **dict.fromkeys(("gender", "sex", "pronoun", "pronouns"), "gender"),
    **dict.fromkeys(("type", "types"), "types"),
    "id": "id",
    "description": "description",
}


def columns_of(headings: Sequence[str]) -> list[str | None]:
    """None stands for a column of the user's own, such as notes."""
    plain = [_plain(heading) for heading in headings]
    columns = [next((name for name, shape in _MEANINGS.items() if shape.fullmatch(p)), None) for p in plain]
    stand_ins = ((_FULL_NAME, "name", "aliases"), (_FOR_NAME, "name", None), (_FOR_ID, "id", None))
    for shape, column, otherwise in stand_ins:
        for number, heading in enumerate(plain):
            if shape.fullmatch(heading):
                columns[number] = otherwise if column in columns else column
    return columns


def is_entry(cells: Sequence[str]) -> bool:
    """In "Acme,neuter,company", the last cell is a type, though it could head a column of names."""
    first, *others = columns_of(cells)
    named = [_plain(cell) for cell, column in zip(cells[1:], others, strict=True) if column]
    return first is None and len(named) == 1 and named[0] in _TYPES


def checked_columns(place: str, headings: Sequence[str]) -> list[str | None]:
    columns = columns_of(headings)
    for heading, column in zip(headings, columns, strict=True):
        if column and column not in LISTS and columns.count(column) > 1:
            both = " and ".join(
                repr(h) for h, other in zip(headings, columns, strict=True) if other == column
            )
            raise InputError(
                f"{place}: two columns hold the {column}: {both}. "
                "Keep one, and put '#' before the other's heading."
            )
        near = None if column else _near(heading)
        if near and (near in ("aliases", "types") or near not in columns):
            raise InputError(
                f"{place}: the heading {heading!r} is unknown, but close to {near!r}. "
                "Rename it so, or put '#' before it if the column is your own."
            )
    return columns


def _plain(heading: str) -> str:
    if _is_set_aside(heading):
        return ""
    return re.sub(r"[\W\d_]", "", fold(re.sub(r"(?<=\S) *[(\[].*", "", heading)))


def _is_set_aside(heading: str) -> bool:
    return heading.lstrip().startswith("#")


def _near(heading: str) -> str | None:
    """The column that a heading names among other words, or with a slip of the finger."""
    if _is_set_aside(heading):
        return None
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", heading)
    # A "Room description" describes something else.
    found = [word.lower() for word in words if word.lower() in _SPELLINGS.keys() - {"description"}]
    found += get_close_matches(_plain(heading), [word for word in _SPELLINGS if len(word) > 3], 1, 0.75)
    return _SPELLINGS[found[0]] if found else None
