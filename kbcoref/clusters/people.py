"""When two clusters, or two names, are two people. Bans that rest on speakers are kept by `Clustering`."""

from __future__ import annotations

from kbcoref.clusters.clustering import Cluster
from kbcoref.english.names import PersonName, squeezed
from kbcoref.english.titles import COURTESY_TITLES, titles_conflict
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.candidate import NAME


def hold_two_people(one: Cluster, other: Cluster, knowledge: Knowledge) -> bool:
    """The test for a link that did not itself compare their names."""
    if not (one.attributes.names and other.attributes.names):
        return False
    return names_differ(one, other, knowledge) or names_conflict(one, other, knowledge)


def are_both_named(one: Cluster, other: Cluster) -> bool:
    """No pronoun or common noun is proof that two names are one."""
    return one.attributes.representative.kind == NAME == other.attributes.representative.kind


def names_conflict(one: Cluster, other: Cluster, knowledge: Knowledge) -> bool:
    """Whether they hold the names of two people: Mr. and Mrs. Hill, or Ann Hill and Eve Hill."""
    ours, theirs = one.attributes.names, other.attributes.names
    # A name that both hold is settled already: Miss Hill may be known to be Mrs. Lee.
    return any(
        a not in theirs and b not in ours and are_two_people(a, b, knowledge) for a in ours for b in theirs
    )


def names_differ(one: Cluster, other: Cluster, knowledge: Knowledge) -> bool:
    """Whether both hold a person's name, and no word is shared. Only an alias could make them one."""
    ours = {word for name in one.attributes.names for word in name.words}
    theirs = {word for name in other.attributes.names for word in name.words}
    if not ours or not theirs or ours & theirs:
        return False
    return not any(knowledge.are_nicknames(a, b) for a in ours for b in theirs)


def are_two_people(a: PersonName | None, b: PersonName | None, knowledge: Knowledge) -> bool:
    if a is None or b is None or a == b:
        return False
    if titles_conflict(a.title, b.title) or (a.generation and b.generation and a.generation != b.generation):
        return True
    if a.reserved and b.reserved:
        return True
    if a.given and b.given:
        if len(a.given) > 1 and len(b.given) > 1 and a.given[0] == b.given[0]:
            # Either may leave out its last middle names, but not its first.
            return any(one[0] != other[0] for one, other in zip(a.given[1:], b.given[1:], strict=False))
        if a.given[0] in b.words or b.given[0] in a.words:
            return False
        return not _same_given_name(a.given[0], b.given[0], knowledge)
    if a.title and a.title == b.title and a.title in COURTESY_TITLES:
        return a.last != b.last and a.last not in b.given and b.last not in a.given
    return False


def _same_given_name(one: str, other: str, knowledge: Knowledge) -> bool:
    if len(one) == 1 or len(other) == 1:
        return one[0] == other[0]
    return squeezed(one) == squeezed(other) or knowledge.are_nicknames(one, other)
