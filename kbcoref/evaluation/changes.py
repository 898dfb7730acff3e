"""The links that knowledge mended, and those that it broke."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kbcoref.document import Document, Mention, Span
from kbcoref.evaluation.examples import Example, excerpt, quote, rule_name
from kbcoref.evaluation.key import Key, links
from kbcoref.evaluation.mistakes import gap_example
from kbcoref.formats.gap_answers import gap_answers, pronoun_mention
from kbcoref.inputs import GapQuestion
from kbcoref.options import KNOWLEDGE_SOURCES

ADDED_RIGHT, CORRECTED, REMOVED_WRONG = "right link added", "wrong link corrected", "wrong link removed"
ADDED_WRONG, SPOILED, REMOVED_RIGHT = "wrong link added", "right link made wrong", "right link removed"
MENDED = (ADDED_RIGHT, CORRECTED, REMOVED_WRONG)

# Whether the link is right without knowledge and with it. None is no link.
_KINDS: dict[tuple[bool | None, bool | None], str] = {
    (None, True): ADDED_RIGHT,
    (False, True): CORRECTED,
    (False, None): REMOVED_WRONG,
    (None, False): ADDED_WRONG,
    (True, False): SPOILED,
    (True, None): REMOVED_RIGHT,
}


class _Decision(NamedTuple):
    mention: Mention
    antecedent: Span
    right: bool


def changed_links(key: Key, informed: Document, plain: Document) -> Iterator[Example]:
    before, after = _decisions(key, plain), _decisions(key, informed)
    for span in sorted(before.keys() | after.keys()):
        old, new = before.get(span), after.get(span)
        kind = _KINDS.get((old.right if old else None, new.right if new else None))
        if kind and (shown := new or old):
            notes = _facts(new.mention) if new else []
            if old and new:
                notes.append(f"without knowledge: {quote(plain.text, old.antecedent)}")
            context = excerpt(plain.text, span, shown.antecedent)
            yield Example(plain.id, span, kind, rule_name(shown.mention), context, "; ".join(notes))


def _decisions(key: Key, result: Document) -> dict[Span, _Decision]:
    return {
        mention.span: _Decision(mention, antecedent.span, bool(key.judge(mention, antecedent).right_by_head))
        for mention, antecedent in links(result)
    }


def _facts(mention: Mention) -> list[str]:
    """What knowledge said, without the rest of the link's reasoning."""
    evidence = mention.link.evidence if mention.link else ()
    return [f"{item.fact} ({item.source})" for item in evidence if item.source in KNOWLEDGE_SOURCES]


def changed_answer(question: GapQuestion, informed: Document, plain: Document) -> Iterator[Example]:
    old, new = gap_answers(question, plain), gap_answers(question, informed)
    if (old == question.answers) != (new == question.answers):
        verdicts = [answers == question.answers if any(answers) else None for answers in (old, new)]
        kind = _KINDS[verdicts[0], verdicts[1]]
        yield gap_example(question, informed, pronoun_mention(question, informed), kind)
