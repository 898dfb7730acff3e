"""`kbcoref train`, top to bottom. It trains a head, and leaves the encoder as it is."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path
from typing import Any

import torch

from kbcoref.errors import InputError
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument
from kbcoref.ranker.encoder.joining import load_encoder
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.ranker.features import encoded
from kbcoref.ranker.network import Network
from kbcoref.ranker.vocabulary import Vocabulary
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.training import checking
from kbcoref.training.checking import HeldOut
from kbcoref.training.examples import ExampleMaker, ExampleSet, Forms, Labels
from kbcoref.training.module import Module
from kbcoref.training.preparing import held_out, training_pipeline
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.teaching import taught
from kbcoref.training.trainer import Schedule, Trainer

SHIPPED = "shipped"

_FROM_NOTHING = Schedule(epochs=10, head_rate=1.5e-3)
_ADAPTING = Schedule(epochs=10, head_rate=1e-3)
# Of the documents without full labels, in each epoch, if there are some with.
_OTHERS_SHARE = 0.5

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


def train(plan: Plan, reporter: Reporter) -> None:
    # The matrices are small, so more threads gain little; and one thread sums in one order on every machine.
    torch.set_num_threads(1)
    start, schedule = _start(plan)
    documents, dev = _documents(plan), _labelled(plan.dev)
    sets, held = _prepare(plan, start, documents, dev, reporter)
    head, checkpoint = Module(start, plan.seed), _checkpoint(plan, start, documents)
    trainer = Trainer(sets, schedule, head, None, plan.seed, checkpoint)

    def score(weights: Weights) -> float:
        return checking.score(weights, held).headline

    def report(moment: str, f1: float) -> None:
        reporter.say(f"{moment}: F1 {100 * f1:.1f} on {plan.dev}")

    if trainer.is_resumed:
        reporter.say(f"Carrying on after epoch {trainer.epochs_done}, from {checkpoint.parent}.")
    elif plan.start_from:
        report("Before training", score(start))
    while trainer.epochs_done < schedule.epochs:
        epoch = f"Epoch {trainer.epochs_done + 1} of {schedule.epochs}"
        for _ in reporter.track(trainer.epoch(), epoch, None):
            pass
        report(epoch, score(replace(start, arrays=head.arrays())))

    trained = (replace(start, arrays=head.arrays(), uses_priors=uses) for uses in (True, False))
    f1, weights = max(((score(one), one) for one in trained), key=itemgetter(0))
    report("With the priors" if weights.uses_priors else "Without the priors", f1)
    weights.calibration = checking.calibration(weights, held)
    weights.save(plan.output)
    for path in checkpoint.parent.glob("epoch-*.pt*"):
        path.unlink()
    with suppress(OSError):  # it holds other files
        checkpoint.parent.rmdir()
    reporter.say(f"Wrote {plan.output}. Use it with --engine {plan.engine} --weights {plan.output}")


def _start(plan: Plan) -> tuple[Weights, Schedule]:
    weights = load_weights(plan.engine, None if plan.start_from == SHIPPED else plan.start_from)
    schedule = _ADAPTING
    if plan.start_from is None:
        weights, schedule = (
            Weights(plan.engine, weights.sizes, Vocabulary(), {}, weights.encoder),
            _FROM_NOTHING,
        )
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
    plan: Plan, start: Weights, documents: Documents, dev: list[InputDocument], reporter: Reporter
) -> tuple[list[ExampleSet], list[HeldOut]]:
    pipeline = training_pipeline(plan.cache)
    maker = ExampleMaker(pipeline, start.vocabulary, plan.seed)
    encoder = _encoder(start, plan)
    teacher = load_weights("accurate", plan.teacher) if plan.teacher or plan.unlabelled else None
    if teacher:
        teachers_maker, teachers_encoder = (
            ExampleMaker(pipeline, teacher.vocabulary, plan.seed),
            _encoder(teacher, plan),
        )

    reporter.say(f"Preparing {len(documents):,} documents.")
    parses = [
        pipeline.parse(document) for document, _ in reporter.track(documents, "Parsing", len(documents))
    ]
    swapper = GenderSwapper(parses, pipeline.knowledge)
    full: list[Forms] = []
    others: list[Forms] = []
    for (document, labels), parse in reporter.track(
        zip(documents, parses, strict=True), "Making examples", len(parses)
    ):
        if (forms := maker.forms(document, parse, labels, swapper)) is None:
            continue
        if teacher and forms.untaught and (seen := teachers_maker.forms(document, parse, labels, swapper)):
            network = Network(teacher.arrays, teacher.sizes)
            forms = taught(forms, network, encoded(seen.example.features, teachers_encoder))
        (full if labels is Labels.FULL else others).append(forms.encoded(encoder))
    if not full and not others:
        raise InputError(
            f"{plan.corpora[0]}: there is no noun or pronoun to learn from. Name a larger corpus."
        )
    start.vocabulary.grows = False
    held = held_out(reporter.track(dev, "Preparing the dev set", len(dev)), maker)
    sets = [ExampleSet(full, 1), ExampleSet(others, _OTHERS_SHARE if full else 1)]
    return sets, [document.encoded(encoder) for document in held]


def _encoder(weights: Weights, plan: Plan) -> Encoder | None:
    if weights.encoder is None:
        return None
    encoder = load_encoder(weights.encoder, plan.encoder)
    # Each text is read with knowledge and without.
    encoder.remember()
    return encoder


def _checkpoint(plan: Plan, start: Weights, documents: Documents) -> Path:
    """Named after all that makes the run what it is, so that no other run takes it up."""
    digest = hashlib.sha256(
        repr([plan, start.vocabulary.size, start.encoder and start.encoder.digest()]).encode()
    )
    for array in start.arrays.values():
        digest.update(array.tobytes())
    for document, _ in documents:
        digest.update(repr([document.text, document.gold, document.question]).encode())
    folder = plan.output.with_name(plan.output.name + ".checkpoints")
    folder.mkdir(exist_ok=True)
    return folder / f"epoch-{digest.hexdigest()[:24]}.pt"
