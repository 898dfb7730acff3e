"""Short passages in which a "he" or "she" has several people to choose from.

Most pronouns of running text are easy, so a student learns more from a teacher's word on these.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.lemmas import is_dictionary_word
from kbcoref.inputs import InputDocument

from .corpora import Json

_PRONOUNS = {MALE: re.compile(r"\b(?:[Hh]e|[Hh]is|him)\b"), FEMALE: re.compile(r"\b(?:[Ss]he|[Hh]er)\b")}
_FULL_NAME = re.compile(r"(?=\b([A-Z][a-z]+) (?:[A-Z]\. )?([A-Z][a-z]+)\b(?! [A-Z]))")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b(?! [A-Z])")
_SENTENCE_END = re.compile(r"(?<=[a-z0-9)]{3}[.?!]) (?=[A-Z])")
# In characters before the pronoun.
_REACH = 300
_SENTENCES, _MOST_WORDS = 3, 110
# Men far outnumber women in the texts, and a few long lives would outweigh the rest.
_MOST_OF_A_TEXT = {MALE: 60, FEMALE: 150}


def contests(documents: Iterable[Json], gender_of: Callable[[str], str | None]) -> Iterator[InputDocument]:
    for document in documents:
        people, left = _people(document["text"], gender_of), dict(_MOST_OF_A_TEXT)
        for number, paragraph in enumerate(document["text"].splitlines()):
            before: list[str] = []
            for place, sentence in enumerate(_SENTENCE_END.split(paragraph)):
                text = " ".join(before := [*before, sentence][-_SENTENCES:])
                gender = _contested(text, len(text) - len(sentence), people)
                if gender and left[gender] and len(text.split()) <= _MOST_WORDS:
                    left[gender] -= 1
                    before = []
                    yield InputDocument(f"{document['id']}#{number}.{place}", text)


def _people(text: str, gender_of: Callable[[str], str | None]) -> dict[str, str]:
    """The gender of each word that ends a person's name there."""
    people = {}
    for given, surname in _FULL_NAME.findall(text):
        if gender := gender_of(given):
            people[given] = gender
            if not is_dictionary_word(surname.lower()):
                people.setdefault(surname, gender)
    return people


def _contested(text: str, start: int, people: dict[str, str]) -> str | None:
    for gender in (FEMALE, MALE):
        for pronoun in _PRONOUNS[gender].finditer(text, start):
            near = _CAPITALISED.findall(text, max(0, pronoun.start() - _REACH), pronoun.start())
            if len({word for word in near if people.get(word) == gender}) > 1:
                return gender
    return None
