"""The columns and values that the network is fed, as a file of weights lists them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from kbcoref.clusters import verdicts
from kbcoref.ranker.boundaries import BOUNDARY_COLUMNS
from kbcoref.ranker.mentions import MENTION_COLUMNS
from kbcoref.ranker.pairs import PAIR_COLUMNS
from kbcoref.ranker.vocabulary import Fields
from kbcoref.ranker.words import WORD_COLUMNS

Inputs = dict[str, Any]


def current_inputs() -> Inputs:
    return {
        "verdicts": verdicts.VERSION,
        "word": _fields(WORD_COLUMNS),
        "mention": _fields(MENTION_COLUMNS),
        "pair": {name: list(values) for name, values in PAIR_COLUMNS.items()},
        "boundary": {name: list(values) for name, values in BOUNDARY_COLUMNS.items()},
    }


def _fields(fields: Fields) -> dict[str, list[str] | None]:
    return {name: None if values is None else sorted(values) for name, values in fields.items()}


def mismatches(expected: Inputs) -> Iterator[str]:
    """How this code's inputs differ from those that some weights expect."""
    current = current_inputs()
    if expected["verdicts"] != current["verdicts"]:
        yield f"they expect version {expected['verdicts']} of the sieves' verdicts, not {current['verdicts']}"
    for table in ("word", "mention", "pair", "boundary"):
        theirs, ours = expected[table], current[table]
        yield from (f"they lack the {table} column {name!r}" for name in ours if name not in theirs)
        yield from (f"they need a {table} column {name!r}" for name in theirs if name not in ours)
        # Words and mentions are looked up by value. Pairs and boundaries are read by position.
        by_position = table in ("pair", "boundary")
        if by_position and list(theirs) != list(ours):
            yield f"their {table} columns are in another order"
        for name in filter(theirs.__contains__, ours):
            if by_position or None in (theirs[name], ours[name]):
                if theirs[name] != ours[name]:
                    yield f"their {table} column {name!r} has the values {theirs[name]}, not {ours[name]}"
            elif unlisted := set(ours[name]) - set(theirs[name]):
                yield f"their {table} column {name!r} lacks the value {min(unlisted)!r}"
