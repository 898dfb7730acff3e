"""A document's turns and quoted speeches: plain data."""

from __future__ import annotations

from dataclasses import dataclass, field

from kbcoref.mentions.candidate import CandidateMention

NARRATOR = 0

# How an utterance's voice was found, surest first.
LABEL, TAG, ACTION, CONTINUATION, ALTERNATION, UNKNOWN = (
    "label",
    "tag",
    "action",
    "continuation",
    "alternation",
    "unknown",
)


@dataclass(slots=True, eq=False)
class Utterance:
    """A turn, or the quotations that make up one speech, from token `first` to token `last`."""

    first: int
    last: int
    quoted: bool
    basis: str = UNKNOWN
    voice: int = NARRATOR
    # The voice that it is said to, where the exchange shows that.
    addressee: int | None = None
    # The mentions for its speaker and hearer: "Ann told him". Either may be a pronoun.
    speaker: CandidateMention | None = None
    hearer: CandidateMention | None = None
    vocatives: list[CandidateMention] = field(default_factory=list)
    # The mentions that stand in it, in `index` order, without those of quotations inside it.
    mentions: list[CandidateMention] = field(default_factory=list)
    # The utterance that it answers or follows in one exchange.
    previous: Utterance | None = None
    # The first and last token of each stretch that is spoken. A title in quotation marks has none.
    parts: list[tuple[int, int]] = field(default_factory=list)


@dataclass(slots=True)
class Dialogue:
    """Two voices may turn out to be one person: "he said" gets a voice of its own until "he" is resolved."""

    # The names that the input gives to voices.
    names: dict[int, str] = field(default_factory=dict)
    # `CandidateMention.utterance` is an index into these.
    utterances: list[Utterance] = field(default_factory=list)
    # For each named voice, the labels and the names in the text that match its name.
    named_by: dict[int, list[CandidateMention]] = field(default_factory=dict)
    vocatives: set[CandidateMention] = field(default_factory=set)
    # Of each letter, by its voice.
    signatures: dict[int, CandidateMention] = field(default_factory=dict)

    def utterance(self, mention: CandidateMention) -> Utterance | None:
        return None if mention.utterance is None else self.utterances[mention.utterance]

    def addressee(self, mention: CandidateMention) -> int | None:
        """The voice that a mention is said to."""
        return None if mention.utterance is None else self.utterances[mention.utterance].addressee
