"""The plain words around a place in a text, which tell what it is about."""

from __future__ import annotations

import re
from bisect import bisect_right

from kbcoref.english.words import FUNCTION_WORDS

# Two passages of news have about this cosine if they are unrelated, and the other if they tell one story.
USUAL_COSINE, COSINE_OF_A_STORY = 0.3, 0.55

# At least so many characters, and then up to the end of a sentence if that is near.
_PASSAGE = re.compile(r".{1,500}(?:.{0,300}?(?:[.!?]\s|\Z))?", re.DOTALL)
_PLAIN_WORD = re.compile(r"\b[a-z]{3,}\b")


class Passages:
    """All the names of a passage share one string."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [found.start() for found in _PASSAGE.finditer(text)] or [0]
        self._words: dict[int, tuple[str, ...]] = {}

    def at(self, offset: int) -> tuple[str, ...]:
        """One string, or none if the passage has no plain word."""
        number = bisect_right(self._starts, offset) - 1
        if number not in self._words:
            # A short last passage says too little by itself.
            start = max(0, min(self._starts[number], len(self._text) - 500))
            end = self._starts[number + 1] if number + 1 < len(self._starts) else len(self._text)
            found = dict.fromkeys(_PLAIN_WORD.findall(self._text, start, end))
            words = " ".join([word for word in found if word not in FUNCTION_WORDS])
            self._words[number] = (words,) if words else ()
        return self._words[number]
