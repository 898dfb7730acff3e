"""Whether two clusters agree in number, person, gender, animacy, type and name."""

from __future__ import annotations

from collections.abc import Iterable

from kbcoref.clusters.clustering import Cluster
from kbcoref.document import Evidence
from kbcoref.english.attributes import PARSER_LABEL, SINGULAR, THIRD, AttributeValue
from kbcoref.english.names import PersonName
from kbcoref.english.titles import COURTESY_TITLES, TITLE_GENDERS
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.candidate import CandidateMention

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


def names_conflict(one: Cluster, other: Cluster, knowledge: Knowledge) -> bool:
    """Whether they hold the names of two people: Mr. and Mrs. Hill, or Ann Hill and Eve Hill."""
    return any(are_two_people(a, b, knowledge) for a in one.attributes.names for b in other.attributes.names)


def names_differ(one: Cluster, other: Cluster, knowledge: Knowledge) -> bool:
    """Whether both hold a person's name, and no word is shared. Only an alias could make them one."""
    ours = {word for name in one.attributes.names for word in (*name.given, name.last)}
    theirs = {word for name in other.attributes.names for word in (*name.given, name.last)}
    if not ours or not theirs or ours & theirs:
        return False
    return not any(knowledge.are_nicknames(a, b) for a in ours for b in theirs)


def are_two_people(a: PersonName | None, b: PersonName | None, knowledge: Knowledge) -> bool:
    if a is None or b is None or a == b:
        return False
    if _titles_conflict(a.title, b.title) or (a.generation and b.generation and a.generation != b.generation):
        return True
    if a.reserved and b.reserved:
        return True
    if a.given and b.given:
        if len(a.given) > 1 and len(b.given) > 1 and a.given[0] == b.given[0]:
            return {word[0] for word in a.given[1:]}.isdisjoint(word[0] for word in b.given[1:])
        if a.given[0] in (*b.given, b.last) or b.given[0] in (*a.given, a.last):
            return False
        return not _same_given_name(a.given[0], b.given[0], knowledge)
    if a.title and a.title == b.title and a.title in COURTESY_TITLES:
        return a.last != b.last and a.last not in b.given and b.last not in a.given
    return False


def _titles_conflict(one: str, other: str) -> bool:
    genders = TITLE_GENDERS.get(one), TITLE_GENDERS.get(other)
    return {one, other} == {"mrs", "miss"} or (None not in genders and genders[0] != genders[1])


def _same_given_name(one: str, other: str, knowledge: Knowledge) -> bool:
    if len(one) == 1 or len(other) == 1:
        return one[0] == other[0]
    return one == other or knowledge.are_nicknames(one, other)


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
