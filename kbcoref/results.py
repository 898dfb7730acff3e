"""Turn finished chains into the plain data that the user gets."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import Group
from kbcoref.document import Attribute, Chain, Document, Entity, Link, Mention, RunnerUp, Span
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing.tree import Parse
from kbcoref.rewriting.edits import Rewriter
from kbcoref.rewriting.labels import Labeller
from kbcoref.rewriting.naming import Namer, Naming, chain_type, name_of_pronouns

# A book has a hundred thousand attributes, but only a few hundred different ones.
_attribute = lru_cache(maxsize=4096)(Attribute)


def make_document(document_id: str, context: Context, groups: list[Group]) -> Document:
    parse, namer = context.parse, Namer(context)
    named = [(group, namer.choose(group.mentions)) for group in groups]
    rewriter = Rewriter(context, namer, named)
    chains = [_chain(context, group, naming, rewriter.labeller) for group, naming in named]
    sentences = [
        [Span(token.start, token.end) for token in parse.tokens[sentence.first : sentence.last + 1]]
        for sentence in parse.sentences
    ]
    return Document(document_id, parse.text, chains, rewriter.edits(), sentences, parse.warnings)


def _chain(context: Context, group: Group, naming: Naming, labeller: Labeller) -> Chain:
    mentions = [_mention(context.parse, mention, group.matches.get(mention)) for mention in group.mentions]
    if naming.names:
        name = naming.names[0].text
    elif naming.mention:
        name = labeller.name(naming.mention)
    else:
        name = name_of_pronouns(context, group.mentions)
    others = tuple([other.text for other in naming.names[1:]])
    return Chain(name, mentions, _entity(context, group), others, chain_type(group.mentions))


def _entity(context: Context, group: Group) -> Entity | None:
    """The chain's entity, if it is sure enough to be shown. Its surest name decides."""
    if group.entity is None:
        return None
    name_groups = [mention.name_group for mention in group.mentions if mention.name_group]
    linked = [one.confidence for one in name_groups if one.linked and one.linked.entity == group.entity]
    confidence = round(max(linked, default=group.entity.confidence), 3)
    return (
        replace(group.entity, confidence=confidence)
        if confidence >= context.options.min_entity_confidence
        else None
    )


def _mention(parse: Parse, mention: CandidateMention, match: Match | None) -> Mention:
    start, end = parse.span(mention.first, mention.last)
    attributes = [
        ("number", mention.number),
        ("person", mention.person),
        ("gender", mention.gender),
        ("animacy", mention.animacy),
        ("type", mention.entity_type),
        *(("category", category) for category in mention.categories),
    ]
    return Mention(
        start,
        end,
        parse.text[start:end],
        mention.kind,
        Span(mention.head.start, mention.head.end),
        None if match is None else _link(parse, match),
        tuple(
            [
                _attribute(name, attribute.value, attribute.source)
                for name, attribute in attributes
                if attribute
            ]
        ),
    )


def _link(parse: Parse, match: Match) -> Link:
    runner_up = None
    if match.runner_up is not None:
        other, confidence = match.runner_up
        runner_up = RunnerUp(None if other is None else parse.span(other.first, other.last), confidence)
    antecedent = parse.span(match.antecedent.first, match.antecedent.last)
    return Link(antecedent, match.sieve, match.rule, match.confidence, match.evidence, runner_up)
