"""From the scores of a sentence's arcs to its tree."""

from __future__ import annotations

import numpy as np


def best_tree(scores: np.ndarray) -> np.ndarray:
    """Each word's head, from [child, head]. There is one root, which is its own head."""
    heads = tops = scores.argmax(axis=1)
    for _ in range(len(heads).bit_length()):
        tops = tops[tops]
    is_tree = (tops == tops[0]).all() and heads[tops[0]] == tops[0]
    return heads if is_tree else _grown(scores)


def _grown(scores: np.ndarray) -> np.ndarray:
    """From the likeliest root, the surest arc first."""
    scores = np.nan_to_num(scores - scores.max(axis=1, keepdims=True))
    scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
    root = int(scores.diagonal().argmax())
    heads, best = np.full(len(scores), root), scores[:, root].copy()
    waiting = np.arange(len(scores)) != root
    for _ in range(len(scores) - 1):
        word = int(np.where(waiting, best, -np.inf).argmax())
        waiting[word] = False
        better = waiting & (scores[:, word] > best)
        heads[better], best[better] = word, scores[better, word]
    return heads
