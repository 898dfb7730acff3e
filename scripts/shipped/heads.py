"""Train both engines' networks again, on the shipped encoders' states and on today's rules and knowledge."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from kbcoref.ranker.engine import encoder_of
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.weights import load_weights, shipped_path
from kbcoref.training.examples import Encoded, ExampleMaker, encode
from kbcoref.training.run import NetworkLearner
from kbcoref.training.swapping import GenderSwapper
from kbcoref.training.teaching import Teacher
from kbcoref.training.trainer import DocumentSet, Schedule

from . import preparing
from .carrying import carried_over
from .lessons import lexicon_of, with_lexicon
from .run import Run, say
from .sources import SOURCES


class Share(NamedTuple):
    # Of a source's texts; and of those, in an epoch and in the closing one.
    drawn: float
    seen: float
    closing: float
    # The engines whose encoder reads them with the genders swapped too.
    swapped: tuple[str, ...] = ("hybrid",)


ENGINES = ("hybrid", "accurate")
SHARES = {
    "ontogum": Share(1, 0.7, 1),
    "gap": Share(1, 0.6, 0.6),
    "written": Share(0.7, 0.7, 0.8),
    "patterns": Share(0.5, 0.6, 0.6),
    "frames": Share(0.1, 0.6, 0.6),
    "roles": Share(0.05, 0.8, 0.8, ENGINES),
    "tne": Share(0.65, 0.7, 0.5, ()),
    "litbank": Share(0.3, 0.7, 0.5, ()),
    "contests": Share(0.4, 0.8, 0.6),
    "people": Share(0.06, 0.8, 0.6, ()),
    "things": Share(0.02, 0.8, 0.6, ()),
    "ecb-plus": Share(1, 0.8, 0.6, ()),
}
_SCHEDULE = Schedule(4, (6e-4,), 900, closing_epochs=1)
# The reader's windows are kept for a whole part, and the larger encoder's for one document.
_WINDOWS = {"hybrid": 4096, "accurate": 32}


class HeadsRun(Run):
    def __init__(self, *settings: Any, seed: int) -> None:
        super().__init__(*settings)
        self._seed = seed
        self._start = {engine: load_weights(engine) for engine in ENGINES}

    def ship(self) -> None:
        trained = {engine: self.kept(f"{engine}-head", partial(self._trained, engine)) for engine in ENGINES}
        for engine, arrays in trained.items():
            start = carried_over(self._start[engine])
            # The mean of the two keeps more of what the start had learned from other texts.
            weights = replace(
                start, arrays={name: (array + start.arrays[name]) / 2 for name, array in arrays.items()}
            )
            weights.save(shipped_path(engine), encoder_apart=True)

    @cached_property
    def examples(self) -> dict[str, list[dict[str, Encoded]]]:
        """Of each source, each text as each engine's encoder reads it."""
        shares = {source: share.drawn for source, share in SHARES.items()}
        examples: dict[str, list[dict[str, Encoded]]] = {source: [] for source in SHARES}
        for number, part in enumerate(preparing.read_parts(shares, self._data, self._seed)):
            examples[part.source] += self.kept(f"{number}-{part.source}", partial(self._encoded, part))
        return examples

    @cached_property
    def _encoders(self) -> dict[str, Any]:
        encoders: dict[str, Any] = {engine: encoder_of(self._start[engine]) for engine in ENGINES}
        for engine, encoder in encoders.items():
            encoder.remember(_WINDOWS[engine])
        return encoders

    def _encoded(self, part: preparing.Part) -> list[dict[str, Encoded]]:
        pipeline, encoders, source = preparing.sieves_pipeline(), self._encoders, SOURCES[part.source]
        parses = [with_lexicon(pipeline, text.lexicon).parse(text.document) for text in part.texts]
        swapper = GenderSwapper(parses, pipeline.knowledge)
        teacher = Teacher(self._start["accurate"], encoders["accurate"])
        maker, made = ExampleMaker(pipeline, new_inputs(), self._seed, teacher), []
        for text, parse in zip(part.texts, parses, strict=True):
            maker.pipeline = with_lexicon(pipeline, lexicon_of(text, parse, pipeline))
            labels, convention = source.labels, source.convention
            if forms := maker.forms(text.document, parse, labels, swapper, convention, text.needs_knowledge):
                swapped, plain = SHARES[part.source].swapped, replace(forms, swapped=None)
                made.append({e: encode(forms if e in swapped else plain, encoders[e]) for e in ENGINES})
        return made

    def _trained(self, engine: str) -> dict[str, Any]:
        sets = [
            DocumentSet([text[engine] for text in self.examples[source]], share.seen, share.closing)
            for source, share in SHARES.items()
        ]
        learner = NetworkLearner(carried_over(self._start[engine]), sets, self._seed)
        trainer = self.trainer(f"{engine}-head", learner, sets, _SCHEDULE)
        while trainer.epochs_done < trainer.schedule.epochs:
            for _ in trainer.epoch():
                pass
            say(f"{engine}, epoch {trainer.epochs_done}: loss {sum(trainer.take_losses().values()):.4f}")
        return learner.module.arrays()
