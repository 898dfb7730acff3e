"""Turn finished chains into the plain data that the user gets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from types import MappingProxyType

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.events import find_events
from kbcoref.clusters.groups import find_groups
from kbcoref.clusters.scheme import FoundChain
from kbcoref.dialogue.speeches import Speech
from kbcoref.document import (
    Attribute,
    Chain,
    Document,
    Draft,
    Entity,
    Event,
    Excerpt,
    Group,
    Link,
    Mention,
    Quotation,
    RunnerUp,
    Span,
    Speaker,
)
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing.tree import Parse
from kbcoref.rewriting.edits import Rewriter
from kbcoref.rewriting.labels import Labeller
from kbcoref.rewriting.naming import Namer, Naming, chain_gender, chain_type, name_of_pronouns
from kbcoref.speakers.turns import turns_of

# A book has a hundred thousand attributes, but only a few hundred different ones.
_attribute = lru_cache(maxsize=4096)(Attribute)


def make_document(
    document_id: str,
    context: Context,
    found: list[FoundChain],
    calibration: Calibration,
    *,
    alone: Sequence[FoundChain] = (),
    speeches: Sequence[Speech] = (),
    names: Mapping[CandidateMention, str] = MappingProxyType({}),
) -> Document:
    """The chains of `alone` go only into its draft. `names` are those that corrections have settled."""
    parse, namer = context.parse, Namer(context, names)
    named = [(chain, namer.choose(chain.mentions)) for chain in found]
    groups = find_groups(context, found)
    rewriter = Rewriter(context, namer, named, groups, calibration)
    sentences = [
        [Span(token.start, token.end) for token in parse.tokens[sentence.first : sentence.last + 1]]
        for sentence in parse.sentences
    ]

    def excerpt(first: int, last: int) -> Excerpt:
        start, end = parse.span(first, last)
        return Excerpt(start, end, parse.text[start:end])

    chains = [_chain(context, chain, naming, rewriter.labeller) for chain, naming in named]
    drafted = chains + [_chain(context, one, namer.choose(one.mentions), rewriter.labeller) for one in alone]
    turns = tuple(turns_of(context, speeches, [*found, *alone], drafted))

    def shown(who: Speaker | None) -> Speaker | None:
        return replace(who, chain=None) if who and (who.chain or 0) >= len(chains) else who

    said = (
        Quotation(*span, shown(one.speaker), shown(one.addressee)) for one in turns for span in one.quotations
    )
    return Document(
        document_id,
        parse.text,
        chains,
        rewriter.edits(),
        sentences,
        parse.warnings,
        tuple(
            Group(excerpt(mention.first, mention.last), tuple(excerpt(m.first, m.last) for m in members))
            for mention, members in groups
        ),
        tuple(
            Event(excerpt(mention.first, mention.last), excerpt(verb.index, verb.index))
            for mention, verb in find_events(context, found)
        ),
        quotations=tuple(sorted(said, key=lambda quotation: (quotation.start, -quotation.end))),
        draft=Draft(drafted, turns),
    )


def _chain(context: Context, chain: FoundChain, naming: Naming, labeller: Labeller) -> Chain:
    mentions = [_mention(context.parse, mention, chain.matches.get(mention)) for mention in chain.mentions]
    others = tuple([other.text for other in naming.names[1:]])
    return Chain(
        _name(context, chain.mentions, naming, labeller),
        mentions,
        _entity(context, chain),
        others,
        chain_type(chain.mentions),
        chain_gender(chain.mentions),
    )


def _name(context: Context, mentions: list[CandidateMention], naming: Naming, labeller: Labeller) -> str:
    if naming.names:
        return naming.names[0].text
    return labeller.name(naming.mention) if naming.mention else name_of_pronouns(context, mentions)


def _entity(context: Context, chain: FoundChain) -> Entity | None:
    """The chain's entity, if it is sure enough to be shown. Its surest name decides."""
    if chain.entity is None:
        return None
    name_groups = [mention.name_group for mention in chain.mentions if mention.name_group]
    linked = [one.confidence for one in name_groups if one.linked and one.linked.entity == chain.entity]
    confidence = round(max(linked, default=chain.entity.confidence), 3)
    return (
        replace(chain.entity, confidence=confidence)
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
