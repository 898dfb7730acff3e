"""Notice text that is plainly not English."""

from __future__ import annotations

import re

from kbcoref.english.lemmas import is_dictionary_word
from kbcoref.english.words import FUNCTION_WORDS

NOT_ENGLISH = "The text does not look like English. kbcoref knows only English, so its chains may be wrong."

_SAMPLE_CHARACTERS = 3_000
_WORD = re.compile(r"(?<![\w/@#.])[^\W\d_]+(?![\w/@])")
_END_OF_LATIN = "\u036f"
# These are common words in other languages too.
_ONLY_ENGLISH = FUNCTION_WORDS - set(
    "a i an in on am me no so to do as at by was is we of had her for".split()
)


def language_warnings(text: str) -> tuple[str, ...]:
    """Samples the start, the middle and the end. A short text or a list of names passes."""
    starts = range(0, len(text), max(_SAMPLE_CHARACTERS, len(text) // 3))
    words = [word for start in starts for word in _WORD.findall(text[start : start + _SAMPLE_CHARACTERS])]
    if sum(word.lower() in _ONLY_ENGLISH for word in words) > 0.08 * len(words):
        return ()
    return (NOT_ENGLISH,) if _in_another_script("".join(words)) or _in_other_words(words) else ()


def _in_another_script(letters: str) -> bool:
    return len(letters) >= 8 and 2 * sum(letter > _END_OF_LATIN for letter in letters) > len(letters)


def _in_other_words(words: list[str]) -> bool:
    """Names say nothing of the language, so only words in lower case count, where there are any."""
    common = [word for word in words if word.islower()] or [word.lower() for word in words if word.isupper()]
    # The dictionary holds nearly every string of two or three letters, as an abbreviation.
    english = sum(word in FUNCTION_WORDS or (len(word) > 3 and is_dictionary_word(word)) for word in common)
    return len(set(common)) >= 6 and english < 0.4 * len(common)
