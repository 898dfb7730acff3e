"""How often a third-person pronoun's chosen antecedent is in its gold chain."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from kbcoref.document import Document, Mention, Span
from kbcoref.evaluation.key import Key, Tally, links
from kbcoref.evaluation.metrics import ratio

_THIRD_PERSON = frozenset(
    "he him his himself she her hers herself it its itself they them their theirs themselves themself".split()
)


@dataclass(frozen=True, slots=True)
class PronounAccuracy:
    total: int = 0
    answers: Tally = field(default_factory=Tally)

    def __add__(self, other: PronounAccuracy) -> PronounAccuracy:
        return PronounAccuracy(self.total + other.total, self.answers + other.answers)

    def as_json(self) -> dict[str, Any]:
        def shares(right: int) -> dict[str, float]:
            answered = ratio(right, self.answers.links)
            return {"correct": right, "accuracy": ratio(right, self.total), "accuracy_answered": answered}

        counts = {"total": self.total, "answered": self.answers.links}
        return {**counts, **shares(self.answers.right), "by_head": shares(self.answers.right_by_head)}


def pronoun_accuracy(key: Key, result: Document) -> PronounAccuracy:
    pronouns = [
        span
        for chain in key.chains
        for span in chain
        if len(chain) > 1 and result.text[span.start : span.end].lower() in _THIRD_PERSON
    ]
    chosen = _choices(result)
    answers = sum((key.judge(*chosen[span]) for span in pronouns if span in chosen), Tally())
    return PronounAccuracy(len(pronouns), answers)


def _choices(result: Document) -> dict[Span, tuple[Mention, Mention]]:
    chosen = {}
    for mention, antecedent in links(result):
        chosen[mention.span] = mention, antecedent
        # A chain's first mention has no link, so a pronoun that points ahead is recorded on its referent.
        if antecedent.link is None and mention.kind != "pronoun":
            chosen.setdefault(antecedent.span, (antecedent, mention))
    return chosen
