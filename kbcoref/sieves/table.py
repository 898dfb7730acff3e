"""The sieves in their order.

A sieve is a generator of matches. Each match is merged before the sieve goes on, so it sees its own links.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.confidence import confidence
from kbcoref.clusters.context import Context
from kbcoref.clusters.people import hold_two_people
from kbcoref.sieves.alias import alias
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


# These go by the words alone, and leave each chain with its fullest name.
BEFORE_LINKING: dict[str, Sieve] = {
    "discourse": discourse,
    "exact-string": exact_string,
    "relaxed-string": relaxed_string,
    "precise-constructs": precise_constructs,
    "strict-head-a": strict_head_a,
    "strict-head-b": strict_head_b,
    "strict-head-c": strict_head_c,
    "proper-head": proper_head,
}
# These need to know whose name that is.
AFTER_LINKING: dict[str, Sieve] = {
    "alias": alias,
    "relaxed-head": relaxed_head,
    "lexical-chain": lexical_chain,
    "pronouns": _pronouns_and_possessions,
}
SIEVES = BEFORE_LINKING | AFTER_LINKING
# One stray link by these could join two people's names, and so every mention of both.
_BLIND_TO_NAMES = frozenset(
    {"discourse", "strict-head-a", "strict-head-b", "strict-head-c", "lexical-chain", "pronouns"}
)


def run_sieves(context: Context, names: Iterable[str]) -> None:
    """Run those of them that the options choose."""
    for name in names:
        if name in context.options.sieves:
            run_sieve(context, name)


def run_sieve(context: Context, name: str) -> None:
    clusters = context.clusters
    for match in SIEVES[name](context):
        if not clusters.may_merge(match.mention, match.antecedent, match.overrules_bans):
            continue
        one, other = clusters[match.mention], clusters[match.antecedent]
        if name in _BLIND_TO_NAMES and hold_two_people(one, other, context.knowledge):
            continue
        match.sieve = name
        match.confidence = confidence(name, match.rule)
        clusters.merge(match)
