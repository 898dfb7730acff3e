"""An encoder and the networks on it, trained together."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kbcoref.encoder.passage import Passage
from kbcoref.encoder.quantising import Arrays
from kbcoref.ranker.features import with_states
from kbcoref.ranker.weights import Weights
from kbcoref.reader.analysis import NAME_CLASSES
from kbcoref.reader.network import Scores, score_arcs, score_labels, score_words
from kbcoref.training.batches import Example, join, joined, offsets
from kbcoref.training.losses import Losses, RankerModule
from kbcoref.training.module import Module
from kbcoref.training.targets import RIGHT
from kbcoref.training.teaching import Opinion

from .encoders import STATE_WIDTH
from .lessons import Lesson, Syntax
from .packing import Packed
from .transformer import Transformer
from .varying import UNTAUGHT, Renamer, varied_cues

# Short texts are renamed twice as often, since they come round more often.
_SWAPPED, _RENAMED = 0.35, 0.22
# Texts this short are shown in both genders at once, this often, with a loss on the difference.
_SHORT, _MIRRORED = 90, 0.5
_LONGEST_SENTENCE = 112
# Those of the ranker's own losses are 1.
_WEIGHTS = {"tags": 0.3, "arcs": 0.4, "labels": 0.3, "names": 1.2, "sentences": 0.8, "cases": 0.3}
_MIRROR_WEIGHT, _IMITATION_WEIGHT = 1.0, 0.25


class Batch(NamedTuple):
    example: Example
    packed: Packed
    syntax: Syntax
    true_cases: np.ndarray
    # The places of each choice in the two genders of a text.
    mirrors: np.ndarray
    # The words that the teacher read as they are shown here, and its states of them.
    imitated: np.ndarray
    taught_states: np.ndarray | None


class _Shown(NamedTuple):
    lesson: Lesson
    example: Example
    passage: Passage
    true_cases: np.ndarray
    is_original: bool = True
    mirrors_last: bool = False


class JointLearner:
    def __init__(
        self,
        transformer: Transformer,
        start: Weights,
        renamer: Renamer,
        device: str,
        *,
        reader: Arrays | None,
        dropout: float,
        taught_width: int = STATE_WIDTH,
    ) -> None:
        """With `reader`, which may be empty, it learns the reader's layers too."""
        self.transformer, self._renamer = transformer, renamer
        self.ranker = RankerModule(start, Module(start.arrays, 0, dropout, device))
        self.reader = None if reader is None else Module(reader, 1, 0, device)
        start_of_imitation = {
            "imitation": np.eye(STATE_WIDTH, taught_width, dtype="f") * (taught_width == STATE_WIDTH),
            "imitation.bias": np.zeros(taught_width, "f"),
        }
        self._imitation = Module(start_of_imitation, 2, 0, device)

    def parameters(self) -> list[list[Tensor]]:
        modules = filter(None, (self.ranker.module, self.reader, self._imitation))
        new = [parameter for module in modules for parameter in module.parameters.values()]
        return [new, self.transformer.parameters()]

    def batch(self, lessons: Sequence[Lesson], chance: random.Random | None) -> Batch:
        """Without `chance`, the texts are shown as they are."""
        shown = [one for lesson in lessons for one in self._shown(lesson, chance)]
        starts = offsets(one.example.words for one in shown)
        parts = [one.lesson.syntax for one in shown]
        syntax = Syntax(*(join(parts, name, starts if name == "heads" else None) for name in Syntax._fields))
        taught = [
            (n, one.lesson)
            for n, one in enumerate(shown)
            if one.is_original and one.lesson.taught_states is not None
        ]
        example = joined([one.example for one in shown])
        example.features.words.passage = Passage([], np.concatenate([one.passage.cues for one in shown]))
        return Batch(
            example,
            self.transformer.pack([one.passage for one in shown]),
            syntax,
            join(shown, "true_cases"),
            _mirrors(shown),
            np.concatenate([[], *(starts[n] + np.arange(lesson.words) for n, lesson in taught)]).astype(
                np.int32
            ),
            join([lesson for _, lesson in taught], "taught_states") if taught else None,
        )

    def asking_batch(self, lessons: Sequence[Lesson]) -> Batch:
        """For `opinions`: it holds the possible boundaries of every mention whose labels leave them open."""
        asking = []
        for lesson in lessons:
            (features, targets), untaught = lesson.forms.example, lesson.forms.untaught
            every = untaught.boundaries if untaught else {}
            unknown = {side: np.zeros(len(possible.mention), bool) for side, possible in every.items()}
            example = Example(features, replace(targets, boundaries=every, right_boundaries=unknown))
            asking.append(replace(lesson, forms=replace(lesson.forms, example=example)))
        return self.batch(asking, None)

    def losses(self, batch: Batch) -> Losses:
        (features, targets), module = batch.example, self.ranker.module
        states = self.transformer(batch.packed)
        choices = self.ranker.choices(with_states(features, states), targets.convention)
        losses = self.ranker.losses(choices, targets)
        one, other = (module.take(choices.log_probabilities, places) for places in batch.mirrors)
        losses["genders"] = _MIRROR_WEIGHT * ((one.exp() - other.exp()) @ (one - other))
        if batch.taught_states is not None:
            taught = module.array(batch.taught_states)
            own = self._imitation.linear("imitation", module.take(states, batch.imitated), taught.shape[1])
            spread = taught.var(dim=0, correction=0).mean() + 1e-2
            losses["imitation"] = _IMITATION_WEIGHT * (own - taught).square().mean(dim=1).sum() / spread
        if self.reader:
            losses |= {name: _WEIGHTS[name] * loss for name, loss, _ in self._reading(states, batch)}
        return losses

    @torch.no_grad()
    def opinions(self, batch: Batch, lessons: Sequence[Lesson]) -> Iterator[tuple[np.ndarray, Opinion]]:
        """Each lesson's states, and what the ranker makes of it."""
        (features, targets), network = batch.example, self.ranker.network
        states = self.transformer(batch.packed)
        choices = self.ranker.choices(with_states(features, states))
        chances = choices.log_probabilities.exp().cpu().numpy()
        own = [lesson.forms.example.features for lesson in lessons]
        linked = _split(chances[: len(features.anaphor)], [len(one.anaphor) for one in own])
        new = _split(chances[len(features.anaphor) :], [len(one.mentions) for one in own])
        scores = {}
        for side, every in targets.boundaries.items():
            sizes = [
                len(one.forms.untaught.boundaries[side].mention) if one.forms.untaught else 0
                for one in lessons
            ]
            scores[side] = _split(
                network.boundaries(side, every, choices.words, choices.mentions.vectors).cpu().numpy(), sizes
            )
        for number, rows in enumerate(
            _split(states.half().cpu().numpy(), [lesson.words for lesson in lessons])
        ):
            yield rows, Opinion(linked[number], new[number], {side: scores[side][number] for side in scores})

    @torch.no_grad()
    def dev_scores(self, batch: Batch) -> dict[str, float]:
        """The F1 of each labelled mention's best choice, and how often the reader agrees with its teacher."""
        features, targets = batch.example
        states = self.transformer(batch.packed)
        choices = self.ranker.choices(with_states(features, states))
        owner = choices.owner.cpu().numpy()
        order = np.lexsort((-choices.log_probabilities.cpu().numpy(), owner))
        best = order[np.flatnonzero(np.diff(owner[order], prepend=-1))][targets.weight > 0]
        is_link, is_right = (
            best < len(targets.linked),
            np.concatenate([targets.linked, targets.new])[best] == RIGHT,
        )
        due = (targets.new[targets.weight > 0] != RIGHT).sum()
        scores = {"links": 2 * (is_link & is_right).sum() / (is_link.sum() + due)}
        for name, _, agrees in self._reading(states, batch) if self.reader else ():
            if name in ("tags", "arcs", "names"):
                scores[name] = float(agrees().float().mean())
        return scores

    def _shown(self, lesson: Lesson, chance: random.Random | None) -> Iterator[_Shown]:
        if chance is None:
            yield _Shown(
                lesson, lesson.forms.example, lesson.passage, np.full(lesson.words, UNTAUGHT, np.uint8)
            )
            return
        example, genders = lesson.forms.draw(chance), [lesson.passage.words]
        if swapped := lesson.forms.swapped:
            if lesson.words < _SHORT and chance.random() < _MIRRORED:
                genders.append(swapped)
            elif chance.random() < _SWAPPED:
                genders = [swapped]
        renamed = _RENAMED * (2 if lesson.words < _SHORT else 1)
        changes = self._renamer.changes(lesson, chance) if chance.random() < renamed else {}
        cues, true_cases = varied_cues(lesson, changes, chance)
        for number, words in enumerate(genders):
            is_original = words is lesson.passage.words and not changes
            words = [changes.get(place, word) for place, word in enumerate(words)] if changes else words
            yield _Shown(lesson, example, Passage(words, cues), true_cases, is_original, number > 0)

    def _reading(self, states: Tensor, batch: Batch) -> Iterator[tuple[str, Tensor, Callable[[], Tensor]]]:
        """Each task's loss, and which of its items are right."""
        assert self.reader is not None
        reader, syntax = self.reader, batch.syntax
        scores = score_words(reader, states, batch.example.features.words.passage.cues)

        def choice(
            name: str, found: Tensor, right: np.ndarray, untaught: int = -1
        ) -> tuple[str, Tensor, Any]:
            target = reader.indices(right)
            loss = functional.cross_entropy(found, target, ignore_index=untaught, reduction="sum")
            return name, loss, lambda: (found.argmax(dim=1) == target)[target != untaught]

        yield choice("tags", scores.tags, syntax.tags)
        yield choice("labels", score_labels(reader, scores, syntax.heads), syntax.labels)
        yield choice("cases", scores.cases, batch.true_cases, UNTAUGHT)
        yield choice("sentences", functional.pad(scores.opens_sentence, (1, 0)), syntax.opens_sentence)
        yield choice("arcs", *self._arcs(scores, syntax))
        bits = reader.indices(syntax.name_classes)[:, None] >> torch.arange(
            NAME_CLASSES, device=states.device
        )
        is_right, chances = bits % 2 == 1, scores.names.log_softmax(dim=1)
        loss = -chances.masked_fill(~is_right, -1e4).logsumexp(dim=1).sum()
        yield "names", loss, lambda: is_right.gather(1, chances.argmax(dim=1)[:, None])[~is_right[:, 0]]

    def _arcs(self, scores: Scores, syntax: Syntax) -> tuple[Tensor, np.ndarray]:
        """Each word's scores for the words of its sentence, and the right one's place there, or -1."""
        assert self.reader is not None
        firsts = np.flatnonzero(syntax.opens_sentence)
        sizes = np.diff(firsts, append=len(syntax.heads))
        firsts, sizes = firsts[sizes <= _LONGEST_SENTENCE, None], sizes[sizes <= _LONGEST_SENTENCE, None]
        places = np.arange(sizes.max(initial=1))
        words, is_word = (firsts + places).clip(None, len(syntax.heads) - 1), places < sizes
        children, heads = (
            self.reader.take(x, words.ravel()).unflatten(0, words.shape)
            for x in (scores.as_child, scores.as_head)
        )
        arcs = score_arcs(self.reader, children, heads) - 1e4 * self.reader.array(~is_word)[:, None]
        right = syntax.heads[words] - firsts
        return self.reader.take(arcs.flatten(0, 1), np.flatnonzero(is_word)), np.where(
            (right >= 0) & (right < sizes), right, -1
        )[is_word]


def _mirrors(shown: Sequence[_Shown]) -> np.ndarray:
    sizes = [len(one.example.targets.linked) for one in shown] + [
        len(one.example.targets.new) for one in shown
    ]
    starts, places = offsets(sizes), [np.zeros((2, 0), np.int32)]
    for number, one in enumerate([*shown, *shown]):
        if one.mirrors_last:
            places.append(starts[number - 1 : number + 1, None] + np.arange(sizes[number]))
    return np.hstack(places)


def _split(values: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
    return np.split(values, offsets(sizes)[1:])
