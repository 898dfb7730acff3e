"""Numbers for the values of categorical features."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import count

import numpy as np

from kbcoref.errors import ModelError

# Each field with all its values, or with None if it is an open class, such as a word or a parser's tag.
Fields = Mapping[str, frozenset[str] | None]

# The row of a value that the vocabulary lacks, such as another parser's tag.
UNKNOWN = 0


class Vocabulary:
    """One numbering over all the fields that a network reads. It is stored with the weights."""

    def __init__(self, fields: Mapping[str, Mapping[str, int]]) -> None:
        self.fields = fields
        self.size = 1 + sum(map(len, fields.values()))

    @classmethod
    def of(cls, fields: Mapping[str, Iterable[str]]) -> Vocabulary:
        rows = count(UNKNOWN + 1)
        return cls({name: dict(zip(sorted(values), rows, strict=False)) for name, values in fields.items()})

    def table(self, columns: Mapping[str, Iterable[str]], allowed: Fields) -> np.ndarray:
        """One row for each item, and one column for each of the fields that it has."""
        known = (name for name in columns if name in self.fields)
        return np.array([self._numbers(n, list(columns[n]), allowed[n]) for n in known], np.int16).T

    def _numbers(self, name: str, values: list[str], allowed: frozenset[str] | None) -> list[int]:
        if allowed is not None and not allowed.issuperset(values):
            raise ModelError(
                f"The ranker's column {name!r} has no value {min(set(values) - allowed)!r}. "
                "Use the engine 'sieves', and report this."
            )
        known = self.fields[name]
        return [known.get(value, UNKNOWN) for value in values]
