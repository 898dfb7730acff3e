"""From the scores of each word's class to whole names."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from kbcoref.english import entity_types
from kbcoref.reader.analysis import ListedName, Name

_NAMED_TYPES = len(entity_types.ALL) - len(entity_types.NUMERIC)


class NameScores:
    """The edges are settled before the types, so that doubt about a name's type cannot cut it in two."""

    def __init__(self, scores: np.ndarray, sentence_starts: list[int]) -> None:
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        begins, goes_on = chances[:, 1::2], chances[:, 2::2]
        self._inside = chances[:, 0] < 0.5
        self._joined = self._inside & (goes_on.sum(axis=1) > begins.sum(axis=1))
        self._joined[sentence_starts] = False
        self._by_type = np.log(begins + goes_on + 1e-6)
        self._starts = set(sentence_starts)

    def names(self, listed: Sequence[ListedName], tags: Sequence[str]) -> list[Name]:
        """A listed name stands, unless it is a part of a longer one: the "Hill" of "Eve Hill"."""
        names = [Name(first, last, self._type(first, last)) for first, last in self._runs()]
        for first, last, kind in listed:
            # "Will you come?"
            is_other_word = first == last and first in self._starts and not tags[first].startswith("NN")
            met = [name for name in names if name.first <= last and first <= name.last]
            if any(n.first <= first and last <= n.last and n.last - n.first > last - first for n in met):
                continue
            if met or not is_other_word:
                names = [name for name in names if name not in met]
                names.append(Name(first, last, kind or self._type(first, last, _NAMED_TYPES)))
        return sorted(names)

    def _type(self, first: int, last: int, among: int | None = None) -> str:
        return entity_types.ALL[self._by_type[first : last + 1, :among].sum(axis=0).argmax()]

    def _runs(self) -> Iterator[tuple[int, int]]:
        words, joined = np.flatnonzero(self._inside).tolist(), [*self._joined.tolist(), False]
        first = 0
        for place, word in enumerate(words):
            if not joined[word + 1]:
                yield words[first], word
                first = place + 1
