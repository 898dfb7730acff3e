"""An organisation that speaks as "we": "Here at Acme, we test every drill"."""

from __future__ import annotations

import re

from kbcoref.english import entity_types
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.parsing.tree import Parse

# What stands between the start of a sentence and the name.
_HOSTING = re.compile(
    r"here at|(?:all of )?(?:we|us)(?: here)? at|welcome to"
    r"|thanks?(?: you)? for (?:choosing|contacting|calling|visiting|\w+ing (?:with|at|from))"
)
_LONGEST_CUE = 6


def is_speaking_firm(parse: Parse, name: CandidateMention, we: CandidateMention) -> bool:
    """`we` stands in the name's sentence or the next."""
    if name.kind != NAME or name.title or name.voice != we.voice:
        return False
    kind, start = name.entity_type, parse.sentences[name.sentence].first
    if name.first - start > _LONGEST_CUE or (kind and kind.value in (entity_types.PLACE, entity_types.TIME)):
        return False
    cue = parse.words(start, name.first - 1).lower() if name.first > start else ""
    if _HOSTING.fullmatch(cue):
        return True
    # "At Acme, we charge fixed fees", but not "At Acme, we were kept waiting".
    root = parse.sentences[name.sentence].roots[0]
    return cue == "at" and 0 < we.first - name.last <= 2 and root.tag in ("VBP", "VBZ")
