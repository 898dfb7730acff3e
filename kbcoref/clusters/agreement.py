"""Whether mentions and clusters agree in number, person, gender, animacy and type."""

from __future__ import annotations

from collections.abc import Iterable

from kbcoref.clusters.attributes import ClusterAttributes, Pool
from kbcoref.clusters.clustering import Cluster
from kbcoref.document import Evidence
from kbcoref.english.attributes import (
    ANIMATE,
    FEMALE,
    GUESS,
    INANIMATE,
    LINKED_ENTITY,
    MALE,
    NEUTER,
    NONBINARY,
    PARSER_LABEL,
    SINGULAR,
    THIRD,
    AttributeValue,
)
from kbcoref.mentions.candidate import INDEFINITE, NAME, NOUN, QUANTIFIED, CandidateMention
from kbcoref.parsing import deps

_ATTRIBUTES = ("gender", "animacy")
_NOT_KNOWLEDGE = frozenset({"grammar", "parser"})
_MOST_FACTS = 3


def clash(one: Cluster, other: Cluster, min_rank: int = PARSER_LABEL) -> str | None:
    """The name of an attribute on which their pooled attributes disagree, if there is one.

    An attribute below `min_rank` counts as unknown.
    """
    a, b = one.attributes, other.attributes
    for name, x, y in (
        ("number", a.number, b.number),
        ("gender", a.gender, b.gender),
        ("animacy", a.animacy, b.animacy),
        ("person", a.person, b.person),
        ("type", a.entity_type, b.entity_type),
    ):
        if x and y and x.values.isdisjoint(y.values) and x.rank >= min_rank and y.rank >= min_rank:
            return name
    return None


def is_third_person(mention: CandidateMention) -> bool:
    return mention.pronoun is None or mention.pronoun.person == THIRD


def is_third_person_pronoun(mention: CandidateMention) -> bool:
    """He, she, it or they, in any form."""
    return mention.pronoun is not None and mention.pronoun.base in ("he", "she", "it", "they")


def disagreement(
    pronoun: CandidateMention, candidate: CandidateMention, chain: Cluster, min_rank: int = PARSER_LABEL
) -> str | None:
    """The attribute that rules a candidate out, if one does. A value below `min_rank` counts as unknown."""
    if not is_third_person(candidate):
        return "person"
    attributes = chain.attributes
    for name, attribute, pool in (
        ("number", pronoun.number, attributes.number),
        ("animacy", pronoun.animacy, attributes.animacy),
        ("gender", pronoun.gender, attributes.gender),
    ):
        if attribute and pool and attribute.value not in pool.values and pool.rank >= min_rank:
            return name
    return None


def deciding_facts(pronoun: CandidateMention, chosen: Cluster, rivals: Iterable[Cluster]) -> list[Evidence]:
    """What knowledge says for the chosen chain, and against the nearby chains that it ruled out."""
    facts: dict[Evidence, None] = {}
    for chain in (chosen, *rivals):
        mention = chain.attributes.representative
        number = chain.attributes.number
        if mention.pronoun or (chain is not chosen and number and SINGULAR not in number.values):
            continue
        for attribute in _ATTRIBUTES:
            wanted, known = getattr(pronoun, attribute), getattr(mention, attribute)
            if not wanted or not known or known.source in _NOT_KNOWLEDGE:
                continue
            if (known.value == wanted.value) == (chain is chosen):
                facts[_evidence(mention, known, is_rival=chain is not chosen)] = None
                break
        if len(facts) == _MOST_FACTS:
            break
    return list(facts)


def _evidence(mention: CandidateMention, attribute: AttributeValue, *, is_rival: bool) -> Evidence:
    value = "inanimate" if attribute.value == "neuter" else attribute.value
    subject = mention.name or f'"{mention.head.lemma}"'
    fact = attribute.fact or f"{subject} is {value}"
    return Evidence(attribute.source, f"not {subject}: {fact}" if is_rival else fact)


def genders_clash(one: Cluster, other: Cluster) -> bool:
    """Only where a linked entity or the text gives both genders."""
    a, b = one.attributes.gender, other.attributes.gender
    return bool(a and b and min(a.rank, b.rank) >= LINKED_ENTITY and a.values.isdisjoint(b.values))


def possible_pronouns(mention: CandidateMention) -> tuple[str, ...]:
    """A quick first test, on the mention alone, that spares most chains the test of `pronoun_fit`."""
    if mention.pronoun is not None:
        if mention.pronoun.person != THIRD:
            return ()
        # A firm may be "it" and "they" by turns.
        return (mention.pronoun.base,) if mention.pronoun.base in ("he", "she") else ("it", "they")
    if mention.kind == NOUN and mention.number and mention.number.value != SINGULAR:
        return ("they",)
    if mention.kind == NOUN and mention.animacy and mention.animacy.value == INANIMATE:
        return ("it", "they") if mention.collective or not mention.number else ("it",)
    return ("he", "she", "it", "they")


def pronoun_fit(pronoun: CandidateMention, attributes: ClusterAttributes) -> list[str] | None:
    """The salience factors of how well a chain agrees, or None if it cannot."""
    number = _number_fit(pronoun, attributes)
    if number is None:
        return None
    animacy, gender = attributes.animacy, attributes.gender
    if pronoun.gender is None or pronoun.animacy is None:
        return [*number, "animate"] if animacy and ANIMATE in animacy.values else number
    clashing = [
        pool
        for pool, wanted in ((animacy, pronoun.animacy), (gender, pronoun.gender))
        if pool and wanted.value not in pool.values
    ]
    if clashing:
        doubtful = all(_may_be_mislabelled(attributes.representative, pool) for pool in clashing)
        return [*number, "a name that may be mislabelled"] if doubtful else None
    if gender is None:
        number.append("gender unknown")
    if animacy and INANIMATE not in animacy.values:
        number.append("animate")
    return number


def _may_be_mislabelled(main: CandidateMention, pool: Pool) -> bool:
    """A "Chelsea" that was taken for a place may be a person, but not "the Avon" nor "IBM"."""
    if main.kind != NAME:
        return False
    if not pool.values <= {NEUTER, INANIMATE}:
        return pool.rank == PARSER_LABEL
    is_acronym = main.name.isupper() and len(main.name) <= 4
    return pool.rank <= GUESS and not is_acronym and main.head.child(deps.DETERMINER) is None


def _number_fit(pronoun: CandidateMention, attributes: ClusterAttributes) -> list[str] | None:
    number, main = attributes.number, attributes.representative
    if number is None or pronoun.number is None:
        return ["number unknown"]
    is_plural = pronoun.number.value != SINGULAR
    genders = attributes.gender.values if attributes.gender else frozenset()
    is_gendered = not genders.isdisjoint((MALE, FEMALE))
    # One stray "they" in a character's chain must not open it to every later one.
    if is_plural and is_gendered and SINGULAR in number.values and not main.collective:
        return None
    if pronoun.number.value in number.values:
        return ["a collective"] if is_plural and SINGULAR in number.values else []
    if is_plural and attributes.animacy and ANIMATE in attributes.animacy.values:
        if NONBINARY in genders:
            return []
        is_anyone = main.kind != NAME and main.definiteness in (INDEFINITE, QUANTIFIED)
        return ["singular 'they'" if is_anyone else "singular 'they' for someone known"]
    return ["seems the wrong number"] if main.kind == NAME or main.collective else None
