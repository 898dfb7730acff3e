"""The result of resolving a text: plain data.

Every offset counts code points in `Document.text`, and every end is exclusive.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


class Span(NamedTuple):
    """A stretch of the text."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Evidence:
    """A fact that a link rests on, and where the fact came from."""

    source: str
    fact: str


@dataclass(frozen=True, slots=True)
class RunnerUp:
    """A learned engine's second choice. No antecedent means "refers to nothing earlier"."""

    antecedent: Span | None
    confidence: float


@dataclass(frozen=True, slots=True)
class Link:
    """Why a mention is in its chain."""

    antecedent: Span
    sieve: str
    rule: str
    confidence: float
    evidence: tuple[Evidence, ...] = ()
    runner_up: RunnerUp | None = None


@dataclass(frozen=True, slots=True)
class Attribute:
    """A mention's number, person, gender, animacy, type or category, with its source."""

    name: str
    value: str
    source: str


@dataclass(frozen=True, slots=True)
class Mention:
    """A mention that refers. Its `kind` is "name", "noun" or "pronoun"."""

    start: int
    end: int
    text: str
    kind: str
    head: Span
    link: Link | None = None
    attributes: tuple[Attribute, ...] = ()

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Entity:
    """The known thing that a chain refers to. Its id is `SOURCE:ID`."""

    id: str
    label: str
    types: tuple[str, ...] = ()
    # The probability that the chain refers to it.
    confidence: float = field(default=1.0, compare=False)


@dataclass(frozen=True, slots=True)
class Chain:
    """The mentions of one thing, in the order of the text."""

    name: str
    mentions: list[Mention]
    entity: Entity | None = None
    other_names: tuple[str, ...] = ()
    # "person", "organization", "place" and so on, where it is known.
    type: str | None = None
    # "female", "male" or "nonbinary", for a person or animal whose mentions show it.
    gender: str | None = None


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of the text, with its words."""

    start: int
    end: int
    text: str

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


@dataclass(frozen=True, slots=True)
class Group:
    """A mention of things that were named apart. Later mentions of them are in its chain."""

    mention: Excerpt
    members: tuple[Excerpt, ...]


@dataclass(frozen=True, slots=True)
class Event:
    """A pronoun that stands for what a verb says."""

    mention: Excerpt
    verb: Excerpt


@dataclass(frozen=True, slots=True)
class Speaker:
    """Someone who speaks or is spoken to. `chain` is an index into the chains, if they are in one."""

    name: str
    chain: int | None
    # The probability that it is this person.
    confidence: float = field(default=1.0, compare=False)


@dataclass(frozen=True, slots=True)
class Quotation:
    """Quoted speech with its marks, or a turn of a transcript."""

    start: int
    end: int
    speaker: Speaker | None
    addressee: Speaker | None

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


SAME, DIFFERENT, NAMED, SPEAKER = "same", "different", "name", "speaker"


@dataclass(frozen=True, slots=True)
class Correction:
    """The user's word: these mentions are the "same" or "different", or this one's chain has a "name".

    For a "speaker", the first is a mention of them, and the second lies in their quotation.
    """

    kind: str
    mentions: tuple[Excerpt, ...]
    name: str = ""
    # What messages call it: its file and its number there.
    origin: str = field(default="", compare=False)

    @property
    def referring(self) -> tuple[Excerpt, ...]:
        return self.mentions[:1] if self.kind == SPEAKER else self.mentions


@dataclass(frozen=True, slots=True)
class Turn:
    """The quotations of one speech. Its speakers' `chain` counts the draft's chains."""

    quotations: tuple[Span, ...]
    speaker: Speaker | None
    addressee: Speaker | None
    # The mentions that mean its speaker, with the subject of its tag, and those that mean its addressee.
    selves: tuple[Span, ...]
    hearers: tuple[Span, ...]
    # Whether it is in one conversation with the turn before.
    is_reply: bool


@dataclass(frozen=True, slots=True)
class Draft:
    """What corrections act on: the engine's own chains and turns.

    A mention that a turn or a correction needs, and that is in no chain, has one to itself here.
    """

    chains: list[Chain]
    turns: tuple[Turn, ...] = ()


@dataclass(frozen=True, slots=True)
class Edit:
    """One replacement on the way from `text` to `resolved_text`."""

    start: int
    end: int
    replacement: str


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its chains."""

    id: str
    text: str
    chains: list[Chain]
    edits: list[Edit] = field(default_factory=list, repr=False)
    # The offsets of each sentence's tokens.
    sentences: list[list[Span]] = field(default_factory=list, repr=False)
    warnings: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    events: tuple[Event, ...] = ()
    quotations: tuple[Quotation, ...] = ()
    # Those that it was resolved under.
    corrections: tuple[Correction, ...] = field(default=(), repr=False)
    # A saved result has none.
    draft: Draft | None = field(default=None, repr=False, compare=False)

    @property
    def resolved_text(self) -> str:
        """The text with its pronouns replaced by their chains' names."""
        return rewritten(self.text, self.edits, Span(0, len(self.text)))


def rewritten(text: str, edits: Iterable[Edit], span: Span) -> str:
    """A span of the text, with edits that lie inside it."""
    pieces: list[str] = []
    position = span.start
    for edit in edits:
        pieces += text[position : edit.start], edit.replacement
        position = edit.end
    return "".join(pieces) + text[position : span.end]


def corpus_chains(document: Document) -> list[list[Span]]:
    """The chains as a corpus marks them: with the verbs of events."""
    chains = [[mention.span for mention in chain.mentions] for chain in document.chains]
    chain_of = {span: chain for chain in chains for span in chain} if document.events else {}
    for event in document.events:
        if event.verb.span in chain_of:
            continue
        if event.mention.span not in chain_of:
            chains.append([event.mention.span])
        chain_of[event.verb.span] = chain_of.get(event.mention.span, chains[-1])
        chain_of[event.verb.span].insert(0, event.verb.span)
    return chains
