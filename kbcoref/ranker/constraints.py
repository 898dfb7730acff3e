"""What the ranker may not overrule: the lexicon, the speakers, people's names and hard agreement."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.mentions.phrase import LINKED_ENTITY, NAME, Phrase
from kbcoref.pronouns.agreement import is_third_person_pronoun
from kbcoref.pronouns.binding import ARGUMENT_DOMAIN, why_disjoint
from kbcoref.sieves.agreement import names_conflict, names_differ
from kbcoref.sieves.clusters import Cluster, Match
from kbcoref.sieves.confidence import confidence
from kbcoref.sieves.context import Context
from kbcoref.sieves.discourse import discourse
from kbcoref.sieves.scheme import is_hidden

_SURE_SPEAKERS = frozenset(
    {"narrator", "same-speech", "same-speaker", "speaker-label", "labelled-speaker", "quoted-speaker"}
)
_CLAUSE_REACH = 10


def binding_matches(sifted: Context, ranked: Context) -> Iterator[Match]:
    """The sieves' links that stand whatever the ranker thinks. Each must be merged before the next."""
    made = {(match.phrase, match.antecedent): match for match in sifted.clusters.matches}
    # The sieve runs again because its bans must fall on the ranker's clusters.
    for found in discourse(ranked):
        match = made.get((found.phrase, found.antecedent))
        if match is not None and found.rule in _SURE_SPEAKERS:
            yield match
    is_full = sifted.options.scheme == "full"
    for match in sifted.clusters.matches:
        if is_hidden(match):
            if is_full:
                yield match
        elif _is_sure(match):
            yield match
    yield from _forms_of_one_name(sifted, ranked)


def _forms_of_one_name(sifted: Context, ranked: Context) -> Iterator[Match]:
    """ "Ann" and "Ann Hill" in a chain that a pronoun had joined before any sieve compared the two names."""
    first_with: dict[tuple[Cluster, str], Phrase] = {}
    for phrase in sifted.mentions:
        for word in (*phrase.person_name.given, phrase.person_name.last) if phrase.person_name else ():
            earlier = first_with.setdefault((sifted.clusters[phrase], word), phrase)
            if ranked.clusters[earlier] is not ranked.clusters[phrase]:
                sieve, rule = "relaxed-head", "given-name"
                yield Match(
                    phrase,
                    earlier,
                    rule,
                    sieve=sieve,
                    confidence=confidence(sieve, rule),
                    overrules_bans=True,
                )


def _is_sure(match: Match) -> bool:
    phrase, antecedent = match.phrase, match.antecedent
    if match.rule == "year":
        return True  # the training corpus leaves years unlinked, though its scheme links them
    if phrase.excluded or antecedent.excluded:
        return False
    if phrase.kind != NAME or antecedent.kind != NAME:
        return match.sieve == "lexical-chain" and any(fact.source == "lexicon" for fact in match.evidence)
    # One misplaced link must not cut a character of a novel in two.
    is_one_person = phrase.person_name is not None and antecedent.person_name is not None
    return (
        is_one_person or match.sieve == "alias" or bool(phrase.referent and phrase.referent.is_from_lexicon)
    )


def disjoint_from(context: Context, phrase: Phrase) -> Iterator[Phrase]:
    """The phrases whose chains syntax closes to a pronoun: Ann, in "Ann saw her"."""
    if is_third_person_pronoun(phrase):
        for other in context.phrases[max(0, phrase.index - _CLAUSE_REACH) : phrase.index]:
            if other.sentence == phrase.sentence and why_disjoint(phrase, other) == ARGUMENT_DOMAIN:
                yield other


def may_join(sifted: Context, ranked: Context, phrase: Phrase, antecedent: Phrase) -> bool:
    """Whether their whole chains agree. The names of two people meet only where the sieves say so."""
    if not ranked.clusters.may_merge(phrase, antecedent):
        return False
    one, other = ranked.clusters[phrase], ranked.clusters[antecedent]
    if _genders_clash(one, other):
        return False
    if not (one.profile.names and other.profile.names):
        return True
    if sifted.clusters[one.profile.representative] is sifted.clusters[other.profile.representative]:
        return True
    return not (names_conflict(one, other, ranked.knowledge) or names_differ(one, other, ranked.knowledge))


def _genders_clash(one: Cluster, other: Cluster) -> bool:
    a, b = one.profile.gender, other.profile.gender
    return bool(a and b and min(a.rank, b.rank) >= LINKED_ENTITY and a.values.isdisjoint(b.values))
