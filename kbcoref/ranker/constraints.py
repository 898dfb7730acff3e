"""The links that the ranker may not make: against syntax, people's names or hard agreement."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.clusters.agreement import genders_clash, is_third_person_pronoun
from kbcoref.clusters.binding import coarguments_before
from kbcoref.clusters.cannot_link import hold_two_people
from kbcoref.clusters.context import Context
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.idioms import is_idiomatic_it


def disjoint_from(context: Context, mention: CandidateMention) -> Iterator[CandidateMention]:
    """The mentions whose chains syntax closes to a pronoun: Ann, in "Ann saw her"."""
    if is_third_person_pronoun(mention):
        yield from coarguments_before(mention, context.candidates)


def may_join(
    sieved: Context, ranked: Context, mention: CandidateMention, antecedent: CandidateMention
) -> bool:
    """Whether their whole chains agree. The names of two people meet only where the sieves say so."""
    if not ranked.clusters.may_merge(mention, antecedent):
        return False
    if any(
        one.excluded == "pleonastic" and is_idiomatic_it(ranked.parse.tokens, one.head)
        for one in (mention, antecedent)
    ):
        return False
    one, other = ranked.clusters[mention], ranked.clusters[antecedent]
    if genders_clash(one, other):
        return False
    if not (one.attributes.names and other.attributes.names):
        return True
    if sieved.clusters[one.attributes.representative] is sieved.clusters[other.attributes.representative]:
        return True
    return not hold_two_people(one, other, ranked.knowledge)
