"""Train the shipped weights of both engines.

Every step keeps its result in the work folder, so a stopped run carries on. Start the command twice
to use two cores.
"""

from __future__ import annotations

import argparse
import pickle
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
import training_corpora as corpora
import written_examples
from filelock import FileLock, Timeout

from kbcoref.formats import read_corpus
from kbcoref.ranker.encoder.bases import E5_SMALL, ROBERTA, Base
from kbcoref.ranker.encoder.joining import load_encoder
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.ranker.network import Network
from kbcoref.ranker.weights import Weights, load_weights, shipped_path
from kbcoref.training.checking import calibration
from kbcoref.training.encoders import Tuning
from kbcoref.training.examples import ExampleMaker, ExampleSet, Forms, Labels
from kbcoref.training.module import Module
from kbcoref.training.preparing import held_out, training_pipeline
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.teaching import taught
from kbcoref.training.trainer import Schedule, Trainer

ROOT = Path(__file__).parent.parent
# Both heads start from the accurate engine's of release 0.1.0.
RELEASED = ROOT / "tests/released/weights/accurate.npz"


class Corpus(NamedTuple):
    labels: Labels
    convention: int = 0


CORPORA = {
    "ontogum": Corpus(Labels.FULL),
    "gap": Corpus(Labels.PARTIAL),
    "tne": Corpus(Labels.PARTIAL, 1),
    "litbank": Corpus(Labels.PARTIAL, 2),
    "gum-full": Corpus(Labels.PARTIAL, 3),
    "craft": Corpus(Labels.PARTIAL, 4),
    "gicoref": Corpus(Labels.PARTIAL, 5),
    "enron": Corpus(Labels.PARTIAL, 6),
    "ecb-plus": Corpus(Labels.PARTIAL, 7),
    "winogrande": Corpus(Labels.PARTIAL),
    "written": Corpus(Labels.FULL),
    "wikipedia-2021": Corpus(Labels.NONE),
    "wikipedia-2018": Corpus(Labels.NONE),
    "state-of-the-union": Corpus(Labels.NONE),
    "more-tne": Corpus(Labels.PARTIAL, 1),
}
EXCERPTS = {"wikipedia-2021": 1100, "wikipedia-2018": 900, "state-of-the-union": 150}
TNE_DOCUMENTS = 1200
FILLINGS = 8
# The share of each corpus that one epoch sees.
GOLD = dict.fromkeys(list(CORPORA)[:10], 1 / 3) | {"ontogum": 1, "gap": 0.5, "litbank": 0.25}
TEACHER = GOLD | {"tne": 0.25, "litbank": 0.15, "craft": 0.25}
HEADS = GOLD | {"ontogum": 1.5, "tne": 0.2, "written": 0.5}
# The second round leans to the scheme that the engines resolve in.
TEACHER_AGAIN = dict.fromkeys(GOLD, 0.12) | {"ontogum": 1, "gap": 0.4, "winogrande": 0.25, "written": 0.25}
TAUGHT = dict.fromkeys(CORPORA, 0.5) | {"ontogum": 1, "written": 0.3}
SCHEDULES = {
    "teacher": Schedule(epochs=2, head_rate=3e-4, encoder_rate=4e-4),
    "teacher-again": Schedule(epochs=4, head_rate=2e-4, encoder_rate=3e-4),
    "pupil": Schedule(epochs=3, head_rate=5e-4, encoder_rate=1.2e-4),
    "student": Schedule(epochs=2, head_rate=4e-4, encoder_rate=1.5e-4),
    "student-again": Schedule(epochs=2, head_rate=3e-4, encoder_rate=1.2e-4),
    "head": Schedule(epochs=2, head_rate=1e-4),
}


class Run:
    def __init__(self, data: Path, work: Path, heads_only: bool) -> None:
        self._data, self._work, self._heads_only = data, work, heads_only
        work.mkdir(parents=True, exist_ok=True)

    def once(self, name: str, make: Callable[[], Any], *, wait: bool = True) -> Path:
        """Unless it is to wait, it leaves what another process is making."""
        path = self._work / f"{name}.pickle"
        try:
            with FileLock(f"{path}.lock", timeout=-1 if wait else 0):
                if not path.exists():
                    _say(f"Making {name}.")
                    unfinished = path.with_suffix(".part")
                    unfinished.write_bytes(pickle.dumps(make()))
                    unfinished.replace(path)
        except Timeout:
            pass
        return path

    def get(self, name: str, make: Callable[[], Any]) -> Any:
        return pickle.loads(self.once(name, make).read_bytes())

    def each(self, step: str, make: Callable[[str], Any], names: Iterable[str]) -> dict[str, Any]:
        for name in names:
            self.once(f"{step}-{name}", partial(make, name), wait=False)
        return {name: self.get(f"{step}-{name}", partial(make, name)) for name in names}

    @cached_property
    def released(self) -> Weights:
        return load_weights("accurate", RELEASED)

    @cached_property
    def maker(self) -> ExampleMaker:
        cache, dump = self._work / "slice.db", self._data / "knowledge/wikidata-slice/slice.nt.gz"
        command = [
            sys.executable,
            "-m",
            "kbcoref",
            "cache",
            "build",
            "--dump",
            str(dump),
            "--cache",
            str(cache),
        ]
        self.once("cache", lambda: subprocess.check_call(command))
        return ExampleMaker(training_pipeline(cache), self.released.vocabulary, seed=0)

    def examples(self, name: str) -> list[Forms]:
        (labels, convention), pipeline = CORPORA[name], self.maker.pipeline
        if name == "written":
            documents = list(written_examples.documents(FILLINGS))
        else:
            documents = list(read_corpus(self._file(name), labels=labels is not Labels.NONE))
        parses = [pipeline.parse(document) for document in documents]
        swapper = GenderSwapper(parses, pipeline.knowledge)
        made = (
            self.maker.forms(*pair, labels, swapper, convention)
            for pair in zip(documents, parses, strict=True)
        )
        return [forms for forms in made if forms]

    def _file(self, name: str) -> Path:
        folder, path = self._data / "corpora", self._work / f"{name}.jsonl"
        if name == "gap":
            return folder / "gap/gap-development.tsv"
        if name == "ontogum":
            return folder / "ontogum/train.jsonl"
        if name in EXCERPTS:
            texts = corpora.read_lines(folder / f"text/{name}.jsonl.gz")
            return corpora.write_lines(path, corpora.excerpts(texts, EXCERPTS[name]))
        rows: Any = corpora.read_lines(next((folder / name.removeprefix("more-")).glob("train.jsonl*")))
        if name == "winogrande":
            lines = corpora.as_gap(rows, self.maker.pipeline.knowledge.given_name_gender, 2500)
            return corpora.write_lines(path.with_suffix(".tsv"), lines)
        if name == "more-tne":
            used = {row["doc_key"] for row in corpora.sample(corpora.passages(rows), TNE_DOCUMENTS)}
            rows = [row for row in rows if row["doc_key"] not in used and corpora.describes_a_name(row)]
        parts = corpora.passages(corpora.with_chains(rows) if name == "ecb-plus" else rows)
        count = {"tne": TNE_DOCUMENTS, "craft": 50, "gum-full": 40}.get(name, sys.maxsize)
        return corpora.write_lines(path, corpora.sample(parts, count))

    def encoded(self, name: str) -> list[Forms]:
        """As the teacher sees them."""
        return [
            forms.encoded(self.teachers_encoder)
            for forms in self.get(f"examples-{name}", partial(self.examples, name))
        ]

    def first_taught(self, name: str) -> list[Forms]:
        teacher = self.get("teacher", self.tune_teacher)
        encoder = _encoder(teacher)
        documents = self.get(f"examples-{name}", partial(self.examples, name))
        return _taught((forms.encoded(encoder) for forms in documents), teacher)

    def taught(self, name: str) -> list[Forms]:
        teacher = self.get("accurate", partial(self.head, "accurate"))
        return _taught(self.get(f"encoded-{name}", partial(self.encoded, name)), teacher)

    def sets(self, step: Callable[[str], list[Forms]], shares: Mapping[str, float]) -> list[ExampleSet]:
        made = self.each(step.__name__, step, shares)
        return [ExampleSet(made[name], share) for name, share in shares.items()]

    def tuned(self, name: str, start: Weights, base: Base, sets: list[ExampleSet]) -> Weights:
        """Stage one: the encoder and the head together."""
        sample = [
            f.example.features.words.texts[:200] for one in sets for f in corpora.sample(one.documents, 12)
        ]
        tuning, head = Tuning(base, start.encoder, None, sample, seed=0), Module(start, seed=0)
        _train(name, Trainer(sets, SCHEDULES[name], head, tuning.transformer, 0, self._work / f"{name}.pt"))
        return replace(start, arrays=head.arrays(), encoder=tuning.stored())

    def tune_teacher(self) -> Weights:
        return self.tuned("teacher", self.released, ROBERTA, self.sets(self.examples, TEACHER))

    def tune_teacher_again(self) -> Weights:
        start = self.get("teacher", self.tune_teacher)
        return self.tuned("teacher-again", start, ROBERTA, self.sets(self.examples, TEACHER_AGAIN))

    def tune_pupil(self) -> Weights:
        """The small encoder learns from the labels while it waits for its teacher."""
        return self.tuned("pupil", self.released, E5_SMALL, self.sets(self.examples, GOLD))

    def tune_student(self) -> Weights:
        start = self.get("pupil", self.tune_pupil)
        return self.tuned("student", start, E5_SMALL, self.sets(self.first_taught, TAUGHT))

    def tune_student_again(self) -> Weights:
        start = self.get("student", self.tune_student)
        return self.tuned("student-again", start, E5_SMALL, self.sets(self.taught, TAUGHT))

    @cached_property
    def student(self) -> Weights:
        if self._heads_only:
            return load_weights("hybrid")
        return self.get("student-again", self.tune_student_again)

    @cached_property
    def teacher(self) -> Weights:
        if self._heads_only:
            return load_weights("accurate")
        return self.get("teacher-again", self.tune_teacher_again)

    @cached_property
    def teachers_encoder(self) -> Encoder:
        return _encoder(self.teacher)

    def head(self, engine: str) -> Weights:
        """Stage two: the head alone, on the states of the encoder in bytes, as users run it."""
        if engine == "accurate":
            start, encoder, sets = self.teacher, self.teachers_encoder, self.sets(self.encoded, HEADS)
        else:
            start, encoder = self.student, _encoder(self.student)
            sets = [
                ExampleSet([f.encoded(encoder) for f in one], share)
                for one, share in self.sets(self.taught, HEADS)
            ]
        head = Module(start, seed=0)
        _train(engine, Trainer(sets, SCHEDULES["head"], head, None, 0, self._work / f"{engine}.pt"))
        weights = replace(start, engine=engine, arrays=head.arrays(), guided=False)
        dev = held_out(read_corpus(self._data / "corpora/ontogum/dev.jsonl"), self.maker)
        return replace(weights, calibration=calibration(weights, [one.encoded(encoder) for one in dev]))


def _encoder(weights: Weights) -> Encoder:
    assert weights.encoder is not None
    encoder = load_encoder(weights.encoder)
    encoder.remember()
    return encoder


def _taught(documents: Iterable[Forms], teacher: Weights) -> list[Forms]:
    network = Network(teacher.arrays, teacher.sizes)
    return [taught(forms, network, forms.example.features) for forms in documents]


def _train(name: str, trainer: Trainer) -> None:
    while trainer.epochs_done < trainer.schedule.epochs:
        for number, done in enumerate(trainer.epoch()):
            if number % 50 == 0:
                _say(f"{name}: {done:.1%}")


def _say(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/ and knowledge/")
    parser.add_argument("--work", type=Path, default=ROOT / "build/training")
    parser.add_argument("--heads-only", action="store_true", help="keep the shipped encoders")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    run = Run(arguments.data, arguments.work, arguments.heads_only)
    names = HEADS if arguments.heads_only else CORPORA
    steps: list[tuple[str, Callable[[], Any]]] = [
        (f"examples-{name}", partial(run.examples, name)) for name in names
    ]
    if not arguments.heads_only:
        steps += [
            ("teacher", run.tune_teacher),
            ("pupil", run.tune_pupil),
            ("teacher-again", run.tune_teacher_again),
            ("student", run.tune_student),
        ]
    steps += [(f"encoded-{name}", partial(run.encoded, name)) for name in names]
    heads = [(engine, partial(run.head, engine)) for engine in ("accurate", "hybrid")]
    for name, make in steps + heads:
        run.once(name, make, wait=False)
    for engine, weights in [(engine, run.get(engine, make)) for engine, make in heads]:
        run.once(f"shipped-{engine}", partial(weights.save, shipped_path(engine), encoder_apart=True))


if __name__ == "__main__":
    main()
