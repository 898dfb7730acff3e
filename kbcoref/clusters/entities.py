"""Choose at most one entity for each chain of names."""

from __future__ import annotations

from collections import Counter

from kbcoref.clusters.clustering import Cluster
from kbcoref.clusters.context import Context
from kbcoref.english import entity_types
from kbcoref.english.attributes import STATED
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.mentions.candidate import CandidateMention, NameGroup
from kbcoref.parsing import deps


def link_clusters(context: Context) -> None:
    """Set each cluster's `entity`. From then on, clusters with different entities cannot merge."""
    for cluster in named_clusters(context):
        linked = entity_of(cluster)
        cluster.entity = linked.entity if linked else None


def link_listed_names(context: Context) -> None:
    """Before any sieve, so that none can join two entries of the user's lexicon."""
    for mention in context.candidates if context.knowledge.lexicon else ():
        if mention.name_group and mention.name_group.linked and mention.name_group.is_from_lexicon:
            context.clusters[mention].entity = mention.name_group.linked.entity


def named_clusters(context: Context) -> list[Cluster]:
    return list(
        dict.fromkeys(context.clusters[mention] for mention in context.candidates if mention.name_group)
    )


def only_describes(mention: CandidateMention, cluster: Cluster) -> bool:
    """ "The Dane" is no name of the person whom the sieves took it for."""
    if not (cluster.entity and mention.name_group and mention.name_group.label == entity_types.NATIONALITY):
        return False
    linked = entity_of(cluster)
    return linked is not None and linked.kind == entity_types.PERSON


def is_plain(mention: CandidateMention) -> bool:
    """Whether it is a name and little else, and so makes a clear antecedent."""
    if mention.name_group is None or mention.head.dep in deps.PREMODIFIERS:
        return False
    return len(mention.text) <= len(mention.name_group.name) + len(mention.title) + len("the 's")


def name_groups_of(cluster: Cluster) -> list[NameGroup]:
    """Those of its names, the most used first."""
    uses = Counter(mention.name_group for mention in cluster.mentions if mention.name_group)
    return sorted(uses, key=lambda name_group: (-uses[name_group], name_group.mentions[0].index))


def entity_of(cluster: Cluster) -> LinkedEntity | None:
    name_groups = name_groups_of(cluster)
    if listed := [name_group.linked for name_group in name_groups if name_group.is_from_lexicon]:
        return listed[0]
    # A person's fullest name decides: with an unknown "Tom Merkel", "Merkel" is no chancellor.
    if any(mention.person_name for mention in cluster.mentions):
        name_groups = [name_group for name_group in name_groups if " " in name_group.name] or name_groups
        name_groups = [one for one in name_groups if not _has_unknown_byname(one, name_groups)]
    entities = (name_group.linked for name_group in name_groups if name_group.linked)
    return next((linked for linked in entities if not _is_contradicted(linked, cluster)), None)


def _has_unknown_byname(name_group: NameGroup, others: list[NameGroup]) -> bool:
    """A "Henry II" who is also "Henry II of Orrin" is none of the well-known ones."""
    return any(not one.linked and one.name.startswith(f"{name_group.name} of ") for one in others)


def _is_contradicted(linked: LinkedEntity, cluster: Cluster) -> bool:
    gender = cluster.attributes.gender
    if linked.kind != entity_types.PERSON or linked.gender is None or gender is None:
        return False
    return gender.rank >= STATED and linked.gender.noun not in gender.values
