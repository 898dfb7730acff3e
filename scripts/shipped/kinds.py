"""A model-written table of kinds of thing, with what each is called and what it does."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import NamedTuple

EXAMPLES = Path(__file__).parent.parent / "examples"


class Activity(NamedTuple):
    """Three forms of a verb, and the words after it."""

    base: str
    past: str
    ing: str
    rest: str


class Kind(NamedTuple):
    type: str
    noun: str
    descriptions: list[str]
    activities: list[Activity]


def read_kinds() -> list[Kind]:
    lines = (EXAMPLES / "kinds.tsv").read_text(encoding="utf-8").splitlines()
    return [
        Kind(
            row["type"],
            row["noun"],
            row["descriptions"].split("|"),
            list(map(_activity, row["activities"].split("|"))),
        )
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    ]


def _activity(text: str) -> Activity:
    verb, _, rest = text.partition(" ")
    base, past, ing = verb.split("/")
    return Activity(base, past, ing, rest)
