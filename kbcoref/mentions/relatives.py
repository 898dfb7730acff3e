"""Phrases such as "her father", with their owners."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from kbcoref.english.people import RELATIONS
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps


def owned_relatives(
    mentions: Sequence[CandidateMention],
) -> Iterator[tuple[CandidateMention, CandidateMention]]:
    """Each relative, and whose it is."""
    headed = {mention.head: mention for mention in reversed(mentions) if not mention.members}
    for head, mention in reversed(headed.items()):
        if head.lower in RELATIONS and (owner := head.child(deps.POSSESSOR)) in headed:
            yield mention, headed[owner]
