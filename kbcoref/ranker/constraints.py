"""What the ranker may not overrule: the lexicon, the speakers, people's names and hard agreement."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.clusters.agreement import genders_clash, is_third_person_pronoun
from kbcoref.clusters.binding import coarguments_before
from kbcoref.clusters.cannot_link import hold_two_people
from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import is_hidden
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.sieves.confidence import confidence
from kbcoref.sieves.discourse import discourse

_SURE_SPEAKERS = frozenset(
    {"narrator", "same-speech", "same-speaker", "speaker-label", "labelled-speaker", "quoted-speaker"}
)


def binding_matches(sieved: Context, ranked: Context) -> Iterator[Match]:
    """The sieves' links that stand whatever the ranker thinks. Each must be merged before the next."""
    made = {(match.mention, match.antecedent): match for match in sieved.clusters.matches}
    # The sieve runs again because its bans must fall on the ranker's clusters.
    for found in discourse(ranked):
        match = made.get((found.mention, found.antecedent))
        if match is not None and found.rule in _SURE_SPEAKERS:
            yield match
    is_full = sieved.options.scheme == "full"
    for match in sieved.clusters.matches:
        if is_hidden(match):
            if is_full:
                yield match
        elif _is_sure(match):
            yield match
    yield from _forms_of_one_name(sieved, ranked)


def _forms_of_one_name(sieved: Context, ranked: Context) -> Iterator[Match]:
    """ "Ann" and "Ann Hill" in a chain that a pronoun had joined before any sieve compared the two names."""
    first_with: dict[tuple[Cluster, str], CandidateMention] = {}
    for mention in sieved.mentions:
        for word in (*mention.person_name.given, mention.person_name.last) if mention.person_name else ():
            earlier = first_with.setdefault((sieved.clusters[mention], word), mention)
            if ranked.clusters[earlier] is not ranked.clusters[mention]:
                sieve, rule = "relaxed-head", "given-name"
                yield Match(
                    mention,
                    earlier,
                    rule,
                    sieve=sieve,
                    confidence=confidence(sieve, rule),
                    overrules_bans=True,
                )


def _is_sure(match: Match) -> bool:
    mention, antecedent = match.mention, match.antecedent
    if match.rule == "year":
        return True  # the training corpus leaves years unlinked, though its scheme links them
    if mention.excluded or antecedent.excluded:
        return False
    if mention.kind != NAME or antecedent.kind != NAME:
        return match.sieve == "lexical-chain" and any(fact.source == "lexicon" for fact in match.evidence)
    # One misplaced link must not cut a character of a novel in two.
    is_one_person = mention.person_name is not None and antecedent.person_name is not None
    return (
        is_one_person
        or match.sieve == "alias"
        or bool(mention.name_group and mention.name_group.is_from_lexicon)
    )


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
    one, other = ranked.clusters[mention], ranked.clusters[antecedent]
    if genders_clash(one, other):
        return False
    if not (one.attributes.names and other.attributes.names):
        return True
    if sieved.clusters[one.attributes.representative] is sieved.clusters[other.attributes.representative]:
        return True
    return not hold_two_people(one, other, ranked.knowledge)
