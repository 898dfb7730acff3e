"""Turn documents into examples: with knowledge and without, as written and with the genders swapped."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from kbcoref.encoder.running import Encoder
from kbcoref.english.attributes import THIRD
from kbcoref.inputs import InputDocument
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.boundaries import Boundaries, describe_boundaries
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, describe, encoded
from kbcoref.ranker.inputs import Inputs
from kbcoref.ranker.relevance import Relevance
from kbcoref.ranker.words import with_spacy
from kbcoref.sieves.verdicts import verdicts_of
from kbcoref.training.batches import Example
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.targets import Targets, blank_targets, from_chains, from_question

_WITHOUT_KNOWLEDGE = 0.25


class Labels(Enum):
    FULL = auto()
    PARTIAL = auto()
    NONE = auto()


class Untaught(NamedTuple):
    """What teaching needs of a document whose labels leave something open."""

    # For each mention, whether its label holds in the engines' own scheme.
    keeps_label: np.ndarray
    # How much the teacher's word on it counts.
    emphasis: np.ndarray
    # Of every mention.
    boundaries: dict[str, Boundaries]


@dataclass(slots=True)
class Forms:
    """The forms of one document. Each step that meets it draws one of them."""

    example: Example
    without_knowledge: Example | None
    # Its words with the genders swapped.
    swapped: list[str] | None
    untaught: Untaught | None
    # What a teacher's encoder made of `example`, for a student to imitate.
    taught_states: np.ndarray | None = None

    @property
    def words(self) -> int:
        return self.example.words

    def draw(self, chance: random.Random) -> Example:
        is_plain = self.without_knowledge is not None and chance.random() < _WITHOUT_KNOWLEDGE
        return self.without_knowledge if self.without_knowledge and is_plain else self.example


Teach = Callable[[Forms, Facts], Forms]


class Encoded(NamedTuple):
    """For training a network alone: a document's forms as the encoder reads them, in either gender."""

    genders: list[Forms]

    @property
    def words(self) -> int:
        return self.genders[0].words

    def draw(self, chance: random.Random) -> Example:
        return chance.choice(self.genders).draw(chance)


def encode(forms: Forms, encoder: Encoder | None) -> Encoded:
    def gender(texts: list[str] | None) -> Forms:
        words = forms.example.features.words
        if texts:
            words = replace(words, passage=words.passage._replace(words=texts))
            words = words if words.states is None else with_spacy(words)
        known = encoded(replace(forms.example.features, words=words), encoder)
        if without := forms.without_knowledge:
            plain = replace(without.features, words=known.words)
            # Attention is read for pairs, and those differ.
            without = without._replace(features=plain if known.attention is None else encoded(plain, encoder))
        return Forms(forms.example._replace(features=known), without, None, None)

    return Encoded([gender(None), gender(forms.swapped)] if forms.swapped else [gender(None)])


class ExampleMaker:
    def __init__(self, pipeline: Pipeline, inputs: Inputs, seed: int, teach: Teach | None = None) -> None:
        """`pipeline` need only run the sieves."""
        self.pipeline, self._plain = pipeline, pipeline.varied(knowledge=False)
        self._inputs, self._seed, self._teach = inputs, seed, teach

    def forms(
        self,
        document: InputDocument,
        parse: Parse,
        labels: Labels,
        swapper: GenderSwapper,
        convention: int = 0,
        needs_knowledge: bool = False,
    ) -> Forms | None:
        """None for a document with no mention in it."""
        # Fully labelled documents are few and precious. Of the others, a share go without knowledge always.
        is_full = labels is Labels.FULL and document.question is None
        is_plain = random.Random(f"{self._seed} {document.id}").random() < _WITHOUT_KNOWLEDGE
        pipeline = self._plain if is_plain and not (is_full or needs_knowledge) else self.pipeline
        if (described := self._described(parse, pipeline)) is None:
            return None
        facts, features = described
        example = Example(features, _targets(document, labels, convention, facts, features))
        forms = Forms(example, None, swapper.swap(parse), None)
        if not is_full:
            boundaries = describe_boundaries(parse, features.words, facts.mentions)
            forms.untaught = Untaught(example.targets.convention == 0, _emphasis(facts), boundaries)
        elif not needs_knowledge and (plain := self._described(parse, self._plain)):
            targets = _targets(document, labels, 0, *plain)
            forms.without_knowledge = Example(replace(plain[1], words=features.words), targets)
        return self._teach(forms, facts) if self._teach else forms

    def _described(self, parse: Parse, pipeline: Pipeline) -> tuple[Facts, Features] | None:
        context = pipeline.run_sieves(parse)
        if not context.candidates:
            return None
        facts = Facts(context, verdicts_of(context))
        return facts, describe(facts, Relevance(facts), self._inputs)


def _emphasis(facts: Facts) -> np.ndarray:
    """Most phrases are plainly new. Pronouns and descriptions are fewer, and are what users see."""
    is_third = [bool(mention.pronoun and mention.pronoun.person == THIRD) for mention in facts.mentions]
    return (1 + 1.5 * np.array(is_third) + 0.5 * facts.is_description).astype(np.float32)


def _targets(
    document: InputDocument, labels: Labels, convention: int, facts: Facts, features: Features
) -> Targets:
    if labels is Labels.NONE:
        return blank_targets(features)
    if document.question is not None:
        return from_question(facts, features, document.question)
    chains = document.gold or []
    return from_chains(facts, features, chains, partial=labels is Labels.PARTIAL, convention=convention)
