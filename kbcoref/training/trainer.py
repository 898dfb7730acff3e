"""Gradient descent over sets of documents, which a stopped run takes up again."""

from __future__ import annotations

import gc
import math
import pickle
import random
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from kbcoref.drafts import drafted
from kbcoref.training.losses import Losses

_WARM_UP = 0.04
_DECAY = 0.05
# For each word of a step.
_LARGEST_GRADIENT = 0.25


class Learner(Protocol):
    def batch(self, documents: Sequence[Any], chance: random.Random) -> Any:
        """Plain arrays, since another process may make them."""

    def losses(self, batch: Any) -> Losses: ...

    def parameters(self) -> list[list[Tensor]]:
        """In groups, each with a rate of its own."""


class DocumentSet(NamedTuple):
    # Each has a number of `words`.
    documents: Sequence[Any]
    # Of them, in each epoch; and in the closing ones, if that differs.
    share: float
    closing_share: float | None = None


@dataclass(frozen=True)
class Schedule:
    epochs: int
    rates: tuple[float, ...]
    words_a_step: int = 700
    closing_epochs: int = 0
    # Processes that make batches. With none, this one does.
    workers: int = 0
    seconds_between_saves: float | None = None


class Trainer:
    """A step depends only on the seed and its number, so a resumed run ends like an unbroken one."""

    def __init__(
        self, sets: Sequence[DocumentSet], schedule: Schedule, learner: Learner, seed: str, checkpoint: Path
    ) -> None:
        self.schedule, self._learner, self._seed, self._checkpoint = schedule, learner, seed, checkpoint
        epochs = list(_epochs(sets, schedule, seed))
        self._steps = [step for steps in epochs for step in steps]
        self._lengths = list(map(len, epochs))
        self.steps_done = 0
        groups = [{"params": parameters} for parameters in learner.parameters()]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.99), weight_decay=_DECAY, fused=True)
        self._totals: Losses = {}
        self._words, self._saved_at = 0, time.monotonic()
        self.is_resumed = checkpoint.exists()
        if self.is_resumed:
            self._restore()
        self._batches = made_in_order(self._batch, range(self.steps_done, len(self._steps)), schedule.workers)

    @property
    def epochs_done(self) -> int:
        return sum(sum(self._lengths[: n + 1]) <= self.steps_done for n in range(len(self._lengths)))

    def epoch(self) -> Iterator[float]:
        """Run the rest of the next epoch, yielding the share of the whole schedule that is done."""
        pause = self.schedule.seconds_between_saves
        for batch in islice(self._batches, sum(self._lengths[: self.epochs_done + 1]) - self.steps_done):
            done = (self.steps_done + 0.5) / len(self._steps)
            self._step(batch, min(done / _WARM_UP, 1 - done))
            if pause is not None and time.monotonic() - self._saved_at > pause:
                self._save()
            yield done
        if pause is None:
            self._save()

    def take_losses(self) -> dict[str, float]:
        """For each word, since they were last taken."""
        means = {name: float(total) / self._words for name, total in self._totals.items()}
        self._totals, self._words = {}, 0
        return means

    def _batch(self, number: int) -> Any:
        return self._learner.batch(self._steps[number], random.Random(f"{self._seed} step {number}"))

    def _step(self, batch: Any, speed: float) -> None:
        for group, rate in zip(self._optimizer.param_groups, self.schedule.rates, strict=True):
            group["lr"] = rate * speed
        torch.manual_seed(random.Random(f"{self._seed} dropout {self.steps_done}").getrandbits(62))
        self._optimizer.zero_grad()
        losses = self._learner.losses(batch)
        (torch.stack(list(losses.values())).sum() / self.schedule.words_a_step).backward()
        torch.nn.utils.clip_grad_norm_(self._parameters(), _LARGEST_GRADIENT, foreach=True)
        self._optimizer.step()
        self._totals |= {name: self._totals.get(name, 0) + loss.detach() for name, loss in losses.items()}
        self._words += sum(document.words for document in self._steps[self.steps_done])
        self.steps_done += 1

    def _parameters(self) -> list[Tensor]:
        return [parameter for group in self._optimizer.param_groups for parameter in group["params"]]

    def _save(self) -> None:
        with drafted(self._checkpoint) as draft:
            torch.save([self.steps_done, self._parameters(), self._optimizer.state_dict()], draft)
        self._saved_at = time.monotonic()

    def _restore(self) -> None:
        self.steps_done, saved, optimizer = torch.load(self._checkpoint, "cpu", weights_only=True)
        for parameter, value in zip(self._parameters(), saved, strict=True):
            parameter.data.copy_(value)
        self._optimizer.load_state_dict(optimizer)


def grouped(documents: Iterable[Any], words: int) -> Iterator[list[Any]]:
    """Short documents go together, so that every step sees about as many words."""
    group, total = [], 0
    for document in documents:
        if document.words >= words:
            yield [document]
            continue
        group.append(document)
        if (total := total + document.words) >= words:
            yield group
            group, total = [], 0
    if group:
        yield group


def made_in_order(make: Any, items: Sequence[Any], workers: int) -> Iterator[Any]:
    if not workers:
        yield from map(make, items)
        return

    def in_shared_memory(item: Any) -> Tensor:
        return torch.frombuffer(bytearray(pickle.dumps(make(item), protocol=5)), dtype=torch.uint8)

    # The collector would copy the workers' memory, and free tensors that only this process may touch.
    gc.freeze()
    dataset: Any = items
    loader = DataLoader(
        dataset, None, collate_fn=in_shared_memory, num_workers=workers, multiprocessing_context="fork"
    )
    yield from (pickle.loads(packed.numpy().data) for packed in loader)


def _epochs(sets: Sequence[DocumentSet], schedule: Schedule, seed: str) -> Iterator[list[list[Any]]]:
    chance = random.Random(seed)
    rounds = [_rounds(one.documents, chance) for one in sets]
    for left in range(schedule.epochs, 0, -1):
        drawn: list[Any] = []
        for (documents, share, closing_share), endless in zip(sets, rounds, strict=True):
            share = closing_share if left <= schedule.closing_epochs and closing_share is not None else share
            drawn += islice(endless, math.ceil(share * len(documents)))
        chance.shuffle(drawn)
        steps = list(grouped(drawn, schedule.words_a_step))
        chance.shuffle(steps)
        yield steps


def _rounds(documents: Sequence[Any], chance: random.Random) -> Iterator[Any]:
    """None is seen twice before all are seen once."""
    while documents:
        yield from chance.sample(documents, len(documents))
