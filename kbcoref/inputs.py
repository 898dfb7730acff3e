"""A document as it was read, whatever its format: plain data, with offsets into its text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kbcoref.document import Correction, Span


@dataclass(frozen=True, slots=True)
class Turn:
    """What one speaker says. A typed transcript has a `label` before it, which may hold their `name`."""

    speaker: str
    span: Span
    label: Span | None = None
    name: Span | None = None


@dataclass(frozen=True, slots=True)
class GapQuestion:
    """A row of GAP: a pronoun and two names that it may refer to."""

    pronoun: Span
    a: Span
    b: Span
    answers: tuple[bool, bool] | None = None


class GoldLink(NamedTuple):
    """A labelled name, the ids that are right for it, and whether it has one of its own."""

    span: Span
    ids: frozenset[str]
    is_known: bool


@dataclass(slots=True)
class InputDocument:
    """A text, with whatever else its file says about it."""

    id: str
    text: str
    tokens: list[Span] | None = None
    # Token numbers, beginning with 0. None leaves sentences to the parser.
    sentence_starts: list[int] | None = None
    # Sentence numbers.
    paragraph_starts: list[int] | None = None
    turns: list[Turn] = field(default_factory=list)
    # One bracketed constituency tree for each sentence.
    trees: list[str] | None = None
    corrections: tuple[Correction, ...] = ()
    # Only Markdown makes code of an indented paragraph.
    is_markdown: bool = False
    # Where the body ends, if sidebars, captions and notes follow it.
    flow_end: int | None = None
    # What its reader could not read, or had to guess.
    warnings: tuple[str, ...] = ()

    # Labels are for scoring and training. Resolving never reads them.
    gold: list[list[Span]] | None = None
    gold_heads: dict[Span, Span] = field(default_factory=dict)
    question: GapQuestion | None = None
    gold_links: list[GoldLink] | None = None
    # A system's chains, in a format that keeps them beside the gold ones.
    predicted: list[list[Span]] | None = None

    # The format that it was read from, and what that format's writer needs to keep the rest of the file.
    format: str = "text"
    original: Any = None


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands in for a document that could not be read or resolved. `message` says where and why."""

    id: str
    message: str
