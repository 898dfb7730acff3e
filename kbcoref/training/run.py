"""A training run, top to bottom."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from kbcoref.errors import InputError
from kbcoref.evaluation.assessment import Trial
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument
from kbcoref.options import make_options
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.training import checking
from kbcoref.training.checking import HeldOut
from kbcoref.training.checkpoints import Checkpoints
from kbcoref.training.descent import RECIPES, Descent, Recipe
from kbcoref.training.examples import Labels, Lesson, LessonMaker
from kbcoref.training.swapping import GenderSwapper


@dataclass(frozen=True)
class Plan:
    corpora: Sequence[Path]
    dev: Path
    output: Path
    engine: str = "hybrid"
    partial: Sequence[Path] = ()
    unlabelled: Sequence[Path] = ()
    teacher: Path | None = None
    cache: Path | None = None
    encoder: str | None = None
    epochs: int | None = None
    seed: int = 0


@dataclass(frozen=True)
class Reporter:
    say: Callable[[str], None]
    # Takes items, a description and their number, and gives the items back.
    track: Callable[[Iterable[Any], str, int | None], Iterable[Any]]


def train(plan: Plan, reporter: Reporter) -> None:
    # The matrices are small, so more threads gain little; and one thread sums in one order on every machine.
    torch.set_num_threads(1)
    recipe = RECIPES[plan.engine]
    recipe = replace(recipe, epochs=plan.epochs or recipe.epochs)
    documents, dev = read_documents(plan), _labelled(plan.dev)
    checkpoints = Checkpoints(plan.output, plan.encoder)
    vocabulary = Vocabulary()
    lessons, held_out = prepare(plan, documents, dev, vocabulary, checkpoints, reporter)

    descent = Descent(lessons, recipe, vocabulary.size, plan.seed)
    saved = checkpoints.epoch_file([plan, recipe, vocabulary.size, *(d.text for d, _ in documents)])
    if saved.exists():
        descent.restore(saved)
        reporter.say(f"Carrying on after epoch {descent.epochs_done}, from {checkpoints.folder}.")
    while descent.epochs_done < recipe.epochs:
        epoch = f"Epoch {descent.epochs_done + 1} of {recipe.epochs}"
        for _ in reporter.track(descent.epoch(), epoch, None):
            pass
        descent.save(saved)
        scores = checking.score(_weights(plan, recipe, vocabulary, descent), held_out)
        reporter.say(f"{epoch}: F1 {100 * scores.headline:.1f} on {plan.dev}")

    weights = _weights(plan, recipe, vocabulary, descent)
    weights.calibration = checking.calibration(weights, held_out)
    weights.save(plan.output)
    checkpoints.remove()
    reporter.say(f"Wrote {plan.output}. Use it with --engine {plan.engine} --weights {plan.output}")


def read_documents(plan: Plan) -> list[tuple[InputDocument, Labels]]:
    full = [document for path in plan.corpora for document in _labelled(path)]
    return [
        *((document, Labels.PARTIAL if document.question else Labels.FULL) for document in full),
        *((document, Labels.PARTIAL) for path in plan.partial for document in _labelled(path)),
        *(
            (document, Labels.NONE)
            for path in plan.unlabelled
            for document in read_corpus(path, labels=False)
        ),
    ]


def prepare(
    plan: Plan,
    documents: list[tuple[InputDocument, Labels]],
    dev: list[InputDocument],
    vocabulary: Vocabulary,
    checkpoints: Checkpoints,
    reporter: Reporter,
) -> tuple[list[Lesson], list[HeldOut]]:
    teacher = load_weights("accurate", plan.teacher) if plan.teacher or plan.unlabelled else None
    pipeline = Pipeline(make_options(engine="sieves", cache=plan.cache))
    pipeline.parser.states = True
    reporter.say(f"Preparing {len(documents):,} documents.")
    parses = [pipeline.parse(d) for d, _ in reporter.track(documents, "Parsing", len(documents))]
    swapper = GenderSwapper(parses, pipeline.knowledge)
    maker = LessonMaker(pipeline, plan.engine, vocabulary, checkpoints.encode, teacher, swapper, plan.seed)
    parsed = reporter.track(zip(documents, parses, strict=True), "Making examples", len(documents))
    lessons = [lesson for (d, labels), parse in parsed if (lesson := maker.lesson(d, parse, labels))]
    if not lessons:
        raise InputError(
            f"{plan.corpora[0]}: there is no noun or pronoun to learn from. Name a larger corpus."
        )
    vocabulary.grows = False
    held_out = []
    for document in reporter.track(dev, "Preparing the dev set", len(dev)):
        parse = pipeline.parse(document)
        if described := maker.described(parse):
            held_out.append(HeldOut(Trial(document, parse, singletons=False), *described))
    return lessons, held_out


def _labelled(path: Path) -> list[InputDocument]:
    documents = list(read_corpus(path))
    if not any(document.gold or (document.question and document.question.answers) for document in documents):
        raise InputError(
            f"{path}: it has no labelled chains. Name a corpus, or give plain text as --unlabelled."
        )
    return documents


def _weights(plan: Plan, recipe: Recipe, vocabulary: Vocabulary, descent: Descent) -> Weights:
    return Weights(plan.engine, recipe.sizes, vocabulary, descent.arrays())
