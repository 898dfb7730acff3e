"""The pairs of words between which attention is read, for each pair of mentions."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kbcoref.encoder.windows import REACH

# Attention below e**-10 counts as none.
FAINTEST = 10.0


@dataclass(slots=True)
class Glances:
    """Distinct pairs of word numbers, sorted by the later word."""

    later: np.ndarray
    earlier: np.ndarray
    # For each pair of mentions, the rows for the antecedent's head and for the two words before it.
    # One past the last row stands for a pair out of reach.
    rows: np.ndarray


def glances(tokens: np.ndarray, anaphor: np.ndarray, antecedent: np.ndarray) -> Glances:
    """`tokens` has each mention's head and first word in its first two columns."""
    head, (other, first) = tokens[anaphor, 0].astype(np.int64), tokens[antecedent, :2].T
    others = np.maximum(other - np.arange(3)[:, None], first)
    distance = np.abs(head - others)
    in_reach = (distance > 0) & (distance <= REACH)
    keys, found = np.unique((np.maximum(head, others) * REACH + distance - 1)[in_reach], return_inverse=True)
    rows = np.full(distance.shape, len(keys), np.int32)
    rows[in_reach] = found
    later, back = np.divmod(keys, REACH)
    return Glances(later, later - back - 1, rows)
