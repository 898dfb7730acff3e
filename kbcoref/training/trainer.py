"""Gradient descent over the examples: for the head, or for the head and the encoder together."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from kbcoref.training.batches import Example, grouped, joined
from kbcoref.training.examples import ExampleSet
from kbcoref.training.module import Module
from kbcoref.training.transformer import Transformer

_WARM_UP = 0.03
_DECAY = 0.05
_LARGEST_GRADIENT = 150.0
# For each word, of the share of the teacher's variance that the pupil's states miss.
_IMITATION_WEIGHT = 0.15
_STEPS_BETWEEN_SAVES = 100


@dataclass(frozen=True)
class Schedule:
    epochs: int
    head_rate: float
    encoder_rate: float = 0.0


class Trainer:
    """A step depends only on the seed and its number, so a resumed run ends like an unbroken one."""

    def __init__(
        self,
        sets: Sequence[ExampleSet],
        schedule: Schedule,
        head: Module,
        encoder: Transformer | None,
        seed: int,
        checkpoint: Path,
    ) -> None:
        self.epochs_done = self._steps_done = 0
        self._sets, self.schedule, self._seed, self._checkpoint = sets, schedule, seed, checkpoint
        self._head, self._encoder = head, encoder
        # One pass makes every parameter. Those for span boundaries are made only if an example teaches them.
        examples = (forms.example for one in sets for forms in one.documents)
        self._loss([max(examples, key=lambda example: (bool(example.targets.boundaries), -example.words))])
        self._trained = [list(head.parameters.values()), list(encoder.parameters.values()) if encoder else []]
        groups = [{"params": parameters} for parameters in self._trained if parameters]
        self._optimizer = torch.optim.AdamW(groups, weight_decay=_DECAY, fused=True)
        self.is_resumed = checkpoint.exists()
        if self.is_resumed:
            self._restore()

    def epoch(self) -> Iterator[float]:
        """Run the rest of the next epoch, yielding the share of the whole schedule that is done."""
        schedule, steps = self.schedule, self._steps()
        for number in range(self._steps_done, len(steps)):
            done = (self.epochs_done + (number + 0.5) / len(steps)) / schedule.epochs
            rates = schedule.head_rate, schedule.encoder_rate
            for group, rate in zip(self._optimizer.param_groups, rates, strict=False):
                group["lr"] = rate * min(done / _WARM_UP, 1 - done)
            self._head.random = np.random.default_rng([self._seed, self.epochs_done, number])
            torch.manual_seed(int(self._head.random.integers(1 << 62)))
            self._optimizer.zero_grad()
            self._loss(steps[number]).backward()
            torch.nn.utils.clip_grad_norm_(self._parameters(), _LARGEST_GRADIENT, foreach=True)
            self._optimizer.step()
            self._steps_done = number + 1
            if self._encoder is not None and self._steps_done % _STEPS_BETWEEN_SAVES == 0:
                self._save()
            yield done
        self.epochs_done, self._steps_done = self.epochs_done + 1, 0
        self._save()

    def _steps(self) -> list[list[Example]]:
        chance, examples = random.Random(f"{self._seed} {self.epochs_done}"), []
        for documents, share in self._sets:
            # The epochs go round a corpus, so none of it is seen twice before all of it is seen once.
            order = random.Random(self._seed).sample(documents, len(documents))
            count = math.ceil(share * len(order))
            turn = range(self.epochs_done * count, (self.epochs_done + 1) * count)
            examples += [order[number % len(order)].draw(chance) for number in turn]
        chance.shuffle(examples)
        steps = list(grouped(examples))
        chance.shuffle(steps)
        return steps

    def _loss(self, examples: list[Example]) -> Tensor:
        whole = joined(examples)
        if self._encoder is None:
            return self._head.loss(whole.features, whole.targets)
        parts = [example.features for example in examples]
        states, attention = self._encoder([p.words.texts for p in parts], [p.glances() for p in parts])
        words = replace(whole.features.words, encoded=states)
        loss = self._head.loss(replace(whole.features, words=words, attention=attention), whole.targets)
        for example, own in zip(examples, states.split([example.words for example in examples]), strict=True):
            if example.taught_states is not None:
                taught = torch.from_numpy(example.taught_states).float()
                spread = taught.var(dim=0, correction=0).mean() + 1e-2
                loss = loss + _IMITATION_WEIGHT * (own - taught).square().mean(dim=1).sum() / spread
        return loss

    def _parameters(self) -> list[Tensor]:
        return [parameter for group in self._trained for parameter in group]

    def _save(self) -> None:
        unfinished = self._checkpoint.with_name(self._checkpoint.name + ".part")
        state = [self.epochs_done, self._steps_done, self._parameters(), self._optimizer.state_dict()]
        torch.save(state, unfinished)
        unfinished.replace(self._checkpoint)

    def _restore(self) -> None:
        self.epochs_done, self._steps_done, saved, optimizer = torch.load(self._checkpoint, weights_only=True)
        for parameter, value in zip(self._parameters(), saved, strict=True):
            parameter.data.copy_(value)
        self._optimizer.load_state_dict(optimizer)
