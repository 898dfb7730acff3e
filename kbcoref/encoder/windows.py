"""Cut a text into windows of word pieces, and find pairs of words in them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import cast

import numpy as np
from tokenizers import Tokenizer

from kbcoref.encoder.bases import Base
from kbcoref.encoder.passage import OPENS, SPACE_AFTER, Passage
from kbcoref.ragged import ranges

# How many words back attention is read.
REACH = 128
_PIECES_PER_WORD = 12
_WORDS_KEPT = 50_000
# A window may end this many subwords early, to end with a sentence.
_SLACK = 64
_STOPS = frozenset(".?!")
_CLOSERS = frozenset("\"')")
_NO_SPACE_BEFORE = frozenset(". , ; : ! ? ) ] % - / n't ' 's 'm 're 've 'll 'd".split())
_NO_SPACE_AFTER = frozenset("( [ $ - /".split())


@dataclass(slots=True)
class Window:
    """Words `first` to `stop`. Those before `new` are context, repeated from the window before."""

    first: int
    new: int
    stop: int
    pieces: np.ndarray
    # For each word, where its pieces begin and how many it has.
    starts: np.ndarray
    sizes: np.ndarray


@dataclass(slots=True)
class PiecePairs:
    """Every piece of the later word with every piece of the earlier, for some of the pairs of words."""

    rows: np.ndarray
    # For each pair of pieces, its place in `rows`.
    owner: np.ndarray
    # A word's attention is the mean of its pieces'. One column for each head that is read.
    shares: np.ndarray
    # Where each of those is, in the window's flattened attention.
    places: np.ndarray


class Cutter:
    def __init__(self, base: Base, tokenizer: str) -> None:
        self._base = base
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # A text that speaks of "[SEP]" or "</s>" does not end there.
        self._tokenizer.encode_special_tokens = True
        marks = [self._tokenizer.token_to_id(mark) for mark in base.marks]
        self._opening, self._closing, self._unknown = cast(list[int], marks)
        self._pieces = lru_cache(_WORDS_KEPT)(self._split)

    def windows(self, passage: Passage) -> Iterator[Window]:
        split = [self._pieces(word) for word in _spaced(passage)]
        sizes = np.array([len(pieces) for pieces in split], int)
        room, context = self._base.window - 2, self._base.context
        for first, new, stop in _bounds(sizes, _likely_starts(passage), room, context):
            pieces = [self._opening, *chain.from_iterable(split[first:stop]), self._closing]
            own = sizes[first:stop]
            yield Window(first, new, stop, np.array(pieces), 1 + np.cumsum(own) - own, own)

    def _split(self, word: str) -> list[int]:
        # Half a surrogate pair is no text to the tokenizer.
        found = self._tokenizer.encode(word.encode(errors="replace").decode(), add_special_tokens=False)
        return found.ids[:_PIECES_PER_WORD] or [self._unknown]

    def piece_pairs(self, window: Window, later: np.ndarray, earlier: np.ndarray) -> PiecePairs:
        """`later` is sorted. A pair belongs to the window in which its later word is new."""
        rows = np.arange(*np.searchsorted(later, (window.new, window.stop)))
        rows = rows[earlier[rows] >= window.first]
        one, other = later[rows] - window.first, earlier[rows] - window.first
        owner, count = ranges(np.zeros_like(rows), window.sizes[one] * window.sizes[other])
        one, other = one[owner], other[owner]
        a, b = np.divmod(count, window.sizes[other])
        a, b = a + window.starts[one], b + window.starts[other]
        base, length = self._base, len(window.pieces)
        heads = np.array([base.watched.index(head) for head in base.looking_back + base.looking_ahead])
        ahead = (np.arange(len(heads)) >= len(base.looking_back)).astype(int)
        places = np.column_stack([a * length + b, b * length + a])[:, ahead] + heads * length * length
        shares = (1 / np.column_stack([window.sizes[one], window.sizes[other]])).astype(np.float32)[:, ahead]
        return PiecePairs(rows, owner, shares, places)


def _spaced(passage: Passage) -> Iterator[str]:
    """Each word with the space that print would put before it, however the input was spaced."""
    glued = quoted = False
    space_before = 1
    for word, (space_after, opens) in zip(
        passage.words, passage.cues[:, [SPACE_AFTER, OPENS]].tolist(), strict=True
    ):
        closing = False
        if word == '"':
            # Marks alternate only where their spacing says nothing, so that a stray one misleads no further.
            closing = not opens and (quoted if space_before == space_after else bool(space_after))
            quoted = not closing
        yield word if glued or closing or word.lower() in _NO_SPACE_BEFORE else " " + word
        glued = word in _NO_SPACE_AFTER or (word == '"' and quoted)
        space_before = space_after


def _likely_starts(passage: Passage) -> np.ndarray:
    """The numbers of the words that probably open a sentence."""
    words, spaces = passage.words, passage.cues[:, SPACE_AFTER]
    stops = [number for number, word in enumerate(words[:-1]) if word in _STOPS]
    after = [n + 1 + (not spaces[n] and words[n + 1] in _CLOSERS) for n in stops]
    return np.union1d(np.array(after, int), np.flatnonzero(passage.cues[:, OPENS]))


def _bounds(sizes: np.ndarray, starts: np.ndarray, room: int, context: int) -> Iterator[tuple[int, int, int]]:
    """Word numbers (first, first new, stop) of windows that each repeat the end of the one before."""
    ends = np.concatenate([[0], np.cumsum(sizes)])
    new = 0
    while new < len(sizes):
        first = int(np.searchsorted(ends, ends[new] - context))
        stop = int(np.searchsorted(ends, ends[first] + room, side="right")) - 1
        if stop < len(sizes) and (place := np.searchsorted(starts, stop, side="right")):
            start = int(starts[place - 1])
            stop = start if start > new and ends[stop] - ends[start] <= _SLACK else stop
        elif stop == len(sizes):
            # The last window has room to see more of what went before.
            first = int(np.searchsorted(ends, max(ends[stop] - room, ends[new] - 2 * context)))
        yield first, new, stop
        new = stop
