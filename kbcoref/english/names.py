"""The parts of a person's name."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from kbcoref.english.companies import SHORT_LEGAL_FORMS
from kbcoref.english.titles import AMBIGUOUS_HONOURS, HONOURS

PORTUGUESE_PARTICLES = frozenset({"do", "dos", "das"})
PARTICLES = PORTUGUESE_PARTICLES.union("de du da di del della van von der den la le bin ibn al el y".split())
GENERATIONS = frozenset("jr sr ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi".split())


class PersonName(NamedTuple):
    """In lower case and without full stops. A name of one word is in `last`, whichever kind it is."""

    title: str
    given: tuple[str, ...]
    last: str
    generation: str = ""
    # The text keeps this form for one member of a family: "Mr. Hill" beside "Mr. John Hill".
    reserved: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        return *self.given, self.last


def bare(word: str) -> str:
    return word.lower().rstrip(".")


def squeezed(name: str) -> str:
    """What is left of it however it is spaced, joined, accented or capitalised."""
    return re.sub(r"[\s_\u0300-\u036f-]", "", unicodedata.normalize("NFD", name)).casefold()


def spelling_key(name: str) -> str:
    """The same for "NorVale Corp." and "Nor Vale Corporation"."""
    start, _, last = name.replace(",", " ").rpartition(" ")
    return squeezed(start + SHORT_LEGAL_FORMS.get(bare(last), bare(last)))


def without_honours(name: str) -> str:
    words = name.split()
    while len(words) > 2 and (words[-1] in HONOURS or words[-1] in AMBIGUOUS_HONOURS):
        words.pop()
    return " ".join(words).rstrip(",")


def split_name(title: str, name: str) -> PersonName:
    words = [
        bare(word) for word in name.partition(" of ")[0].replace(",", " ").split() if word[0].isalpha()
    ] or [name.lower()]
    generation = words.pop() if len(words) > 1 and words[-1] in GENERATIONS else ""
    return PersonName(title, tuple([w for w in words[:-1] if w not in PARTICLES]), words[-1], generation)
