"""How many of a corpus's names get the right Wikidata id."""

from __future__ import annotations

from bisect import bisect_left
from dataclasses import dataclass
from typing import Any

from kbcoref.document import Document
from kbcoref.evaluation.metrics import ratio
from kbcoref.inputs import InputDocument


@dataclass(frozen=True)
class LinkScores:
    # Labelled names that have an id; those that were given one; and those given the right one.
    due: int = 0
    given: int = 0
    right: int = 0

    def __add__(self, other: LinkScores) -> LinkScores:
        return LinkScores(self.due + other.due, self.given + other.given, self.right + other.right)

    def as_json(self) -> dict[str, Any]:
        return {
            "names": self.due,
            "given": self.given,
            "correct": self.right,
            "precision": ratio(self.right, self.given),
            "recall": ratio(self.right, self.due),
            "f1": ratio(2 * self.right, self.given + self.due),
        }


def score_links(document: InputDocument, result: Document) -> LinkScores:
    """A label gets the ids of the names whose heads it holds. Any id that is labelled inside it is right."""
    said = sorted(
        (mention.head.start, chain.entity.id)
        for chain in result.chains
        if chain.entity and chain.entity.id.startswith("wikidata:")
        for mention in chain.mentions
        if mention.kind == "name"
    )
    scores = LinkScores()
    for (start, end), accepted, is_known in document.gold_links or ():
        ids = {found for _, found in said[bisect_left(said, (start, "")) : bisect_left(said, (end, ""))]}
        scores += LinkScores(is_known, bool(ids), not ids.isdisjoint(accepted))
    return scores
