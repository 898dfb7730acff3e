"""A text made ready for training: its examples for the ranker, and its targets for the reader."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from kbcoref.encoder.passage import Passage
from kbcoref.english import entity_types as types
from kbcoref.knowledge.lexicon import Lexicon
from kbcoref.parsing.parser import build_parse
from kbcoref.parsing.pieces import Piece, passage_of
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.inputs import new_inputs
from kbcoref.reader.analysis import LABELS, TAGS, Name
from kbcoref.training.examples import ExampleMaker, Forms, Labels, Teach
from kbcoref.training.swapping import GenderSwapper

from .labelling import Labelled, Store, labelled
from .texts import Text

# Of the texts that have none of their own.
_WITH_LEXICON = 0.1


class Syntax(NamedTuple):
    """The reader's targets, one for each word."""

    tags: np.ndarray
    labels: np.ndarray
    heads: np.ndarray
    opens_sentence: np.ndarray
    name_classes: np.ndarray


@dataclass(slots=True)
class Lesson:
    forms: Forms
    syntax: Syntax
    names: list[Name]
    has_lexicon: bool

    @property
    def words(self) -> int:
        return self.forms.words

    @property
    def taught_states(self) -> np.ndarray | None:
        return self.forms.taught_states

    @property
    def passage(self) -> Passage:
        return self.forms.example.features.words.passage


def lessons_of(
    texts: Sequence[Text],
    labels: Labels,
    convention: int,
    pipeline: Pipeline,
    store: Store,
    teach: Teach | None,
) -> Iterator[Lesson]:
    read = [
        (text, *_parsed(text, pieces, store))
        for text in texts
        if (pieces := pipeline.parser.pieces(text.document))
    ]
    swapper = GenderSwapper((parse for _, parse, _ in read), pipeline.knowledge)
    maker = ExampleMaker(pipeline, new_inputs(), 0, teach)
    for text, parse, parts in read:
        lexicon = lexicon_of(text, parse, pipeline)
        maker.pipeline = with_lexicon(pipeline, lexicon)
        if forms := maker.forms(text.document, parse, labels, swapper, convention, text.needs_knowledge):
            yield Lesson(forms, *_targets(parts), bool(lexicon))


def _parsed(text: Text, pieces: list[Piece], store: Store) -> tuple[Parse, list[Labelled]]:
    parts = [labelled(piece, text, store) for piece in pieces]
    parse = build_parse(text.document, ((part.piece, part.analysis) for part in parts))
    parse.cues = passage_of(pieces).cues
    return parse, parts


def _targets(parts: list[Labelled]) -> tuple[Syntax, list[Name]]:
    tags = [TAGS.index(tag) for part in parts for tag in part.analysis.tags]
    labels = [LABELS.index(label) for part in parts for label in part.analysis.labels]
    heads: list[int] = []
    starts, names = [], []
    for _, analysis, _ in parts:
        first = len(heads)
        heads += [first + head for head in analysis.heads]
        starts += [first + start for start in analysis.sentence_starts]
        names += [
            Name(first + a, first + b, kind) for a, b, kind in analysis.names if kind not in types.NUMERIC
        ]
    opens = np.isin(np.arange(len(heads)), starts)
    classes = np.concatenate([part.name_classes for part in parts])
    return Syntax(
        np.array(tags, np.uint8), np.array(labels, np.uint8), np.array(heads, np.int32), opens, classes
    ), names


def lexicon_of(text: Text, parse: Parse, pipeline: Pipeline) -> dict[str, Any] | None:
    """Its own, or at times some of its names, as a user would list them: a person by a full name alone."""
    chance = random.Random(text.document.id)
    if text.needs_knowledge or chance.random() >= _WITH_LEXICON:
        return text.lexicon
    knowledge, lexicon = pipeline.knowledge, {}
    for entity in parse.entities:
        name, is_person = parse.words(entity.first, entity.last), entity.type == types.PERSON
        is_wanted = entity.type in types.ALL[:7] and name[0].isascii() and name[0].isupper()
        if is_wanted and (" " in name or not is_person) and name not in lexicon and chance.random() < 0.4:
            known = [one for one in knowledge.catalogue.named(name) if one.kind == entity.type]
            nouns = knowledge.catalogue.entity(known[0]).entity.types[:2] if known else [entity.type]
            gender = knowledge.given_name_gender(name.split()[0]) if is_person else None
            lexicon[name] = {"types": list(nouns), "gender": gender or ""}
    return lexicon


def with_lexicon(pipeline: Pipeline, lexicon: dict[str, Any] | None) -> Pipeline:
    """A new pipeline would forget all that this one has read of the caches."""
    if not lexicon:
        return pipeline
    own = copy(pipeline)
    vars(own).pop("parser", None)
    own.knowledge = copy(pipeline.knowledge)
    own.knowledge.lexicon = Lexicon(lexicon, pipeline.knowledge.nouns)
    return own
