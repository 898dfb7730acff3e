"""Part the people of a conversation, whom one wrong "I" or "you" is enough to make into one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from kbcoref.clusters.clustering import CORRECTION
from kbcoref.clusters.context import Context
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.story.relinking import started_anew
from kbcoref.story.speeches import Speech, base, find_speeches

_FEWEST_SPEECHES = 4
# In tokens.
_QUICK_REPLY = 25


def untangled(context: Context) -> Context:
    """Of the links on a path between two people, the least sure is dropped."""
    speeches = find_speeches(context)
    if len(speeches) < _FEWEST_SPEECHES:
        return context
    fresh = started_anew(context)
    clusters = fresh.clusters
    for mention, question, side in _sides(context, speeches):
        if not clusters[mention].is_corrected:
            clusters[mention].take_side(question, side)
    for match in sorted(context.clusters.matches, key=lambda one: -one.confidence):
        one, other = clusters[match.mention], clusters[match.antecedent]
        if match.sieve != CORRECTION and not one.is_parted_from(other):
            clusters.merge(match)
    return fresh


def _sides(context: Context, speeches: list[Speech]) -> Iterator[tuple[CandidateMention, object, object]]:
    """The narrator is nobody whose deeds are narrated, and nobody answers their own words."""
    for mention in context.mentions:
        is_narrated = mention.utterance is None and mention.head.dep in deps.SUBJECTS
        if is_narrated and (mention.person_name or base(mention) in ("i", "he", "she")):
            yield mention, "narrator", base(mention) == "i"
    for earlier, later in pairwise(speeches):
        one, other = earlier.tag, later.tag
        is_reply = later.first - earlier.last <= _QUICK_REPLY
        is_sure = not (earlier.is_tag_doubtful or later.is_tag_doubtful)
        if one and other and is_reply and is_sure and _are_unlike(one, other):
            yield one, earlier, 0
            yield other, earlier, 1


def _are_unlike(one: CandidateMention, other: CandidateMention) -> bool:
    return set((one.name or one.head.text).lower().split()).isdisjoint(
        (other.name or other.head.text).lower().split()
    )
