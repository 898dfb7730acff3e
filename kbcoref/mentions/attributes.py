"""Number, person, gender, animacy, type and categories, each with its source."""

from __future__ import annotations

from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.phrase import Phrase
from kbcoref.parsing.tree import Parse


def add_attributes(parse: Parse, phrases: list[Phrase], knowledge: Knowledge) -> None:
    """Set each phrase's traits."""
