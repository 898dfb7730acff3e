"""Numbers for the values of categorical features."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import numpy as np

UNKNOWN = 0


class Vocabulary:
    """One numbering over all fields. It is stored with the weights, so rules may be renamed or added."""

    def __init__(self, fields: Mapping[str, Mapping[str, int]] | None = None) -> None:
        self.fields = {name: dict(values) for name, values in (fields or {}).items()}
        # Only training adds values.
        self.grows = fields is None
        self.size = 1 + sum(map(len, self.fields.values()))

    def table(self, columns: Mapping[str, Iterable[str]]) -> np.ndarray:
        """One row for each item, one column for each field."""
        return np.array([self._numbers(name, values) for name, values in columns.items()], np.int32).T

    def _numbers(self, name: str, values: Iterable[str]) -> list[int]:
        known = self.fields.setdefault(name, {})
        if self.grows:
            values = list(values)
            for value in values:
                if value not in known:
                    known[value] = self.size
                    self.size += 1
        return [known.get(value, UNKNOWN) for value in values]
