"""Whether a pronoun agrees with a whole chain, and which facts about the world decided that."""

from __future__ import annotations

from collections.abc import Iterable

from kbcoref.document import Evidence
from kbcoref.mentions.phrase import PARSER_LABEL, SINGULAR, THIRD, Phrase, Trait
from kbcoref.sieves.clusters import Cluster

_ATTRIBUTES = ("gender", "animacy")
_NOT_KNOWLEDGE = frozenset({"grammar", "parser"})
_MOST_FACTS = 3


def is_third_person(phrase: Phrase) -> bool:
    return phrase.pronoun is None or phrase.pronoun.person == THIRD


def is_third_person_pronoun(phrase: Phrase) -> bool:
    """He, she, it or they, in any form."""
    return phrase.pronoun is not None and phrase.pronoun.base in ("he", "she", "it", "they")


def disagreement(
    pronoun: Phrase, candidate: Phrase, chain: Cluster, min_rank: int = PARSER_LABEL
) -> str | None:
    """The attribute that rules a candidate out, if one does. A trait below `min_rank` counts as unknown."""
    if not is_third_person(candidate):
        return "person"
    profile = chain.profile
    for name, trait, pool in (
        ("number", pronoun.number, profile.number),
        ("animacy", pronoun.animacy, profile.animacy),
        ("gender", pronoun.gender, profile.gender),
    ):
        if trait and pool and trait.value not in pool.values and pool.rank >= min_rank:
            return name
    return None


def deciding_facts(pronoun: Phrase, chosen: Cluster, rivals: Iterable[Cluster]) -> list[Evidence]:
    """What knowledge says for the chosen chain, and against the nearby chains that it ruled out."""
    facts: dict[Evidence, None] = {}
    for chain in (chosen, *rivals):
        phrase = chain.profile.representative
        number = chain.profile.number
        if phrase.pronoun or (chain is not chosen and number and SINGULAR not in number.values):
            continue
        for attribute in _ATTRIBUTES:
            wanted, trait = getattr(pronoun, attribute), getattr(phrase, attribute)
            if not wanted or not trait or trait.source in _NOT_KNOWLEDGE:
                continue
            if (trait.value == wanted.value) == (chain is chosen):
                facts[_evidence(phrase, trait, is_rival=chain is not chosen)] = None
                break
        if len(facts) == _MOST_FACTS:
            break
    return list(facts)


def _evidence(phrase: Phrase, trait: Trait, *, is_rival: bool) -> Evidence:
    value = "inanimate" if trait.value == "neuter" else trait.value
    subject = phrase.name or f'"{phrase.head.lemma}"'
    fact = trait.fact or f"{subject} is {value}"
    return Evidence(trait.source, f"not {subject}: {fact}" if is_rival else fact)
