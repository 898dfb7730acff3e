"""Turn finished chains into the plain data that the user gets."""

from __future__ import annotations

from kbcoref.document import Attribute, Chain, Document, Link, Mention, RunnerUp, Span
from kbcoref.mentions.phrase import Phrase
from kbcoref.parsing.tree import Parse
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context
from kbcoref.sieves.scheme import Group


def make_document(document_id: str, context: Context, groups: list[Group]) -> Document:
    parse = context.parse
    chains = [
        Chain(
            group.phrases[0].text,
            [_mention(parse, phrase, group.matches.get(phrase)) for phrase in group.phrases],
            group.entity,
        )
        for group in groups
    ]
    sentences = [
        [Span(token.start, token.end) for token in parse.tokens[sentence.first : sentence.last + 1]]
        for sentence in parse.sentences
    ]
    return Document(document_id, parse.text, chains, [], sentences, parse.warnings)


def _mention(parse: Parse, phrase: Phrase, match: Match | None) -> Mention:
    start, end = parse.span(phrase.first, phrase.last)
    traits = [
        ("number", phrase.number),
        ("person", phrase.person),
        ("gender", phrase.gender),
        ("animacy", phrase.animacy),
        ("type", phrase.entity_type),
        *(("category", category) for category in phrase.categories),
    ]
    return Mention(
        start,
        end,
        parse.text[start:end],
        phrase.kind,
        Span(phrase.head.start, phrase.head.end),
        None if match is None else _link(parse, match),
        tuple([Attribute(name, trait.value, trait.source) for name, trait in traits if trait]),
    )


def _link(parse: Parse, match: Match) -> Link:
    runner_up = None
    if match.runner_up is not None:
        other, confidence = match.runner_up
        runner_up = RunnerUp(None if other is None else parse.span(other.first, other.last), confidence)
    antecedent = parse.span(match.antecedent.first, match.antecedent.last)
    return Link(antecedent, match.sieve, match.rule, match.confidence, match.evidence, runner_up)
