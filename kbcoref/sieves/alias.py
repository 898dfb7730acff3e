"""The alias sieve: two names of one thing."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.entities import is_plain
from kbcoref.clusters.wording import is_nested
from kbcoref.document import Evidence
from kbcoref.english.attributes import STATED
from kbcoref.linking.statements import stated_aliases
from kbcoref.mentions.candidate import INDEFINITE, NOUN, CandidateMention, NameGroup
from kbcoref.parsing import deps
from kbcoref.sieves.defined_terms import defined_terms

_MOST_TRIED = 5
_LIST_GAP = 6


def alias(context: Context) -> Iterator[Match]:
    yield from _stated(context)
    yield from defined_terms(context)
    yield from _same_entity(context)


def _stated(context: Context) -> Iterator[Match]:
    """ "X, also known as Y" holds for the rest of the text."""
    clusters = context.clusters
    for name, earlier, cue in stated_aliases(context.parse, context.candidates):
        if name.name_group is None or (earlier.name_group is None and earlier.kind != NOUN):
            continue
        # OntoNotes does not count the name that is being given as a mention, but its later uses.
        uses = (use for use in name.name_group.mentions if use is not name and not use.excluded)
        use = name if context.options.scheme == "full" else next(uses, None)
        if use is not None and clusters[use] is not clusters[earlier]:
            known = earlier.name_group or NameGroup(f"the {earlier.head.text}")
            _let_the_text_win(clusters[use], name.name_group, clusters[earlier], known)
            fact = f'"{cue}" gives {name.name_group.name} as a name of {known.name}'
            yield _match(use, _clearest(context, earlier), "stated", (Evidence("text", fact),))


def _let_the_text_win(second: Cluster, given: NameGroup, first: Cluster, known: NameGroup) -> None:
    """Whatever a cache knows by the second name is not what this text means by it. The lexicon still wins."""
    if given.is_from_lexicon:
        first.entity = first.entity if known.is_from_lexicon else None
    elif first.entity or " " not in given.name:
        second.entity = None


def _same_entity(context: Context) -> Iterator[Match]:
    uses_caches = "alias" not in context.options.without_uses
    latest: dict[str, CandidateMention] = {}
    given = set() if context.options.scheme == "full" else _names_being_given(context)
    for mention in context.mentions:
        name_group, cluster = mention.name_group, context.clusters[mention]
        if name_group is None or name_group.linked is None or name_group.linked.entity != cluster.entity:
            continue
        # Before a noun, a name says what kind of thing that is: "US dollars".
        is_use = uses_caches and mention not in given and mention.head.dep not in deps.PREMODIFIERS
        if not (name_group.is_from_lexicon or is_use):
            continue
        earlier = latest.get(name_group.linked.entity.id)
        if earlier is not None and context.clusters[earlier] is not cluster:
            if name_group.is_from_lexicon:
                yield Match(mention, earlier, "lexicon", _evidence(mention, earlier), overrules_bans=True)
            elif earlier.name_group is not name_group and _may_be_one(context, mention, earlier):
                one, other = _clearest(context, mention), _clearest(context, earlier)
                yield _match(one, other, "same-entity", _evidence(mention, earlier))
        if earlier is None or (context.clusters[earlier] is context.clusters[mention] and is_plain(mention)):
            latest[name_group.linked.entity.id] = mention


def _clearest(context: Context, name: CandidateMention) -> CandidateMention:
    """The use of a name that shows a link best: one with no clause or modifier, if its chain has one."""
    uses = name.name_group.mentions[:_MOST_TRIED] if name.name_group else []
    same = (use for use in uses if not use.excluded and context.clusters[use] is context.clusters[name])
    return next(filter(is_plain, (name, *same)), name)


def _names_being_given(context: Context) -> set[CandidateMention]:
    return {name for name, _, _ in stated_aliases(context.parse, context.candidates)}


def _match(
    one: CandidateMention, other: CandidateMention, rule: str, evidence: tuple[Evidence, ...]
) -> Match:
    earlier, later = sorted((one, other), key=lambda mention: mention.index)
    return Match(later, earlier, rule, evidence)


def _may_be_one(context: Context, mention: CandidateMention, earlier: CandidateMention) -> bool:
    if is_nested(mention, earlier) or INDEFINITE in (mention.definiteness, earlier.definiteness):
        return False
    if 0 < mention.first - earlier.last <= 2:
        return False  # "Washington, D.C."
    # Members of one list are different things.
    if mention.head.dep == deps.CONJUNCT and mention.first - earlier.last <= _LIST_GAP:
        return False
    return clash(context.clusters[mention], context.clusters[earlier], STATED) is None


def _evidence(mention: CandidateMention, earlier: CandidateMention) -> tuple[Evidence, ...]:
    name_groups = [candidate.name_group for candidate in (earlier, mention) if candidate.name_group]
    if namings := tuple(dict.fromkeys(name_group.naming for name_group in name_groups if name_group.naming)):
        return namings
    return tuple(
        Evidence(r.linked.source, f"{r.name} is {r.linked.entity.id}") for r in name_groups[:1] if r.linked
    )
