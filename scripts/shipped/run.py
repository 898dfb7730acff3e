"""The steps, top to bottom: label, make lessons, tune a large teacher, and distil it into both engines."""

from __future__ import annotations

import math
import pickle
import random
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import torch

from kbcoref.drafts import drafted
from kbcoref.encoder.base_files import read_base
from kbcoref.encoder.bases import E5_SMALL, ROBERTA, ROBERTA_LARGE, Base
from kbcoref.encoder.joining import joined
from kbcoref.encoder.passage import Passage
from kbcoref.encoder.quantising import Arrays
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.network import Sizes
from kbcoref.ranker.weights import Weights, shipped_path
from kbcoref.reader.weights import ReaderWeights, load_reader_weights
from kbcoref.training.teaching import taught
from kbcoref.training.trainer import DocumentSet, Learner, Schedule, Trainer, grouped, made_in_order

from . import preparing
from .encoders import dampings, new_output, stored
from .graphs import ship_graph
from .labelling import Analyser, Store, by_large_parser
from .learners import JointLearner
from .lessons import Lesson
from .slimming import slimmed
from .sources import DEV_SOURCES, SOURCES
from .transformer import Transformer
from .varying import Renamer


class Stage(NamedTuple):
    base: Base
    schedule: Schedule
    encoder_dropout: float
    ranker_dropout: float
    rank: int | None = None


# The rates are the new layers' and the encoder's.
STAGES = {
    "teacher": Stage(ROBERTA_LARGE, Schedule(8, (6e-4, 2e-5), 3500, closing_epochs=2), 0.1, 0.2),
    "hybrid": Stage(E5_SMALL, Schedule(20, (1.5e-3, 4e-4), 14_000, closing_epochs=3), 0.04, 0.1),
    "accurate": Stage(ROBERTA, Schedule(6, (1.2e-3, 5e-4), 12_000, closing_epochs=1), 0.04, 0.1, rank=32),
}
# What slimming leaves of each layer of the reader.
_HEADS, _UNITS = 8, 896
_WORDS_TAUGHT_AT_ONCE = 24_000
_SECONDS_BETWEEN_SAVES = 300


class Tuned(NamedTuple):
    """In full precision. Of the encoder, only what training changed."""

    base: Base
    encoder: Arrays
    ranker: dict[str, Any]
    reader: dict[str, Any]


class Run:
    def __init__(self, data: Path, work: Path, parser: str, device: str, scale: float = 1) -> None:
        self._data, self._work, self._parser, self._device, self._scale = data, work, parser, device, scale
        self._workers = 0 if device == "cpu" else preparing.CORES // 2
        work.mkdir(parents=True, exist_ok=True)
        torch.backends.cuda.matmul.allow_tf32 = True
        # It would plan anew for each shape of batch.
        torch.backends.cuda.enable_cudnn_sdp(False)

    def ship(self) -> None:
        hybrid, accurate = (self.kept(name, partial(self.distil, name)) for name in ("hybrid", "accurate"))
        ReaderWeights(stored(hybrid.base, self.start("hybrid")[1], hybrid.encoder), hybrid.reader).ship()
        changes = stored(accurate.base, self.start("accurate")[1], accurate.encoder)
        for engine, tuned, encoder in (
            ("hybrid", hybrid, load_reader_weights()[0].encoder),
            ("accurate", accurate, changes),
        ):
            ship_graph(encoder.base, joined(encoder))
            Weights(engine, Sizes(), new_inputs(), tuned.ranker, encoder).save(
                shipped_path(engine), encoder_apart=True
            )

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        path = self._work / f"{name}.pickle"
        if path.exists():
            return pickle.loads(path.read_bytes())
        say(f"Making {name}.")
        return self._keep(name, make())

    def _keep(self, name: str, made: Any) -> Any:
        with drafted(self._work / f"{name}.pickle") as draft, draft.open("wb") as file:
            pickle.dump(made, file, protocol=5)
        return made

    def analyser_for(self, part: preparing.Part) -> Analyser:
        return partial(by_large_parser, self._parser, self._device)

    def analyses(self, parts: list[preparing.Part]) -> Store:
        store, saved_at = self.kept("analyses", dict), time.monotonic()
        for number, new in enumerate(preparing.new_analyses(parts, store, self.analyser_for), 1):
            store |= new
            if number % 25 == 0:
                say(f"Labelled {number} of {len(parts)} parts.")
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                store, saved_at = self._keep("analyses", store), time.monotonic()
        return self._keep("analyses", store)

    @cached_property
    def lessons(self) -> dict[str, list[Lesson]]:
        parts = preparing.read_parts(dict.fromkeys([*SOURCES, *DEV_SOURCES], 1), self._data)
        lessons = preparing.make_lessons(parts, self.analyses(parts))
        say(
            "Words: "
            + ", ".join(f"{name} {sum(one.words for one in own):,}" for name, own in lessons.items())
        )
        return lessons

    @cached_property
    def sample(self) -> list[Passage]:
        chance = random.Random(0)
        drawn = [
            one
            for name in ("ontogum", "tne", "gap", "written")
            for one in chance.sample(self.lessons[name], min(20, len(self.lessons[name])))
        ]
        return [Passage(one.passage.words[:200], one.passage.cues[:200]) for one in drawn]

    def start(self, name: str) -> tuple[Base, Arrays]:
        base = STAGES[name].base
        if base is E5_SMALL:
            return self.kept("slimmed", lambda: slimmed(base, read_base(base), _HEADS, _UNITS, self.sample))
        arrays = read_base(base)
        output = self.kept(f"{name}-output", lambda: new_output(base, arrays, self.sample, self._device))
        return base, arrays | output

    def learner(self, name: str, tuned: Tuned | None = None) -> JointLearner:
        stage, (base, arrays) = STAGES[name], self.start(name)
        arrays = {**arrays, **tuned.encoder} if tuned else arrays
        transformer = Transformer(
            base, arrays, rank=stage.rank, dropout=stage.encoder_dropout, device=self._device
        )
        start = Weights(name, Sizes(), new_inputs(), tuned.ranker if tuned else {}, None)
        renamer = Renamer(self.lessons["written"])
        reader: Arrays | None = {} if name == "hybrid" else None
        return JointLearner(
            transformer, start, renamer, self._device, reader=reader, dropout=stage.ranker_dropout
        )

    def tune(self, name: str) -> Tuned:
        sets = [
            DocumentSet(self.lessons[source], *(plan.teacher if name == "teacher" else plan.student))
            for source, plan in SOURCES.items()
        ]
        return self.tuned(name, self.learner(name), sets, STAGES[name].schedule)

    def trainer(self, name: str, learner: Learner, sets: list[DocumentSet], schedule: Schedule) -> Trainer:
        schedule = replace(
            schedule,
            epochs=math.ceil(schedule.epochs * self._scale),
            workers=self._workers,
            seconds_between_saves=_SECONDS_BETWEEN_SAVES,
        )
        return Trainer(sets, schedule, learner, name, self._work / f"{name}.pt")

    def tuned(self, name: str, learner: JointLearner, sets: list[DocumentSet], schedule: Schedule) -> Tuned:
        dev = {source: learner.batch(self.lessons[source], None) for source in DEV_SOURCES}
        # One pass makes every parameter.
        learner.losses(learner.batch(self.lessons["ontogum"][:1], None))
        trainer = self.trainer(name, learner, sets, schedule)
        while trainer.epochs_done < trainer.schedule.epochs:
            for done in trainer.epoch():
                if trainer.steps_done % 200 == 0:
                    say(f"{name}, step {trainer.steps_done}, {done:.0%}: {_listed(trainer.take_losses(), 4)}")
            scores = (f"{source} {_listed(learner.dev_scores(batch), 3)}" for source, batch in dev.items())
            say(f"{name}, epoch {trainer.epochs_done}: {'; '.join(scores)}")
        encoder = learner.transformer.arrays()
        encoder |= {} if name == "teacher" else dampings(learner.transformer, self.sample)
        reader = learner.reader.arrays() if learner.reader else {}
        return Tuned(learner.transformer.base, encoder, learner.ranker.module.arrays(), reader)

    def distil(self, name: str) -> Tuned:
        if self.lessons["ontogum"][0].taught_states is None:
            self.teach(self.learner("teacher", self.kept("teacher", lambda: self.tune("teacher"))))
        return self.tune(name)

    def teach(self, teacher: JointLearner) -> None:
        """Every lesson gains the teacher's states, and its choices wherever the labels leave one open."""
        lessons = [
            one for source, plan in SOURCES.items() if any(plan.student) for one in self.lessons[source]
        ]
        groups = list(grouped(lessons, _WORDS_TAUGHT_AT_ONCE))
        batches = made_in_order(teacher.asking_batch, groups, self._workers)
        for group, batch in zip(groups, batches, strict=True):
            for lesson, (states, opinion) in zip(group, teacher.opinions(batch, group), strict=True):
                lesson.forms.taught_states = states
                lesson.forms = taught(lesson.forms, opinion) if lesson.forms.untaught else lesson.forms
        say("Taught.")


def say(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, flush=True)


def _listed(figures: dict[str, float], digits: int) -> str:
    return ", ".join(f"{name} {figure:.{digits}f}" for name, figure in figures.items())
