"""The links that a story gives."""

from __future__ import annotations

from kbcoref.clusters.clustering import STORY, Match
from kbcoref.clusters.confidence import confidence
from kbcoref.document import Evidence
from kbcoref.mentions.candidate import CandidateMention


def story_link(
    mention: CandidateMention, antecedent: CandidateMention, rule: str, fact: str, *, is_final: bool = False
) -> Match:
    evidence = (Evidence("text", fact),)
    return Match(mention, antecedent, rule, evidence, STORY, confidence(STORY, rule), is_final=is_final)
