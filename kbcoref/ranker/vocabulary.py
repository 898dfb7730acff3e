"""Numbers for the values of categorical features."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

from kbcoref.errors import ModelError

# Each field with all its values, or with None if it is an open class, such as a word or a parser's tag.
Fields = Mapping[str, frozenset[str] | None]

# The row of a value that its field allows, but that training never met.
UNKNOWN = 0


class Vocabulary:
    """One numbering over all fields. It is stored with the weights."""

    def __init__(self, fields: Mapping[str, Mapping[str, int]] | None = None) -> None:
        self.fields = {name: dict(values) for name, values in (fields or {}).items()}
        # Only training adds values.
        self.grows = fields is None
        self.size = 1 + sum(map(len, self.fields.values()))

    def table(self, columns: Mapping[str, Iterable[str]], allowed: Fields) -> np.ndarray:
        """One row for each item, one column for each field."""
        numbers = [self._numbers(name, list(values), allowed[name]) for name, values in columns.items()]
        return np.array(numbers, np.int32).T

    def _numbers(self, name: str, values: list[str], allowed: frozenset[str] | None) -> list[int]:
        if allowed is not None and not allowed.issuperset(values):
            raise ModelError(
                f"The ranker's column {name!r} has no value {min(set(values) - allowed)!r}. "
                "Use the engine 'sieves', and report this."
            )
        known = self.fields.setdefault(name, {})
        if self.grows:
            for value in values:
                if value not in known:
                    known[value] = self.size
                    self.size += 1
        return [known.get(value, UNKNOWN) for value in values]
