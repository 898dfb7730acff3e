"""The sieves in their order.

A sieve is a generator of matches. Each match is merged before the sieve goes on, so it sees its own links.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from kbcoref.sieves.alias import alias
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context
from kbcoref.sieves.discourse import discourse
from kbcoref.sieves.head_match import strict_head_a
from kbcoref.sieves.lexical_chain import lexical_chain
from kbcoref.sieves.pronouns import pronouns
from kbcoref.sieves.string_match import exact_string, relaxed_string

Sieve = Callable[[Context], Iterator[Match]]

SIEVES: dict[str, Sieve] = {
    "discourse": discourse,
    "exact-string": exact_string,
    "relaxed-string": relaxed_string,
    "strict-head-a": strict_head_a,
    "alias": alias,
    "lexical-chain": lexical_chain,
    "pronouns": pronouns,
}


def run_sieves(context: Context) -> None:
    for name, sieve in SIEVES.items():
        if name in context.options.sieves:
            for match in sieve(context):
                if context.clusters.may_merge(match.phrase, match.antecedent):
                    match.sieve = name
                    context.clusters.merge(match)
