"""A run of some hours on a CPU. It carries on from weights that exist, and the accurate engine teaches."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from kbcoref.encoder.quantising import Arrays, unquantised
from kbcoref.ranker.engine import encoder_of
from kbcoref.ranker.weights import Weights, load_weights, shipped_path
from kbcoref.reader.weights import ReaderWeights, load_reader_weights
from kbcoref.training.teaching import Teacher
from kbcoref.training.trainer import DocumentSet, Schedule

from . import preparing
from .carrying import carried_over, on_bare_states
from .encoders import stored
from .labelling import Analyser, by_shipped_reader
from .learners import JointLearner
from .lessons import Lesson
from .run import Run, Tuned
from .sources import DEV_SOURCES
from .transformer import Transformer
from .varying import Renamer


class Share(NamedTuple):
    # Of a source's texts; and of those, in an epoch and in the closing one.
    drawn: float
    seen: float
    closing: float
    # Of the drawn texts, those that the large parser analyses. The reader analyses the rest.
    parsed: float = 1


SHARES = {
    "ontogum": Share(1, 0.5, 0.9),
    "gap": Share(1, 0.4, 0.6),
    "patterns": Share(0.7, 0.5, 0.6),
    "frames": Share(0.16, 0.45, 0.5),
    "roles": Share(0.05, 0.5, 0.5),
    "posts": Share(0.8, 0.5, 0.5),
    "tne": Share(1, 0.45, 0.3, parsed=0.23),
    "litbank": Share(1, 0.45, 0.3),
    "enron": Share(1, 0.4, 0.3),
    "contests": Share(1, 0.6, 0.6, parsed=0),
    "people": Share(0.09, 0.45, 0.3, parsed=0),
    "written": Share(1, 0.6, 0.8),
}
_HYBRID = Schedule(5, (9e-4, 2.8e-4), 800, closing_epochs=1)
_OF_DEV_SETS = 0.5
_DROPOUT = 0.15
_FROZEN_LAYERS = 2


class ShortRun(Run):
    def __init__(self, *settings: Any, start: Path, seed: int) -> None:
        super().__init__(*settings)
        self._seed = seed
        self._hybrid, self._accurate = (
            load_weights(name, start / f"{name}.npz") for name in ("hybrid", "accurate")
        )

    def ship(self) -> None:
        start = on_bare_states(carried_over(self._hybrid))
        assert start.encoder is not None
        arrays = unquantised(start.encoder.arrays)
        hybrid = self.kept("hybrid", lambda: self._tuned_hybrid(start, arrays))
        ReaderWeights(stored(hybrid.base, arrays, hybrid.encoder), hybrid.reader).ship()
        weights = replace(start, arrays=hybrid.ranker, encoder=load_reader_weights()[0].encoder)
        weights.save(shipped_path("hybrid"), encoder_apart=True)

    def analyser_for(self, part: preparing.Part) -> Analyser:
        if part.source in SHARES and part.place >= SHARES[part.source].parsed:
            return by_shipped_reader
        return super().analyser_for(part)

    @cached_property
    def lessons(self) -> dict[str, list[Lesson]]:
        return {source: self.lessons_from(source) for source in (*SHARES, *DEV_SOURCES)}

    def lessons_from(self, source: str) -> list[Lesson]:
        def make() -> list[Lesson]:
            share = SHARES[source].drawn if source in SHARES else _OF_DEV_SETS
            parts = preparing.read_parts({source: share}, self._data, self._seed)
            larger = self._accurate
            teacher = Teacher(larger, encoder_of(larger), views_all=True) if source in SHARES else None
            return preparing.make_lessons(parts, self.analyses(parts), teacher)[source]

        return self.kept(f"lessons-{source}", make)

    def _tuned_hybrid(self, start: Weights, arrays: Arrays) -> Tuned:
        assert start.encoder is not None
        taught = self.lessons["ontogum"][0].taught_states
        assert taught is not None
        learner = JointLearner(
            Transformer(start.encoder.base, arrays, frozen=_FROZEN_LAYERS, device=self._device),
            start,
            Renamer(self.lessons["written"]),
            self._device,
            reader=load_reader_weights()[0].arrays if self._hybrid.shares_reader else {},
            dropout=_DROPOUT,
            taught_width=taught.shape[1],
        )
        sets = [DocumentSet(self.lessons[name], one.seen, one.closing) for name, one in SHARES.items()]
        return self.tuned("hybrid", learner, sets, _HYBRID)
