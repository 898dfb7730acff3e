"""Gradient descent over the lessons, an epoch at a time."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from kbcoref.ranker.network import Sizes
from kbcoref.training.batches import grouped, joined
from kbcoref.training.examples import Labels, Lesson
from kbcoref.training.learner import Learner


@dataclass(frozen=True)
class Recipe:
    sizes: Sizes
    epochs: int
    dropout: float
    rate: float = 1.5e-3
    decay: float = 0.05
    # The share of the lessons without full labels that each epoch sees.
    others_share: float = 0.7


RECIPES = {
    "hybrid": Recipe(Sizes(word=128, mention=256, pair=128, product=64), epochs=14, dropout=0.15),
    "accurate": Recipe(
        Sizes(word=160, mention=320, pair=128, product=128), epochs=10, dropout=0.25, others_share=0.4
    ),
}

_WARM_UP = 0.03
_LARGEST_GRADIENT = 150.0


class Descent:
    """An epoch depends only on the seed and its number, so a resumed run ends like an unbroken one."""

    def __init__(self, lessons: Sequence[Lesson], recipe: Recipe, vocabulary_size: int, seed: int) -> None:
        self.epochs_done = 0
        self._lessons, self._recipe, self._seed = lessons, recipe, seed
        self._learner = learner = Learner(recipe.sizes, vocabulary_size, recipe.dropout, seed)
        self._constants = _standardisation(lessons)
        learner.parameters.update({name: torch.from_numpy(value) for name, value in self._constants.items()})
        # One pass makes every parameter. Those for boundaries are made only if some lesson teaches them.
        learner.loss(*max(lessons, key=lambda lesson: bool(lesson.example.targets.boundaries)).example)
        self._trained = {name: value for name, value in learner.parameters.items() if value.requires_grad}
        self._optimizer = torch.optim.AdamW(self._trained.values(), weight_decay=recipe.decay, fused=True)

    def epoch(self) -> Iterator[float]:
        """Run the next epoch, yielding the share of it that is done."""
        recipe, learner = self._recipe, self._learner
        chance = random.Random(f"{self._seed} {self.epochs_done}")
        learner.random = np.random.default_rng(chance.getrandbits(64))
        lessons = [lesson for lesson in self._lessons if lesson.labels is Labels.FULL]
        others = [lesson for lesson in self._lessons if lesson.labels is not Labels.FULL]
        lessons += chance.sample(others, math.ceil(recipe.others_share * len(others))) if lessons else others
        chance.shuffle(lessons)
        steps = list(grouped(lesson.draw(chance) for lesson in lessons))
        chance.shuffle(steps)
        for number, examples in enumerate(steps):
            done = (self.epochs_done + (number + 0.5) / len(steps)) / recipe.epochs
            self._optimizer.param_groups[0]["lr"] = recipe.rate * min(done / _WARM_UP, 1 - done)
            self._optimizer.zero_grad()
            learner.loss(*joined(examples)).backward()
            torch.nn.utils.clip_grad_norm_(self._trained.values(), _LARGEST_GRADIENT, foreach=True)
            self._optimizer.step()
            yield (number + 1) / len(steps)
        self.epochs_done += 1

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.detach().numpy().copy() for name, value in self._learner.parameters.items()}

    def save(self, path: Path) -> None:
        unfinished = path.with_name(path.name + ".part")
        torch.save([self.epochs_done, self._trained, self._optimizer.state_dict()], unfinished)
        unfinished.replace(path)

    def restore(self, path: Path) -> None:
        self.epochs_done, trained, optimizer = torch.load(path, weights_only=True)
        for name, value in trained.items():
            self._trained[name].data.copy_(value)
        self._optimizer.load_state_dict(optimizer)


def _standardisation(lessons: Sequence[Lesson]) -> dict[str, np.ndarray]:
    """A few of the encoder's dimensions are a hundred times the size of the rest."""
    encoded = [lesson.example.features.words.encoded for lesson in lessons]
    sample = [states[:: 1 + len(states) // 50] for states in encoded if states is not None]
    if not sample:
        return {}
    rows = np.concatenate(sample).astype(np.float32)
    return {"encoded.mean": rows.mean(axis=0), "encoded.scale": 0.7 / (rows.std(axis=0) + 1e-3)}
