"""The alias sieve: two names of one thing."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.document import Evidence
from kbcoref.knowledge.statements import stated_aliases
from kbcoref.mentions.phrase import INDEFINITE, STATED, Phrase
from kbcoref.parsing import deps
from kbcoref.sieves.agreement import clash
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context
from kbcoref.sieves.linking import is_plain
from kbcoref.sieves.wording import is_nested

_MOST_TRIED = 5
_LIST_GAP = 6


def alias(context: Context) -> Iterator[Match]:
    yield from _stated(context)
    yield from _same_entity(context)
    yield from _name_with_noun(context)


def _stated(context: Context) -> Iterator[Match]:
    clusters = context.clusters
    for name, earlier, cue in stated_aliases(context.parse, context.phrases):
        if name.referent and earlier.referent and clusters[name] is not clusters[earlier]:
            _let_the_text_win(context, name, earlier)
            fact = f'"{cue}" gives {name.referent.name} as a name of {earlier.referent.name}'
            yield Match(name, earlier, "stated", (Evidence("text", fact),))


def _let_the_text_win(context: Context, name: Phrase, earlier: Phrase) -> None:
    """Whatever a cache knows by the second name is not what this text means by it."""
    if name.referent and not name.referent.is_from_lexicon:
        first = context.clusters[earlier]
        if first.entity or " " not in name.referent.name:
            context.clusters[name].entity = None
    elif earlier.referent and not earlier.referent.is_from_lexicon:
        context.clusters[earlier].entity = None


def _same_entity(context: Context) -> Iterator[Match]:
    uses_caches = "alias" not in context.options.without_uses
    latest: dict[str, Phrase] = {}
    for mention in context.mentions:
        referent, cluster = mention.referent, context.clusters[mention]
        if referent is None or referent.thing is None or referent.thing.entity != cluster.entity:
            continue
        earlier = latest.get(referent.thing.entity.id)
        if earlier is not None and context.clusters[earlier] is not cluster:
            if referent.is_from_lexicon:
                yield Match(mention, earlier, "lexicon", _evidence(mention, earlier))
            elif uses_caches and earlier.referent is not referent and _may_be_one(context, mention, earlier):
                yield Match(mention, earlier, "same-entity", _evidence(mention, earlier))
        if earlier is None or (context.clusters[earlier] is context.clusters[mention] and is_plain(mention)):
            latest[referent.thing.entity.id] = mention


def _name_with_noun(context: Context) -> Iterator[Match]:
    """ "The Republic of Palau" is Palau, and "Pohnpei Island" is Pohnpei, if that is an island."""
    if "alias" in context.options.without_uses:
        return
    for mention in context.mentions:
        if mention.referent and (shorter := mention.referent.shorter):
            others = (
                other for other in shorter.phrases[:_MOST_TRIED] if not other.excluded and is_plain(other)
            )
            if other := next((other for other in others if _may_be_one(context, mention, other)), None):
                source = shorter.thing.source if shorter.thing else "text"
                fact = f"{mention.referent.name} only adds what {shorter.name} is"
                earlier, later = sorted((mention, other), key=lambda phrase: phrase.index)
                yield Match(later, earlier, "name-with-noun", (Evidence(source, fact),))


def _may_be_one(context: Context, mention: Phrase, earlier: Phrase) -> bool:
    if is_nested(mention, earlier) or INDEFINITE in (mention.definiteness, earlier.definiteness):
        return False
    # Members of one list are different things.
    if mention.head.dep == deps.CONJUNCT and mention.first - earlier.last <= _LIST_GAP:
        return False
    return clash(context.clusters[mention], context.clusters[earlier], STATED) is None


def _evidence(mention: Phrase, earlier: Phrase) -> tuple[Evidence, ...]:
    referents = [phrase.referent for phrase in (earlier, mention) if phrase.referent]
    if namings := tuple(dict.fromkeys(referent.naming for referent in referents if referent.naming)):
        return namings
    return tuple(
        Evidence(r.thing.source, f"{r.name} is {r.thing.entity.id}") for r in referents[:1] if r.thing
    )
