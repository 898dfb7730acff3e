"""How far a ranker's choices are from its targets."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kbcoref.ranker.features import Features
from kbcoref.ranker.network import MentionStates, Network
from kbcoref.ranker.weights import Weights
from kbcoref.training.module import Module
from kbcoref.training.targets import RIGHT, UNSURE, Targets

# Each is a sum over a batch.
Losses = dict[str, Tensor]

_NEVER = -1e4
_MENTION_WEIGHT = 0.5
_BOUNDARY_WEIGHT = 0.5


class Choices(NamedTuple):
    # Those of all pairs, and then of each mention's being new.
    log_probabilities: Tensor
    # The mention whose choice each is.
    owner: Tensor
    words: Tensor
    mentions: MentionStates


class RankerModule:
    def __init__(self, start: Weights, module: Module) -> None:
        self.module = module
        self.network = Network(module, start.sizes, start.inputs.vocabulary.size)

    def choices(self, features: Features, conventions: np.ndarray | None = None) -> Choices:
        self.module.conventions, count = conventions, len(features.mentions)
        words = self.network.words(features.words)
        mentions = self.network.mentions(features, words)
        scores = torch.cat([self.network.pairs(features, mentions), mentions.new])
        owner = self.module.indices(np.concatenate([features.anaphor, np.arange(count)]))
        return Choices(_log_softmax(scores, owner, count), owner, words, mentions)

    def losses(self, choices: Choices, targets: Targets) -> Losses:
        array, count = self.module.array, len(targets.new)
        scores, owner, words, mentions = choices
        # Any right antecedent will do, and an unsure one counts neither way.
        verdicts = array(np.concatenate([targets.linked, targets.new]))
        right = _log_sum(scores.masked_fill(verdicts != RIGHT, _NEVER), owner, count)
        judged = _log_sum(scores.masked_fill(verdicts == UNSURE, _NEVER), owner, count)
        in_chain = functional.binary_cross_entropy_with_logits(
            mentions.mention, array(targets.mention.clip(0)), array(targets.mention >= 0), reduction="sum"
        )
        losses = {
            "links": (judged - right) @ array(targets.weight),
            "taught links": -scores @ array(np.concatenate([targets.taught_linked, targets.taught_new])),
            "mentions": _MENTION_WEIGHT * in_chain,
        }
        for side, boundaries in targets.boundaries.items():
            scores = self.network.boundaries(side, boundaries, words, mentions.vectors)
            chosen = _log_softmax(scores, self.module.indices(boundaries.mention), count)
            losses[f"{side}s"] = -_BOUNDARY_WEIGHT * (chosen @ array(targets.right_boundaries[side]))
        return losses


def _log_sum(scores: Tensor, owner: Tensor, count: int) -> Tensor:
    """The log of the summed exponentials of each owner's scores."""
    peak = scores.new_full((count,), _NEVER).scatter_reduce(0, owner, scores.detach(), "amax")
    return peak + (scores.new_zeros(count).index_add(0, owner, (scores - peak[owner]).exp()) + 1e-12).log()


def _log_softmax(scores: Tensor, owner: Tensor, count: int) -> Tensor:
    return scores - _log_sum(scores, owner, count).index_select(0, owner)
