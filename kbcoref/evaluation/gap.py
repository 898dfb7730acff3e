"""Score the answers to GAP's rows as its own scorer does."""

from __future__ import annotations

from kbcoref.evaluation.metrics import Counts, Scores
from kbcoref.formats.gap_answers import Answers
from kbcoref.inputs import InputDocument

_GENDERS = {
    **dict.fromkeys(("she", "her", "hers"), "gap_feminine"),
    **dict.fromkeys(("he", "him", "his"), "gap_masculine"),
}
GAP_METRICS = ("gap", "gap_feminine", "gap_masculine")


def score_answers(row: InputDocument, answers: Answers | None) -> Scores:
    """A row that was not answered counts as two false negatives, whatever its labels."""
    assert row.question is not None and row.question.answers is not None
    gold = row.question.answers
    if answers is None:
        counts = Counts(0, 2, 0, 0)
    else:
        right = sum(expected and given for expected, given in zip(gold, answers, strict=True))
        counts = Counts(right, sum(gold), right, sum(answers))
    return Scores({name: counts if name in ("gap", gender_metric(row)) else Counts() for name in GAP_METRICS})


def gender_metric(row: InputDocument) -> str | None:
    return _GENDERS.get(row.text[slice(*row.question.pronoun)].lower()) if row.question else None
