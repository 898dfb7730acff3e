"""Parse and describe the documents that a ranker is trained and checked on."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from kbcoref.evaluation.assessment import Trial
from kbcoref.inputs import InputDocument
from kbcoref.options import make_options
from kbcoref.pipeline import Pipeline
from kbcoref.training.checking import HeldOut
from kbcoref.training.examples import ExampleMaker


def training_pipeline(cache: Path | None) -> Pipeline:
    """It runs the sieves alone, and keeps the parser's states for the ranker."""
    pipeline = Pipeline(make_options(engine="sieves", cache=cache))
    pipeline.parser.states = True
    return pipeline


def held_out(documents: Iterable[InputDocument], maker: ExampleMaker) -> list[HeldOut]:
    found = []
    for document in documents:
        parse = maker.pipeline.parse(document)
        if described := maker.described(parse):
            found.append(HeldOut(Trial(document, parse, singletons=False), *described))
    return found
