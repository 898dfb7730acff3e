"""Give words the capitals that the rules and the caches rely on, where the text has left them out."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate

from kbcoref.encoder.passage import TITLE, UPPER
from kbcoref.english import entity_types
from kbcoref.english.names import PARTICLES
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.parsing.pieces import Piece
from kbcoref.reader.reading import Reading

# The usual spelling of a well-known name, given in lower case.
TrueCase = Callable[[str], str | None]


def recased(piece: Piece, reading: Reading, true_case: TrueCase) -> list[str]:
    words = list(piece.words)
    if piece.is_caseless:
        words = [_in_case(word, case) for word, case in zip(words, reading.cases, strict=True)]
    initials = set()
    for first, last, kind in reading.analysis.names:
        own = slice(first, last + 1)
        if kind not in entity_types.NUMERIC and (piece.is_caseless or "".join(words[own]).islower()):
            known = _known_spelling(words[own], piece.spaces[own], true_case)
            is_acronym = first == last and len(words[first]) > 2 and words[first].upper() in initials
            words[own] = known or ([words[first].upper()] if is_acronym else _capitalised(words[own]))
        initials.add("".join(word[0] for word in words[own] if word[0].isupper()))
    return words


def _in_case(word: str, case: int) -> str:
    changed = word.capitalize() if case == TITLE else word.upper() if case == UPPER else word
    # A few letters change their number with their case ("ß").
    return changed if word.islower() and len(changed) == len(word) else word


def _capitalised(name: list[str]) -> list[str]:
    return [
        word
        if number and (word in FUNCTION_WORDS or word in PARTICLES or word[0] == "'")
        else _in_case(word, TITLE)
        for number, word in enumerate(name)
    ]


def _known_spelling(name: list[str], spaces: list[bool], true_case: TrueCase) -> list[str] | None:
    spaced = [word + " " * space for word, space in zip(name, spaces, strict=True)]
    text = "".join(spaced).rstrip().lower()
    if (known := true_case(text)) is None or len(known) != len(text):
        return None
    starts = accumulate(map(len, spaced), initial=0)
    return [known[start : start + len(word)] for start, word in zip(starts, name, strict=False)]
