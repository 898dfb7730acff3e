"""Turn documents into examples: with knowledge and without, as written and with the genders swapped."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from kbcoref.inputs import InputDocument
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.encoder import Encoding
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, describe, retold
from kbcoref.ranker.network import Network
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.ranker.weights import Weights
from kbcoref.ranker.words import Words, describe_words
from kbcoref.sieves.verdicts import verdicts_of
from kbcoref.training.batches import Example
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.targets import Targets, add_teaching, blank_targets, from_chains, from_question

WITHOUT_KNOWLEDGE = 0.3


class Labels(Enum):
    FULL = auto()
    PARTIAL = auto()
    NONE = auto()


@dataclass(slots=True)
class Lesson:
    """The forms of one document. Each epoch draws one of them."""

    labels: Labels
    example: Example
    without_knowledge: Example | None
    swapped: Words | None

    def draw(self, chance: random.Random) -> Example:
        example = self.example
        if self.without_knowledge is not None and chance.random() < WITHOUT_KNOWLEDGE:
            example = self.without_knowledge
        if self.swapped is not None and chance.random() < 0.5:
            return Example(replace(example.features, words=self.swapped), example.targets)
        return example


class LessonMaker:
    def __init__(
        self,
        pipeline: Pipeline,
        engine: str,
        vocabulary: Vocabulary,
        encode: Callable[[Parse], Encoding],
        teacher: Weights | None,
        swapper: GenderSwapper,
        seed: int,
    ) -> None:
        self._pipelines = {True: pipeline, False: pipeline.varied(knowledge=False)}
        self._vocabulary = vocabulary
        self._encode = encode
        self._is_accurate = engine == "accurate"
        self._teacher = teacher
        self._swapper = swapper
        self._chance = random.Random(seed)

    def lesson(self, document: InputDocument, parse: Parse, labels: Labels) -> Lesson | None:
        """None for a document with no mention in it."""
        # Fully labelled documents are few and precious. Of the others, a share go without knowledge always.
        is_full = labels is Labels.FULL
        with_knowledge = is_full or self._chance.random() >= WITHOUT_KNOWLEDGE
        example = self._example(document, parse, labels, with_knowledge)
        if example is None:
            return None
        words = example.features.words
        without = self._example(document, parse, labels, with_knowledge=False) if is_full else None
        if without is not None:
            without.features.words = words
        return Lesson(labels, example, without, self._swapped(parse, words))

    def described(self, parse: Parse, with_knowledge: bool = True) -> tuple[Facts, Features] | None:
        context = self._pipelines[with_knowledge].run_sieves(parse)
        if not context.candidates:
            return None
        facts = Facts(context, verdicts_of(context))
        return facts, describe(facts, self._vocabulary, self._encode(parse) if self._is_accurate else None)

    def _example(
        self, document: InputDocument, parse: Parse, labels: Labels, with_knowledge: bool
    ) -> Example | None:
        if (described := self.described(parse, with_knowledge)) is None:
            return None
        facts, features = described
        targets = _labelled(document, labels, facts, features)
        if self._teacher is not None and labels is not Labels.FULL:
            as_teacher_sees = retold(features, facts, self._teacher.vocabulary, self._encode(parse))
            add_teaching(targets, facts, Network(self._teacher.arrays, self._teacher.sizes), as_teacher_sees)
        return Example(features, targets)

    def _swapped(self, parse: Parse, words: Words) -> Words | None:
        if (swapped := self._swapper.swap(parse)) is None:
            return None
        return describe_words(swapped, self._vocabulary, words.encoded)


def _labelled(document: InputDocument, labels: Labels, facts: Facts, features: Features) -> Targets:
    if labels is Labels.NONE:
        return blank_targets(features)
    if document.question is not None:
        return from_question(facts, features, document.question)
    return from_chains(facts, features, document.gold or [], partial=labels is Labels.PARTIAL)
