"""How a build tells its caller what it is doing, and what it did."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field


class Observer:
    """Silent. The command line has one that speaks."""

    def progress(self, task: str, done: int, total: int) -> None:
        pass

    def note(self, message: str) -> None:
        pass

    def warn(self, message: str) -> None:
        pass


@dataclass
class Outcome:
    # The number of records that are new or different, by source.
    changed: Counter[str] = field(default_factory=Counter)
    # Failures that did not stop the rest of the build.
    errors: list[str] = field(default_factory=list)
