"""Resolve any text with knowledge and without, and gather what differs."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kbcoref.asides import resolved_apart
from kbcoref.evaluation.differences import Change, Differences, changes_json
from kbcoref.inputs import InputDocument
from kbcoref.loading import load_pipeline
from kbcoref.options import Options


@dataclass(frozen=True, slots=True)
class Changes:
    documents: int
    # Against no knowledge at all.
    changes: list[Change]
    # Against the built-in knowledge alone. None if the user has given neither a cache nor a lexicon.
    over_starter: list[Change] | None

    @classmethod
    def of_all(cls, found: Iterable[Changes]) -> Changes:
        listed = list(found)
        own = [one.over_starter for one in listed if one.over_starter is not None]
        changes = [change for one in listed for change in one.changes]
        return cls(len(listed), changes, [change for one in own for change in one] if own else None)

    def sections(self) -> dict[str, list[Change]]:
        """By who made them, with none told twice."""
        if self.over_starter is None:
            return {"Knowledge": self.changes}
        told = {(one.document, one.kind, one.start, one.end) for one in self.over_starter}
        others = [one for one in self.changes if (one.document, one.kind, one.start, one.end) not in told]
        return {"Your own knowledge": self.over_starter, "The built-in knowledge": others}

    def as_json(self) -> dict[str, Any]:
        own = None if self.over_starter is None else changes_json(self.over_starter)
        return {"documents": self.documents, **changes_json(self.changes), "over_starter": own}


class ChangeFinder:
    """Each arm reads the text itself, since a lexicon also changes which names are found."""

    def __init__(self, options: Options) -> None:
        self._informed = pipeline = load_pipeline(options)
        self._plain = pipeline.varied(knowledge=False, lexicon=None)
        has_own = pipeline.knowledge.has_user_cache or options.lexicon is not None
        self._starter = pipeline.varied(starter_only=True, lexicon=None) if has_own else None

    def __call__(self, document: InputDocument) -> Changes:
        informed, plain = (resolved_apart(arm, document) for arm in (self._informed, self._plain))
        knowledge, own = self._informed.knowledge, None
        if self._starter:
            own = Differences(informed, resolved_apart(self._starter, document), knowledge).changes()
        return Changes(1, Differences(informed, plain, knowledge).changes(), own)
