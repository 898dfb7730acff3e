"""The network on PyTorch's tensors, and its loss."""

from __future__ import annotations

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kbcoref.ranker.features import Features
from kbcoref.ranker.network import Network
from kbcoref.ranker.weights import Weights
from kbcoref.training.targets import RIGHT, UNSURE, Targets

# Row 0 is the scheme that the engines resolve in, and stays zero.
_CONVENTIONS, _MOST_CONVENTIONS = "conventions", 12
_NEVER = -1e4
_DROPOUT = 0.2
_MENTION_WEIGHT = 0.5
_BOUNDARY_WEIGHT = 0.5
# Masks are cut from one long random strip: drawing them afresh would take a third of each step.
_NOISE = 1 << 22


class Module(Network):
    """Each parameter is made when the network first asks for it."""

    def __init__(self, start: Weights, seed: int) -> None:
        arrays = {_CONVENTIONS: np.zeros((_MOST_CONVENTIONS, start.sizes.mention), np.float32)} | start.arrays
        self.parameters = {name: torch.tensor(array, requires_grad=True) for name, array in arrays.items()}
        super().__init__(self.parameters, start.sizes)
        self._vocabulary_size = start.vocabulary.size
        self._generator = torch.Generator().manual_seed(seed)
        self.random = np.random.default_rng(seed)
        self._noise = (torch.rand(_NOISE, generator=self._generator) >= _DROPOUT) / (1 - _DROPOUT)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.detach().numpy().copy() for name, value in self.parameters.items()}

    def array(self, values: np.ndarray) -> Tensor:
        return torch.as_tensor(values).float()

    def take(self, x: Tensor, rows: np.ndarray) -> Tensor:
        return x.index_select(0, _indices(rows))

    def linear(self, name: str, x: Tensor, width: int) -> Tensor:
        if name not in self.parameters:
            spread = 0.6 / x.shape[1] ** 0.5
            start = torch.randn(x.shape[1], width, generator=self._generator) * spread
            self.parameters[name] = start.requires_grad_()
            self.parameters[f"{name}.bias"] = torch.zeros(width, requires_grad=True)
        return torch.addmm(self.parameters[f"{name}.bias"], x, self.parameters[name])

    def embed(self, name: str, numbers: np.ndarray, width: int) -> Tensor:
        if name not in self.parameters:
            start = torch.randn(self._vocabulary_size, width, generator=self._generator) * 0.1
            start[0] = 0  # a value that training never saw adds nothing
            self.parameters[name] = start.requires_grad_()
        return functional.embedding_bag(_indices(numbers), self.parameters[name], mode="sum")

    def relu(self, x: Tensor) -> Tensor:
        return torch.relu(x)

    def dropout(self, x: Tensor) -> Tensor:
        size = x.numel()
        noise = self._noise if 2 * size < _NOISE else self._noise.repeat(2 + size // _NOISE)
        start = int(self.random.integers(len(noise) - size))
        return x * noise[start : start + size].view(x.shape)

    def loss(self, features: Features, targets: Targets) -> Tensor:
        words = self.words(features.words)
        shift = functional.embedding(
            _indices(targets.convention), self.parameters[_CONVENTIONS], padding_idx=0
        )
        mentions = self.mentions(features, words, shift=shift)
        count = len(features.mentions)
        owner = np.concatenate([features.anaphor, np.arange(count)])
        choices = _log_softmax(torch.cat([self.pairs(features, mentions), mentions.new]), owner, count)

        # Any right antecedent will do, and an unsure one counts neither way.
        verdicts = np.concatenate([targets.linked, targets.new])
        right = _log_sum(choices.masked_fill(torch.from_numpy(verdicts != RIGHT), _NEVER), owner, count)
        judged = _log_sum(choices.masked_fill(torch.from_numpy(verdicts == UNSURE), _NEVER), owner, count)
        loss = (judged - right) @ self.array(targets.weight)
        loss = loss - choices @ self.array(np.concatenate([targets.taught_linked, targets.taught_new]))

        loss = loss + _MENTION_WEIGHT * functional.binary_cross_entropy_with_logits(
            mentions.mention,
            self.array(targets.mention.clip(0)),
            self.array(targets.mention >= 0),
            reduction="sum",
        )
        for side, boundaries in targets.boundaries.items():
            chosen = _log_softmax(
                self.boundaries(side, boundaries, words, mentions), boundaries.mention, count
            )
            loss = loss - _BOUNDARY_WEIGHT * (chosen @ self.array(targets.right_boundaries[side]))
        return loss


def _indices(rows: np.ndarray) -> Tensor:
    return torch.from_numpy(np.ascontiguousarray(rows, np.int64))


def _log_sum(scores: Tensor, owner: np.ndarray, count: int) -> Tensor:
    """The log of the summed exponentials of each owner's scores."""
    index = _indices(owner)
    peak = torch.full((count,), _NEVER).scatter_reduce(0, index, scores.detach(), "amax")
    return peak + (torch.zeros(count).index_add(0, index, (scores - peak[index]).exp()) + 1e-12).log()


def _log_softmax(scores: Tensor, owner: np.ndarray, count: int) -> Tensor:
    return scores - _log_sum(scores, owner, count).index_select(0, _indices(owner))
