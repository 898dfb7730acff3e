"""Find the phrases that may refer."""

from __future__ import annotations

from kbcoref.document import Span
from kbcoref.mentions.phrase import Phrase
from kbcoref.parsing.tree import Parse


def find_phrases(parse: Parse, given: list[Span] | None = None) -> list[Phrase]:
    """Every candidate in `index` order, those that a filter excludes too; or else just the given spans."""
    return []
