"""What an encoder is shown: words, and what their subwords do not say of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.english import entity_types

# The columns of `Passage.cues`. Stored encoders depend on these numbers, and on those of the values.
CASE, SPACE_AFTER, OPENS, LISTED = range(4)
UNKNOWN_CASE, LOWER, TITLE, UPPER, MIXED, NO_LETTERS, WITH_DIGITS = range(7)
# What a word is known to open, where 0 is nothing.
SENTENCE, PARAGRAPH, SPEAKER_LABEL = range(1, 4)
# The values of LISTED are 0, for a word in no listed name; this, for a name of no type; and `listed_as`.
UNTYPED = 1

_SIZES = (WITH_DIGITS + 1, 2, SPEAKER_LABEL + 1, UNTYPED + 1 + len(entity_types.ALL))
CUE_ROWS = sum(_SIZES)
_FIRST_ROWS = np.cumsum([0, *_SIZES[:-1]])


class Passage(NamedTuple):
    words: list[str]
    # A row of bytes for each word.
    cues: np.ndarray


def cue_rows(cues: np.ndarray) -> np.ndarray:
    """Each cue's row in one table for all the columns."""
    return cues + _FIRST_ROWS


def listed_as(kind: str | None) -> int:
    return UNTYPED + 1 + entity_types.ALL.index(kind) if kind in entity_types.ALL else UNTYPED


def cases(words: Sequence[str]) -> list[int]:
    known = {word: case_of(word) for word in set(words)}
    return [known[word] for word in words]


def case_of(word: str) -> int:
    if word.lower() == word.upper():
        return NO_LETTERS
    if word.islower():
        return LOWER
    if any(map(str.isdigit, word)):
        return WITH_DIGITS
    return TITLE if word.istitle() else UPPER if word.isupper() else MIXED
