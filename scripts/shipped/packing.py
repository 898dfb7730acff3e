"""Lay the windows of several passages into one batch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.encoder.passage import CUE_ROWS, Passage, cue_rows
from kbcoref.encoder.windows import Cutter


class Packed(NamedTuple):
    """Windows side by side in rows of one length, so that short texts need little padding."""

    # [row, place]. Window 0 is padding.
    pieces: np.ndarray
    positions: np.ndarray
    windows: np.ndarray
    # The word of each subword, and the same only where that word is new. One past the last word is none.
    words: np.ndarray
    new_words: np.ndarray
    # For each word, with a row of zeros for none.
    cues: np.ndarray


def packed(passages: Sequence[Passage], cutter: Cutter, longest: int) -> Packed:
    windows, count = [], 0
    for passage in passages:
        windows += [(window, count) for window in cutter.windows(passage)]
        count += len(passage.words)
    length = min(longest, -(-max(len(window.pieces) for window, _ in windows) // 16) * 16)
    table = np.zeros((5, len(windows), length), np.int32)
    table[3:] = count
    used: list[int] = []
    for number, (window, offset) in enumerate(sorted(windows, key=lambda one: -len(one[0].pieces)), 1):
        size = len(window.pieces)
        row = next((row for row, filled in enumerate(used) if filled + size <= length), len(used))
        used += [0] * (row == len(used))
        own = table[:, row, used[row] : used[row] + size]
        own[0], own[1], own[2] = window.pieces, np.arange(size), number
        words = np.repeat(np.arange(window.first, window.stop), window.sizes)
        own[3, 1:-1], own[4, 1:-1] = offset + words, np.where(words >= window.new, offset + words, count)
        used[row] += size
    cues = np.zeros((count + 1, CUE_ROWS), np.uint8)
    np.put_along_axis(cues[:-1], cue_rows(np.concatenate([p.cues for p in passages])), 1, axis=1)
    return Packed(*table[:, : len(used)], cues)  # type: ignore[call-arg]
