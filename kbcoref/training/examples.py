"""Turn documents into examples: with knowledge and without, as written and with the genders swapped."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from kbcoref.inputs import InputDocument
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.boundaries import Boundaries, describe_boundaries
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, describe, encoded
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.ranker.words import Words, describe_words
from kbcoref.sieves.verdicts import verdicts_of
from kbcoref.training.batches import Example
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.targets import Targets, alike_in_every_scheme, blank_targets, from_chains, from_question

_WITHOUT_KNOWLEDGE = 0.3


class Labels(Enum):
    FULL = auto()
    PARTIAL = auto()
    NONE = auto()


class Untaught(NamedTuple):
    """What teaching needs of a document whose labels leave something open."""

    # For each mention, whether its label holds in the engines' own scheme.
    keeps_label: np.ndarray
    # Of every mention.
    boundaries: dict[str, Boundaries]


@dataclass(slots=True)
class Forms:
    """The forms of one document. Each epoch draws one of them."""

    example: Example
    without_knowledge: Example | None
    swapped: Words | None
    untaught: Untaught | None

    def draw(self, chance: random.Random) -> Example:
        example = self.example
        if self.without_knowledge is not None and chance.random() < _WITHOUT_KNOWLEDGE:
            example = self.without_knowledge
        if self.swapped is not None and chance.random() < 0.5:
            words = replace(self.swapped, encoded=example.features.words.encoded)
            return Example(replace(example.features, words=words), example.targets)
        return example

    def encoded(self, encoder: Encoder | None) -> Forms:
        """For training the head alone."""
        example, without = (
            one and one._replace(features=encoded(one.features, encoder))
            for one in (self.example, self.without_knowledge)
        )
        assert example is not None
        return replace(self, example=example, without_knowledge=without)


class ExampleSet(NamedTuple):
    documents: Sequence[Forms]
    # Of them, in each epoch.
    share: float


class ExampleMaker:
    def __init__(self, pipeline: Pipeline, vocabulary: Vocabulary, seed: int) -> None:
        self.pipeline = pipeline
        self._pipelines = {True: pipeline, False: pipeline.varied(knowledge=False)}
        self._vocabulary = vocabulary
        self._seed = seed

    def forms(
        self,
        document: InputDocument,
        parse: Parse,
        labels: Labels,
        swapper: GenderSwapper,
        convention: int = 0,
    ) -> Forms | None:
        """None for a document with no mention in it."""
        # Fully labelled documents are few and precious. Of the others, a share go without knowledge always.
        is_full = labels is Labels.FULL and document.question is None
        with_knowledge = (
            is_full or random.Random(f"{self._seed} {document.id}").random() >= _WITHOUT_KNOWLEDGE
        )
        if (described := self.described(parse, with_knowledge)) is None:
            return None
        facts, features = described
        example = Example(features, _targets(document, labels, convention, facts, features))
        swapped_parse = swapper.swap(parse)
        swapped = _compact(describe_words(swapped_parse, self._vocabulary)) if swapped_parse else None
        if not is_full:
            keeps_label = alike_in_every_scheme(facts) | (document.question is not None)
            boundaries = describe_boundaries(parse, features.words, facts.mentions)
            return Forms(example, None, swapped, Untaught(keeps_label, boundaries))
        without = None
        if plain := self.described(parse, with_knowledge=False):
            without = Example(replace(plain[1], words=features.words), _targets(document, labels, 0, *plain))
        return Forms(example, without, swapped, None)

    def described(self, parse: Parse, with_knowledge: bool = True) -> tuple[Facts, Features] | None:
        context = self._pipelines[with_knowledge].run_sieves(parse)
        if not context.candidates:
            return None
        facts = Facts(context, verdicts_of(context))
        features = describe(facts, self._vocabulary)
        return facts, replace(features, words=_compact(features.words))


def _compact(words: Words) -> Words:
    return replace(words, vectors=words.vectors.astype(np.float16))


def _targets(
    document: InputDocument, labels: Labels, convention: int, facts: Facts, features: Features
) -> Targets:
    if labels is Labels.NONE:
        return blank_targets(features)
    if document.question is not None:
        return from_question(facts, features, document.question)
    chains = document.gold or []
    return from_chains(facts, features, chains, partial=labels is Labels.PARTIAL, convention=convention)
