"""`kbcoref train`, top to bottom. It trains a network, and leaves the encoder as it is."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from kbcoref.encoder.running import Encoder
from kbcoref.errors import InputError, UsageError
from kbcoref.evaluation.assessment import Trial
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument
from kbcoref.options import make_options
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.engine import Ranker, encoder_of
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.network import Sizes
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.training import checking
from kbcoref.training.batches import Example, joined
from kbcoref.training.checking import HeldOut
from kbcoref.training.examples import Encoded, ExampleMaker, Labels, encode
from kbcoref.training.losses import Losses, RankerModule
from kbcoref.training.module import Module
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.teaching import Teacher
from kbcoref.training.trainer import DocumentSet, Schedule, Trainer

SHIPPED = "shipped"

_FROM_NOTHING = Schedule(epochs=10, rates=(1.5e-3,))
_ADAPTING = Schedule(epochs=10, rates=(5e-4,))
# Of the documents without full labels, in each epoch, if there are some with.
_OTHERS_SHARE = 0.5
# The dev set is resolved after every epoch, and an encoder need read it only once.
_DEV_WINDOWS = 256

Documents = list[tuple[InputDocument, Labels]]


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
    start_from: str | None = None


@dataclass(frozen=True)
class Reporter:
    say: Callable[[str], None]
    # Takes items, a description and their number, and gives the items back.
    track: Callable[[Iterable[Any], str, int | None], Iterable[Any]]


class NetworkLearner:
    """Learns from states that the encoder gave beforehand."""

    def __init__(self, start: Weights, sets: Sequence[DocumentSet], seed: int) -> None:
        self.module = Module(start.arrays, seed)
        self._ranker = RankerModule(start, self.module)
        # One pass makes every parameter. Those for boundaries are made only if an example teaches them.
        examples = (document.genders[0].example for one in sets for document in one.documents)
        self.losses(max(examples, key=lambda example: (bool(example.targets.boundaries), -example.words)))

    def batch(self, documents: Sequence[Encoded], chance: random.Random) -> Example:
        return joined([document.draw(chance) for document in documents])

    def losses(self, batch: Example) -> Losses:
        return self._ranker.losses(self._ranker.choices(batch.features), batch.targets)

    def parameters(self) -> list[list[Tensor]]:
        return [list(self.module.parameters.values())]


def train(plan: Plan, reporter: Reporter) -> None:
    # The matrices are small, so more threads gain little; and one thread sums in one order on every machine.
    torch.set_num_threads(1)
    start, schedule = _start(plan)
    documents, dev = _documents(plan), _labelled(plan.dev)
    _check_options_can_act(plan, documents)
    sieves, encoder = (
        Pipeline(make_options(engine="sieves", cache=plan.cache)),
        encoder_of(start, plan.encoder),
    )
    sets = _prepare(plan, start, encoder, sieves, documents, reporter)
    sieves.parser.states = start.shares_reader
    held = [
        HeldOut(Trial(one, sieves.parse(one), singletons=False))
        for one in reporter.track(dev, "Parsing the dev set", len(dev))
    ]
    learner, checkpoint = NetworkLearner(start, sets, plan.seed), _checkpoint(plan, start, documents)
    trainer = Trainer(sets, schedule, learner, str(plan.seed), checkpoint)
    if encoder and not start.shares_reader:
        encoder.remember(_DEV_WINDOWS)

    def pipeline_with(weights: Weights) -> Pipeline:
        pipeline = Pipeline(make_options(engine=plan.engine, cache=plan.cache))
        pipeline.ranker = Ranker(weights, encoder)
        return pipeline

    def score(weights: Weights) -> float:
        return checking.score(pipeline_with(weights), held).headline

    def report(moment: str, f1: float, losses: str = "") -> None:
        reporter.say(f"{moment}: {losses}F1 {100 * f1:.1f} on {plan.dev}")

    if trainer.is_resumed:
        reporter.say(f"Carrying on after epoch {trainer.epochs_done}, from {checkpoint.parent}.")
    elif plan.start_from:
        report("Before training", score(start))
    while trainer.epochs_done < schedule.epochs:
        epoch = f"Epoch {trainer.epochs_done + 1} of {schedule.epochs}"
        for _ in reporter.track(trainer.epoch(), epoch, None):
            pass
        loss = sum(trainer.take_losses().values())
        report(epoch, score(replace(start, arrays=learner.module.arrays())), f"loss {loss:.4f} a word, ")

    weights = replace(start, arrays=learner.module.arrays())
    weights.priors = checking.fitted_priors(pipeline_with(weights), held)
    report("Calibrated", score(weights))
    weights.calibration = checking.calibrate(pipeline_with(weights), held)
    weights.save(plan.output)
    for path in checkpoint.parent.glob("epoch-*.pt*"):
        path.unlink()
    with suppress(OSError):  # it holds other files
        checkpoint.parent.rmdir()
    reporter.say(f"Wrote {plan.output}. Use it with --engine {plan.engine} --weights {plan.output}")


def _check_options_can_act(plan: Plan, documents: Documents) -> None:
    if plan.teacher and all(labels is Labels.FULL for _, labels in documents):
        raise UsageError("--teacher has nothing to label. Add --unlabelled or --partial, or leave it out.")
    if plan.encoder and not (plan.engine == "accurate" or plan.teacher or plan.unlabelled):
        raise UsageError("Only the engine 'accurate' uses --encoder. Choose it, or leave out the encoder.")


def _start(plan: Plan) -> tuple[Weights, Schedule]:
    weights = load_weights(plan.engine, None if plan.start_from == SHIPPED else plan.start_from)
    schedule = _ADAPTING
    if plan.start_from is None:
        weights = Weights(plan.engine, Sizes(), new_inputs(), {}, weights.encoder)
        schedule = _FROM_NOTHING
    return weights, replace(schedule, epochs=plan.epochs or schedule.epochs)


def _documents(plan: Plan) -> Documents:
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


def _labelled(path: Path) -> list[InputDocument]:
    documents = list(read_corpus(path))
    if not any(document.gold or (document.question and document.question.answers) for document in documents):
        raise InputError(
            f"{path}: it has no labelled chains. Name a corpus, or give plain text as --unlabelled."
        )
    return documents


def _prepare(
    plan: Plan,
    start: Weights,
    encoder: Encoder | None,
    sieves: Pipeline,
    documents: Documents,
    reporter: Reporter,
) -> list[DocumentSet]:
    teacher = None
    if plan.teacher or plan.unlabelled:
        larger = load_weights("accurate", plan.teacher)
        teacher = Teacher(larger, encoder_of(larger, plan.encoder))
    maker = ExampleMaker(sieves, start.inputs, plan.seed, teacher)

    reporter.say(f"Preparing {len(documents):,} documents.")
    parses = [sieves.parse(document) for document, _ in reporter.track(documents, "Parsing", len(documents))]
    swapper = GenderSwapper(parses, sieves.knowledge)
    full: list[Encoded] = []
    others: list[Encoded] = []
    for (document, labels), parse in reporter.track(
        zip(documents, parses, strict=True), "Making examples", len(parses)
    ):
        if forms := maker.forms(document, parse, labels, swapper):
            (full if labels is Labels.FULL else others).append(encode(forms, encoder))
    if not full and not others:
        raise InputError(
            f"{plan.corpora[0]}: there is no noun or pronoun to learn from. Name a larger corpus."
        )
    return [DocumentSet(full, 1), DocumentSet(others, _OTHERS_SHARE if full else 1)]


def _checkpoint(plan: Plan, start: Weights, documents: Documents) -> Path:
    """Named after all that makes the run what it is, so that no other run takes it up."""
    digest = hashlib.sha256(
        repr([plan, start.inputs.vocabulary.size, start.encoder and start.encoder.digest()]).encode()
    )
    for array in start.arrays.values():
        digest.update(array.tobytes())
    for document, _ in documents:
        digest.update(repr([document.text, document.gold, document.question]).encode())
    folder = plan.output.with_name(plan.output.name + ".checkpoints")
    folder.mkdir(exist_ok=True)
    return folder / f"epoch-{digest.hexdigest()[:24]}.pt"
