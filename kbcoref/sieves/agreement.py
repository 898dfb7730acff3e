"""Whether two clusters agree in number, person, gender, animacy, type and name."""

from __future__ import annotations

from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.names import PersonName
from kbcoref.mentions.phrase import PARSER_LABEL
from kbcoref.mentions.titles import COURTESY_TITLES, TITLE_GENDERS
from kbcoref.sieves.clusters import Cluster


def clash(one: Cluster, other: Cluster, min_rank: int = PARSER_LABEL) -> str | None:
    """The name of an attribute on which their pooled traits disagree, if there is one.

    A trait below `min_rank` counts as unknown.
    """
    a, b = one.profile, other.profile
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
    return any(are_two_people(a, b, knowledge) for a in one.profile.names for b in other.profile.names)


def names_differ(one: Cluster, other: Cluster, knowledge: Knowledge) -> bool:
    """Whether both hold a person's name, and no word is shared. Only an alias could make them one."""
    ours = {word for name in one.profile.names for word in (*name.given, name.last)}
    theirs = {word for name in other.profile.names for word in (*name.given, name.last)}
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
