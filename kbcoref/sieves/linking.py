"""Choose at most one entity for each chain of names."""

from __future__ import annotations

from collections import Counter

from kbcoref import entity_types
from kbcoref.knowledge.referents import Referent
from kbcoref.knowledge.things import Thing
from kbcoref.mentions.phrase import STATED, Phrase
from kbcoref.parsing import deps
from kbcoref.sieves.clusters import Cluster
from kbcoref.sieves.context import Context


def link_entities(context: Context) -> None:
    """Set each cluster's `entity`. From then on, clusters with different entities cannot merge."""
    for cluster in named_clusters(context):
        thing = thing_of(cluster)
        cluster.entity = thing.entity if thing else None


def link_listed_names(context: Context) -> None:
    """Before any sieve, so that none can join two entries of the user's lexicon."""
    for phrase in context.phrases if context.knowledge.lexicon else ():
        if phrase.referent and phrase.referent.thing and phrase.referent.is_from_lexicon:
            context.clusters[phrase].entity = phrase.referent.thing.entity


def named_clusters(context: Context) -> list[Cluster]:
    return list(dict.fromkeys(context.clusters[phrase] for phrase in context.phrases if phrase.referent))


def is_plain(phrase: Phrase) -> bool:
    """Whether it is a name and little else, and so makes a clear antecedent."""
    if phrase.referent is None or phrase.head.dep in deps.PREMODIFIERS:
        return False
    return len(phrase.text) <= len(phrase.referent.name) + len(phrase.title) + len("the 's")


def referents_of(cluster: Cluster) -> list[Referent]:
    """Those of its names, the most used first."""
    uses = Counter(phrase.referent for phrase in cluster.phrases if phrase.referent)
    return sorted(uses, key=lambda referent: (-uses[referent], referent.phrases[0].index))


def thing_of(cluster: Cluster) -> Thing | None:
    referents = referents_of(cluster)
    if listed := [referent.thing for referent in referents if referent.is_from_lexicon]:
        return listed[0]
    # A person's fullest name decides: with an unknown "Tom Merkel", "Merkel" is no chancellor.
    if any(phrase.person_name for phrase in cluster.phrases):
        referents = [referent for referent in referents if " " in referent.name] or referents
    things = (referent.thing for referent in referents if referent.thing)
    return next((thing for thing in things if not _is_contradicted(thing, cluster)), None)


def _is_contradicted(thing: Thing, cluster: Cluster) -> bool:
    gender = cluster.profile.gender
    if thing.kind != entity_types.PERSON or thing.gender is None or gender is None:
        return False
    return gender.rank >= STATED and thing.gender.noun not in gender.values
