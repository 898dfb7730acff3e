"""Show an encoder the same text in other ways: with other names, in another case, with a lexicon's marks."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from kbcoref.encoder import passage as cue
from kbcoref.encoder.passage import CASE, LISTED, OPENS, SPACE_AFTER
from kbcoref.english import entity_types as types
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.reader.analysis import TAGS, Name

from .frames import well_known_rows
from .inventing import invented_word
from .lessons import Lesson

_PROPER = TAGS.index("NNP")
_NOT_RENAMED = (types.NATIONALITY, types.LANGUAGE)
# A word whose true case is not taught.
UNTAUGHT = cue.UNKNOWN_CASE


class Renamer:
    """A replaced name keeps its facts, so a ranker must use them; and a reader must read the context."""

    def __init__(self, lessons: Iterable[Lesson]) -> None:
        """It draws on the well-known names, and on those of the lessons."""
        named = [(row["type"], name.split()) for row in well_known_rows() for name in row["names"].split("|")]
        for lesson in lessons:
            named += [(kind, lesson.passage.words[first : last + 1]) for first, last, kind in lesson.names]
        self._names: dict[tuple[str, int], list[list[str]]] = defaultdict(list)
        for kind, words in sorted(
            {(kind, tuple(words)) for kind, words in named if all(map(_is_plain, words))}
        ):
            self._names[kind, len(words)].append(list(words))

    def changes(self, lesson: Lesson, chance: random.Random) -> dict[int, str]:
        """New words by their places. A word changes alike in all its names, and given names stay."""
        words, spaces = lesson.passage.words, lesson.passage.cues[:, SPACE_AFTER]
        new: dict[str, str] = {}
        names = [name for name in lesson.names if name.type not in _NOT_RENAMED]
        for first, last, kind in sorted(names, key=lambda name: name.first - name.last):
            own = words[first : last + 1]
            is_simple = (lesson.syntax.tags[first : last + 1] == _PROPER).all() and spaces[first:last].all()
            if not is_simple or not all(map(_is_plain, own)) or any(word in new for word in own):
                new |= {word: word for word in own if word not in new}
                continue
            other = chance.choice(self._names.get((kind, len(own))) or [own])
            if kind == types.PERSON:
                other = [*own[:-1], invented_word(chance) if chance.random() < 0.5 else other[-1]]
                other = other if len(own) > 1 or chance.random() < 0.3 else own
            elif chance.random() < 0.5:
                other = [invented_word(chance), *own[1:]]
            new |= dict(zip(own, other, strict=True))
        places = (place for name in names for place in range(name.first, name.last + 1))
        return {place: word for place in places if (word := new[words[place]]) != words[place]}


def varied_cues(
    lesson: Lesson, changes: dict[int, str], chance: random.Random
) -> tuple[np.ndarray, np.ndarray]:
    """With the true case of each word whose case they hide."""
    cues, opens = lesson.passage.cues.copy(), lesson.syntax.opens_sentence
    for place, word in changes.items():
        if cues[place, CASE] > cue.LOWER:
            cues[place, CASE] = cue.case_of(word)
    true_cases = _vary_case(cues[:, CASE], lesson, chance)
    draw = chance.random()
    if draw < 0.4:
        cues[cues[:, OPENS] == cue.SENTENCE, OPENS] = 0
    elif draw < 0.55:
        # Tokenised input gives its sentences, and often no paragraphs.
        cues[1:, OPENS] = np.where(cues[1:, OPENS] == cue.SPEAKER_LABEL, cue.SPEAKER_LABEL, opens[1:])
    if chance.random() < 0.03:
        cues[:, SPACE_AFTER] = 1
    if chance.random() < (0.85 if lesson.has_lexicon else 0.05):
        _mark_listed(cues[:, LISTED], lesson, chance)
    return cues, true_cases


def _vary_case(cases: np.ndarray, lesson: Lesson, chance: random.Random) -> np.ndarray:
    true_cases, draw = np.full_like(cases, UNTAUGHT), chance.random()
    # Short texts are the ones that are typed carelessly.
    draw *= 0.6 if len(cases) < 120 else 1
    if draw < 0.07:
        true_cases = np.where(cases > cue.UPPER, cue.TITLE * (cases == cue.MIXED), cases).astype(cases.dtype)
        cases[:] = cue.UNKNOWN_CASE
    elif draw < 0.11:
        for first, last, _ in lesson.names:
            own = cases[first : last + 1]
            own[(own != cue.NO_LETTERS) & (own != cue.UNKNOWN_CASE) & (chance.random() < 0.6)] = cue.LOWER
        cases[lesson.syntax.opens_sentence & (cases == cue.TITLE) & (chance.random() < 0.5)] = cue.LOWER
    elif draw < 0.13:
        stressed = np.random.default_rng(chance.getrandbits(32)).random(len(cases)) < chance.choice(
            (0.05, 0.2)
        )
        cases[stressed & (cases == cue.LOWER)] = chance.choice((cue.TITLE, cue.TITLE, cue.UPPER))
    return true_cases


def _mark_listed(marks: np.ndarray, lesson: Lesson, chance: random.Random) -> None:
    """A lexicon also lists parts of other names, and names that are ordinary words."""
    words, share = lesson.passage.words, 0.9 if len(marks) < 120 else 0.4
    by_text: dict[str, list[Name]] = defaultdict(list)
    for name in lesson.names:
        by_text[" ".join(words[name.first : name.last + 1])].append(name)
    for names in by_text.values():
        draw, kind = chance.random(), names[0].type if chance.random() < 0.8 else None
        for first, last, _ in names:
            if draw < share:
                marks[first : last + 1] = cue.listed_as(kind)
            elif draw > 0.95 and first < last:
                marks[first if kind == types.PRODUCT else last] = cue.listed_as(chance.choice(types.ALL[:3]))
    if (
        chance.random() < 0.15
        and not marks[place := chance.choice(np.flatnonzero(lesson.syntax.opens_sentence))]
    ):
        marks[place] = cue.listed_as(chance.choice(types.ALL[:7])) * (
            not TAGS[lesson.syntax.tags[place]].startswith("NN")
        )


def _is_plain(word: str) -> bool:
    return word.isalnum() and word[0].isalpha() and not word.islower() and word.lower() not in FUNCTION_WORDS
