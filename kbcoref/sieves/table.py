"""The sieves in their order.

A sieve is a generator of matches. Each match is merged before the sieve goes on, so it sees its own links.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kbcoref.clusters.agreement import names_conflict, names_differ
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.entities import link_entities
from kbcoref.sieves.alias import alias
from kbcoref.sieves.confidence import confidence
from kbcoref.sieves.discourse import discourse
from kbcoref.sieves.head_match import same_possessor, strict_head_a, strict_head_b, strict_head_c
from kbcoref.sieves.lexical_chain import lexical_chain
from kbcoref.sieves.name_match import proper_head, relaxed_head
from kbcoref.sieves.precise_constructs import precise_constructs
from kbcoref.sieves.pronouns import pronouns
from kbcoref.sieves.string_match import exact_string, relaxed_string

Sieve = Callable[[Context], Iterator[Match]]


def _pronouns_and_possessions(context: Context) -> Iterator[Match]:
    yield from pronouns(context)
    yield from same_possessor(context)


SIEVES: dict[str, Sieve] = {
    "discourse": discourse,
    "exact-string": exact_string,
    "relaxed-string": relaxed_string,
    "precise-constructs": precise_constructs,
    "strict-head-a": strict_head_a,
    "strict-head-b": strict_head_b,
    "strict-head-c": strict_head_c,
    "proper-head": proper_head,
    "alias": alias,
    "relaxed-head": relaxed_head,
    "lexical-chain": lexical_chain,
    "pronouns": _pronouns_and_possessions,
}
# One stray link by these could join two people's names, and so every mention of both.
_BLIND_TO_NAMES = frozenset(
    {"discourse", "strict-head-a", "strict-head-b", "strict-head-c", "lexical-chain", "pronouns"}
)


def run_sieves(context: Context) -> None:
    """Run those that the options choose."""
    for name in SIEVES:
        if name == "alias":
            # By now each chain has its fullest name, and the later sieves need to know whose it is.
            link_entities(context)
        if name in context.options.sieves:
            run_sieve(context, name)


def run_sieve(context: Context, name: str) -> None:
    clusters = context.clusters
    for match in SIEVES[name](context):
        if not clusters.may_merge(match.mention, match.antecedent, match.overrules_bans):
            continue
        if name in _BLIND_TO_NAMES and _fuses_people(context, match):
            continue
        match.sieve = name
        match.confidence = confidence(name, match.rule)
        clusters.merge(match)


def _fuses_people(context: Context, match: Match) -> bool:
    one, other = context.clusters[match.mention], context.clusters[match.antecedent]
    if not (one.attributes.names and other.attributes.names):
        return False
    return names_differ(one, other, context.knowledge) or names_conflict(one, other, context.knowledge)
