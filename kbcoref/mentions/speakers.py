"""Who says each phrase."""

from __future__ import annotations

from dataclasses import dataclass, field

from kbcoref.mentions.phrase import Phrase
from kbcoref.parsing.tree import Parse


@dataclass(slots=True)
class Dialogue:
    """A document's quotations and turns."""

    # The names that the input gives to voices.
    names: dict[int, str] = field(default_factory=dict)


def find_speakers(parse: Parse, phrases: list[Phrase]) -> Dialogue:
    """Set each phrase's `voice` and `utterance`."""
    return Dialogue()
