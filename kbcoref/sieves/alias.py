"""The alias sieve: two names of one thing."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.document import Evidence
from kbcoref.knowledge.referents import Referent
from kbcoref.knowledge.statements import stated_aliases
from kbcoref.mentions.phrase import INDEFINITE, STATED, Phrase
from kbcoref.mentions.titles import TITLE_GENDERS
from kbcoref.parsing import deps
from kbcoref.sieves.agreement import clash
from kbcoref.sieves.clusters import Cluster, Match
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
    """ "X, also known as Y" holds for the rest of the text."""
    clusters = context.clusters
    for name, earlier, cue in stated_aliases(context.parse, context.phrases):
        if name.referent is None or earlier.referent is None:
            continue
        # OntoNotes does not count the name that is being given as a mention, but its later uses.
        uses = (use for use in name.referent.phrases if use is not name and not use.excluded)
        use = name if context.options.scheme == "full" else next(uses, None)
        if use is not None and clusters[use] is not clusters[earlier]:
            _let_the_text_win(clusters[use], name.referent, clusters[earlier], earlier.referent)
            fact = f'"{cue}" gives {name.referent.name} as a name of {earlier.referent.name}'
            clearest = next((p for p in earlier.referent.phrases[:_MOST_TRIED] if is_plain(p)), earlier)
            antecedent = clearest if clusters[clearest] is clusters[earlier] else earlier
            yield _match(use, antecedent, "stated", (Evidence("text", fact),))


def _let_the_text_win(second: Cluster, given: Referent, first: Cluster, known: Referent) -> None:
    """Whatever a cache knows by the second name is not what this text means by it. The lexicon still wins."""
    if given.is_from_lexicon:
        first.entity = first.entity if known.is_from_lexicon else None
    elif first.entity or " " not in given.name:
        second.entity = None


def _same_entity(context: Context) -> Iterator[Match]:
    uses_caches = "alias" not in context.options.without_uses
    latest: dict[str, Phrase] = {}
    given = set() if context.options.scheme == "full" else _names_being_given(context)
    for mention in context.mentions:
        referent, cluster = mention.referent, context.clusters[mention]
        if referent is None or referent.thing is None or referent.thing.entity != cluster.entity:
            continue
        is_use = uses_caches and mention not in given and _stands_for_its_bearer(context, mention, referent)
        if not (referent.is_from_lexicon or is_use):
            continue
        earlier = latest.get(referent.thing.entity.id)
        if earlier is not None and context.clusters[earlier] is not cluster:
            if referent.is_from_lexicon:
                yield Match(mention, earlier, "lexicon", _evidence(mention, earlier), overrules_bans=True)
            elif earlier.referent is not referent and _may_be_one(context, mention, earlier):
                one, other = _clearest(context, mention), _clearest(context, earlier)
                yield _match(one, other, "same-entity", _evidence(mention, earlier))
        if earlier is None or (context.clusters[earlier] is context.clusters[mention] and is_plain(mention)):
            latest[referent.thing.entity.id] = mention


def _clearest(context: Context, name: Phrase) -> Phrase:
    """The use of a name that shows a link best: one with no clause or modifier, if its chain has one."""
    uses = name.referent.phrases[:_MOST_TRIED] if name.referent else []
    same = (use for use in uses if not use.excluded and context.clusters[use] is context.clusters[name])
    return next(filter(is_plain, (name, *same)), name)


def _names_being_given(context: Context) -> set[Phrase]:
    return {name for name, _, _ in stated_aliases(context.parse, context.phrases)}


def _stands_for_its_bearer(context: Context, mention: Phrase, referent: Referent) -> bool:
    """Not so in "US dollars", "500 BC", "the Secretary of State" or "post-war France"."""
    if mention.head.dep in deps.PREMODIFIERS:
        return False
    if referent.naming and " " not in referent.name:
        above = mention.head.head
        if mention.first and context.parse.tokens[mention.first - 1].tag == "CD" and referent.name.isupper():
            return False
        is_in_title = above and above.lower == "of" and above.head and above.head.lower in TITLE_GENDERS
        if is_in_title and context.knowledge.nouns.is_frequent(referent.name.lower()):
            return False
    adjectives = (word for word in mention.head.children if word.dep == deps.ADJECTIVE)
    return referent.is_person or all(word.text in referent.name for word in adjectives)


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
                yield _match(mention, other, "name-with-noun", (Evidence(source, fact),))


def _match(one: Phrase, other: Phrase, rule: str, evidence: tuple[Evidence, ...]) -> Match:
    earlier, later = sorted((one, other), key=lambda phrase: phrase.index)
    return Match(later, earlier, rule, evidence)


def _may_be_one(context: Context, mention: Phrase, earlier: Phrase) -> bool:
    if is_nested(mention, earlier) or INDEFINITE in (mention.definiteness, earlier.definiteness):
        return False
    if 0 < mention.first - earlier.last <= 2:
        return False  # "Washington, D.C."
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
