"""Answer a GAP row's question from the chains of its text."""

from __future__ import annotations

import re

from kbcoref.document import Document, Mention, Span
from kbcoref.inputs import GapQuestion

Answers = tuple[bool, bool]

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
