"""GAP: answer a row's question from chains, and score the answers as its own scorer does."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kbcoref.document import Document, Mention, Span
from kbcoref.evaluation.metrics import Counts, Scores
from kbcoref.inputs import GapQuestion, InputDocument

Answers = tuple[bool, bool]

_GENDERS = {
    **dict.fromkeys(("she", "her", "hers"), "gap_feminine"),
    **dict.fromkeys(("he", "him", "his"), "gap_masculine"),
}
GAP_METRICS = ("gap", "gap_feminine", "gap_masculine")
_NAME_PARTICLES = frozenset("al bin da de del della der di du ibn la le van von y".split())


def gap_answers(question: GapQuestion, result: Document) -> Answers:
    """Whether the pronoun's chain holds the first name, and whether it holds the second."""
    pronoun = pronoun_mention(question, result)
    mentions = next((chain.mentions for chain in result.chains if pronoun in chain.mentions), [])
    return (
        any(_is_name(mention, question.a, result.text) for mention in mentions),
        any(_is_name(mention, question.b, result.text) for mention in mentions),
    )


def pronoun_mention(question: GapQuestion, result: Document) -> Mention | None:
    mentions = (mention for chain in result.chains for mention in chain.mentions)
    # "he and Ann" has the same head as "he".
    headed = [mention for mention in mentions if _overlap(mention.head, question.pronoun)]
    return next(
        (mention for mention in headed if not _is_plural(mention, question.pronoun, result.text)), None
    )


def _is_name(mention: Mention, name: Span, text: str) -> bool:
    """Holding the name is not enough: "Ann's brother", "the Ann Lee prize" and "Ann and Bob" are not Ann."""
    if not _overlap(mention.span, name) or _is_plural(mention, name, text):
        return False
    if _overlap(mention.head, name):
        return True
    if name.end <= mention.head.start:
        return mention.kind == "name" and _continues_name(text[name.end : mention.head.end])
    # OntoNotes makes one mention of "her daughter, Ann".
    before, after = text[mention.head.end : name.start], text[name.end : mention.end]
    return mention.kind == "noun" and before.strip() == "," and after.strip()[:1] in ("", ",")


def _continues_name(rest: str) -> bool:
    """GAP may mark only "Ann" in "Ann Lee"."""
    if re.match(r"s?\s?['’]|\s*,", rest):
        return False
    return all(word[0].isupper() or word in _NAME_PARTICLES for word in re.findall(r"\w+", rest))


def _is_plural(mention: Mention, name: Span, text: str) -> bool:
    """A coordination has its first member's head, so the head alone does not tell them apart."""
    plural = any((a.name, a.value) == ("number", "plural") for a in mention.attributes)
    return plural and bool(re.search(r"\b(and|or)\b|&", text[name.end : mention.end]))


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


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


def score_gap(rows: Iterable[tuple[InputDocument, Document]]) -> Scores:
    """Score pairs of a labelled row and its resolved text."""
    total = Scores(dict.fromkeys(GAP_METRICS, Counts()))
    for row, result in rows:
        assert row.question is not None
        total += score_answers(row, gap_answers(row.question, result))
    return total
