"""Give names the traits of the things that they surely name."""

from __future__ import annotations

from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.phrase import Phrase
from kbcoref.parsing.tree import Parse


def enrich_names(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> None:
    """Runs after grammar has set its traits, and replaces only traits of a lower rank."""
