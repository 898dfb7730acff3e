"""A run of some hours on a CPU. It carries on from weights that exist, and the accurate engine teaches."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from kbcoref.encoder.quantising import Arrays, unquantised
from kbcoref.ranker.features import with_states
from kbcoref.ranker.weights import Weights, load_weights, shipped_path
from kbcoref.reader.weights import ReaderWeights, load_reader_weights
from kbcoref.training.examples import Encoded, Forms
from kbcoref.training.run import NetworkLearner
from kbcoref.training.teaching import Teacher
from kbcoref.training.trainer import DocumentSet, Schedule

from . import preparing
from .carrying import carried_over, on_bare_states
from .encoders import stored
from .learners import JointLearner
from .lessons import Lesson
from .run import Run, Tuned, say
from .sources import DEV_SOURCES
from .transformer import Transformer
from .varying import Renamer

# The share of each source that is drawn, and how much of that an epoch sees.
SHARES = {
    "ontogum": (1, 1),
    "gap": (1, 0.7),
    "written": (1, 1),
    "patterns": (0.7, 0.7),
    "frames": (0.16, 1),
    "roles": (0.05, 0.7),
    "tne": (0.25, 0.8),
    "posts": (0.8, 1.2),
}
_HYBRID = Schedule(4, (1.2e-3, 3.5e-4), 600)
_ACCURATE = Schedule(3, (9e-4,), 900)
_DROPOUT = 0.15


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
        accurate = carried_over(self._accurate)
        accurate.arrays = self.kept("accurate", lambda: self._fitted_network(accurate))
        ReaderWeights(stored(hybrid.base, arrays, hybrid.encoder), hybrid.reader).ship()
        for weights in (
            replace(start, arrays=hybrid.ranker, encoder=load_reader_weights()[0].encoder),
            accurate,
        ):
            weights.save(shipped_path(weights.engine), encoder_apart=True)

    @cached_property
    def parts(self) -> list[preparing.Part]:
        shares = {name: drawn for name, (drawn, _) in SHARES.items()} | dict.fromkeys(DEV_SOURCES, 0.5)
        return preparing.read_parts(shares, self._data, self._seed)

    @cached_property
    def lessons(self) -> dict[str, list[Lesson]]:
        teacher = Teacher(self._accurate, views_all=True)
        return self.kept("lessons", lambda: preparing.make_lessons(self.parts, self.analyses(), teacher))

    def _tuned_hybrid(self, start: Weights, arrays: Arrays) -> Tuned:
        assert start.encoder is not None
        taught = self.lessons["ontogum"][0].taught_states
        assert taught is not None
        learner = JointLearner(
            Transformer(start.encoder.base, arrays, device=self._device),
            start,
            Renamer(self.lessons["written"]),
            self._device,
            reader=load_reader_weights()[0].arrays if self._hybrid.shares_reader else {},
            dropout=_DROPOUT,
            taught_width=taught.shape[1],
        )
        sets = [DocumentSet(self.lessons[name], seen) for name, (_, seen) in SHARES.items()]
        return self.tuned("hybrid", learner, sets, _HYBRID)

    def _fitted_network(self, start: Weights) -> dict[str, Any]:
        """Its encoder stays as it is, and has read every lesson as their teacher."""
        sets = [
            DocumentSet([_as_the_teacher_saw(lesson.forms) for lesson in self.lessons[name]], seen)
            for name, (_, seen) in SHARES.items()
        ]
        learner = NetworkLearner(start, sets, self._seed)
        trainer = self.trainer("accurate", learner, sets, _ACCURATE)
        while trainer.epochs_done < trainer.schedule.epochs:
            for _ in trainer.epoch():
                pass
            say(f"accurate, epoch {trainer.epochs_done}: loss {sum(trainer.take_losses().values()):.4f}")
        return learner.module.arrays()


def _as_the_teacher_saw(forms: Forms) -> Encoded:
    assert forms.teachers_view is not None
    example = forms.example._replace(features=with_states(forms.example.features, *forms.teachers_view))
    return Encoded([Forms(example, None, None, None)])
