"""Cut a text into windows of word pieces, and find pairs of words in them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from kbcoref.ranker.columns import ranges
from kbcoref.ranker.encoder.bases import Base

# How many words back attention is read.
REACH = 128
_PIECES_PER_WORD = 12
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
        vocabulary = self._tokenizer.get_vocab()
        self._opening, self._closing, self._unknown = (vocabulary[mark] for mark in base.marks)

    def windows(self, words: Sequence[str]) -> Iterator[Window]:
        spaced = list(_spaced(words))
        known = {word: self._pieces(word) for word in set(spaced)}
        sizes = np.array([len(known[word]) for word in spaced])
        for first, new, stop in _bounds(sizes, self._base.window - 2, self._base.context):
            pieces = [self._opening, *(p for word in spaced[first:stop] for p in known[word]), self._closing]
            own = sizes[first:stop]
            yield Window(first, new, stop, np.array(pieces), 1 + np.cumsum(own) - own, own)

    def _pieces(self, word: str) -> list[int]:
        return self._tokenizer.encode(word, add_special_tokens=False).ids[:_PIECES_PER_WORD] or [
            self._unknown
        ]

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


def _spaced(words: Sequence[str]) -> Iterator[str]:
    """Each word with the space that print would put before it, however the input was spaced."""
    glued = quoted = False
    for word in words:
        closing = word == '"' and quoted
        # Half a surrogate pair is no text to the tokenizer.
        text = word.encode(errors="replace").decode()
        yield text if glued or closing or word.lower() in _NO_SPACE_BEFORE else " " + text
        quoted ^= word == '"'
        glued = word in _NO_SPACE_AFTER or (word == '"' and quoted)


def _bounds(sizes: np.ndarray, room: int, context: int) -> Iterator[tuple[int, int, int]]:
    """Word numbers (first, first new, stop) of windows that each repeat the end of the one before."""
    ends = np.concatenate([[0], np.cumsum(sizes)])
    new = 0
    while new < len(sizes):
        first = int(np.searchsorted(ends, ends[new] - context))
        # Windows are of one length, so that the last is not a scrap with little to see.
        left = ends[-1] - ends[first]
        count = -(-(left - context) // (room - context)) if left > room else 1
        length = min(room, (left + (count - 1) * context) // count + _PIECES_PER_WORD)
        stop = int(np.searchsorted(ends, ends[first] + length, side="right")) - 1
        yield first, new, stop
        new = stop
