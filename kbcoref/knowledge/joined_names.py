"""Find the known names that have a small word inside them, which is where the reader is apt to cut one."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kbcoref.english.names import PARTICLES
from kbcoref.english.words import FUNCTION_WORDS

_JOINTS = PARTICLES | {"of"}


def joined_names(words: list[str], is_known: Callable[[str], bool]) -> Iterator[tuple[int, int]]:
    """The first and last word of each: "Republic of Chad", "Vasco da Gama"."""

    def run_from(place: int, step: int) -> int:
        while 0 <= place + step < len(words) and _is_name_word(words[place + step]):
            place += step
        return place

    end = 0
    for joint in (place for place, word in enumerate(words) if word in _JOINTS):
        first, last = run_from(joint, -1), run_from(joint, 1)
        if end <= first < joint < last and is_known(" ".join(words[first : last + 1])):
            end = last + 1
            yield first, last


def _is_name_word(word: str) -> bool:
    return word[0].isupper() and word.lower() not in FUNCTION_WORDS
