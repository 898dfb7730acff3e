"""Sort a result's mistakes into kinds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from kbcoref.document import Document, Mention, Span
from kbcoref.evaluation.examples import Example, excerpt, quote, rule_name, spread
from kbcoref.evaluation.key import Key, links
from kbcoref.formats.gap_answers import gap_answers, pronoun_mention
from kbcoref.inputs import GapQuestion
from kbcoref.mentions.candidate import NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.parsing.tree import Token

_WORD_CLASSES = (("PRP", PRONOUN), ("NNP", NAME), ("NN", NOUN), ("VB", "verb"), ("CD", "number"))


@dataclass(frozen=True, slots=True)
class MistakeKind:
    name: str
    mistakes: list[Example]

    @property
    def details(self) -> list[tuple[str, int]]:
        return Counter(mistake.detail for mistake in self.mistakes).most_common()

    def as_json(self, examples: int) -> dict[str, Any]:
        shown = [mistake.as_json() for mistake in spread(self.mistakes, examples)]
        count = len(self.mistakes)
        return {"kind": self.name, "count": count, "details": dict(self.details), "examples": shown}


def by_kind(mistakes: list[Example]) -> list[MistakeKind]:
    """The commonest first."""
    kinds: dict[str, MistakeKind] = {}
    for mistake in mistakes:
        kinds.setdefault(mistake.kind, MistakeKind(mistake.kind, [])).mistakes.append(mistake)
    return sorted(kinds.values(), key=lambda kind: (-len(kind.mistakes), kind.name))


def find_mistakes(key: Key, result: Document, candidates: list[CandidateMention]) -> list[Example]:
    """Mentions are paired by head first, so that a wrong span is one mistake and not also a wrong link."""
    return [*_wrong_spans(key, result), *_wrong_links(key, result), *_missed_links(key, result, candidates)]


def _wrong_spans(key: Key, result: Document) -> Iterator[Example]:
    for chain in result.chains:
        for mention in chain.mentions:
            twin = key.twin(mention)
            if twin is not None and twin != mention.span:
                kind = (
                    "span too long"
                    if mention.end - mention.start > twin.end - twin.start
                    else "span too short"
                )
                detail = "at its end" if mention.start == twin.start else "at its start"
                context, note = excerpt(result.text, mention.span), f"gold: {quote(result.text, twin)}"
                yield Example(result.id, mention.span, kind, detail, context, note)


def _wrong_links(key: Key, result: Document) -> Iterator[Example]:
    for mention, antecedent in links(result):
        twin, other = key.twin(mention), key.twin(antecedent)
        if key.together(twin, other):
            continue
        if twin is None:
            kind, note = f"spurious {mention.kind}", "in no gold chain"
        else:
            kind, note = f"wrong antecedent of a {mention.kind}", _expected(key, twin, result.text)
        context = excerpt(result.text, mention.span, antecedent.span)
        yield Example(result.id, mention.span, kind, rule_name(mention), context, note)


def _expected(key: Key, span: Span, text: str) -> str:
    first = key.chains[key.chain_of[span]][0]
    return "gold: begins a new chain" if first == span else f"gold: {quote(text, first)}"


def _missed_links(key: Key, result: Document, candidates: list[CandidateMention]) -> Iterator[Example]:
    """One mistake for each piece, after the first, that a gold chain was broken into."""
    piece_of = {key.twin(m): number for number, chain in enumerate(result.chains) for m in chain.mentions}
    misled = {key.twin(m) for m, other in links(result) if not key.together(key.twin(m), key.twin(other))}
    filters: dict[int, str | None] = {}
    for mention in candidates:
        if filters.get(mention.head.start, "") is not None:
            filters[mention.head.start] = mention.excluded
    for chain in key.chains:
        seen: set[int | Span] = set()
        earlier = _Earlier(result.text)
        for span in (span for span in chain if span in key.heads):
            head, piece = key.heads[span], piece_of.get(span, span)
            word_class = _word_class(head)
            if span not in piece_of and filters.get(head.start, "") is not None:
                reason = filters.get(head.start)
                kind = "mention filtered out" if reason else "mention not found"
                context, note = excerpt(result.text, span), _expected(key, span, result.text)
                yield Example(result.id, span, kind, reason or word_class, context, note)
                continue
            if seen and piece not in seen and span not in misled:
                detail, antecedent = earlier.closest(span, head)
                context = excerpt(result.text, span, antecedent)
                yield Example(result.id, span, f"missed link from a {word_class}", detail, context)
            seen.add(piece)
            earlier.add(span, head)


class _Earlier:
    """The mentions of a gold chain so far, indexed to find the one that a link was easiest to make to."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._latest: dict[tuple[str, str], Span] = {}

    def _likenesses(self, span: Span, head: Token) -> list[tuple[str, str]]:
        if _word_class(head) == PRONOUN:
            return [(head.lower, "")]
        words = self._text[span.start : span.end].lower()
        return [("same words", words), ("same head", head.lower), ("different head", "")]

    def add(self, span: Span, head: Token) -> None:
        for likeness in [*self._likenesses(span, head), ("any", "")]:
            self._latest[likeness] = span

    def closest(self, span: Span, head: Token) -> tuple[str, Span]:
        if _word_class(head) == PRONOUN:
            return head.lower, self._latest["any", ""]
        for likeness in self._likenesses(span, head):
            if likeness in self._latest:
                return likeness[0], self._latest[likeness]
        return "after pronouns only", self._latest["any", ""]


def _word_class(head: Token) -> str:
    if head.tag == "DT":
        return PRONOUN
    return next(
        (name for prefix, name in _WORD_CLASSES if head.tag.startswith(prefix)), "word of another class"
    )


def find_gap_mistakes(question: GapQuestion, result: Document) -> list[Example]:
    answers = gap_answers(question, result)
    if question.answers is None or answers == question.answers:
        return []
    mention = pronoun_mention(question, result)
    return [gap_example(question, result, mention, _gap_kind(question.answers, answers, mention))]


def _gap_kind(gold: tuple[bool, bool], answers: tuple[bool, bool], mention: Mention | None) -> str:
    if all(answers):
        return "both names chosen"
    if any(answers):
        return "the other name chosen" if any(gold) else "a name chosen where neither is right"
    return "pronoun left unlinked" if mention is None else "linked to neither name"


def gap_example(question: GapQuestion, result: Document, mention: Mention | None, kind: str) -> Example:
    names = zip((question.a, question.b), question.answers or (False, False), strict=True)
    right = [name for name, is_right in names if is_right]
    note = "gold: " + (" and ".join(quote(result.text, name) for name in right) or "neither name")
    if mention is not None and mention.link is not None:
        note += f"; chosen: {quote(result.text, mention.link.antecedent)}"
    context = excerpt(result.text, question.pronoun, question.a, question.b)
    detail = "no link" if mention is None else rule_name(mention)
    return Example(result.id, question.pronoun, kind, detail, context, note)
