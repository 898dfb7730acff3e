"""Quote a mention and its antecedent in their context."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

from kbcoref.document import Mention, Span

T = TypeVar("T")

_MARGIN = 45
_LONGEST_MENTION = 100


class Piece(NamedTuple):
    text: str
    marked: bool


@dataclass(frozen=True, slots=True)
class Example:
    """A place in a document. `detail` is a short label to count by; `note` is about this place alone."""

    document: str
    span: Span
    kind: str
    detail: str
    excerpt: tuple[Piece, ...]
    note: str = ""

    @property
    def context(self) -> str:
        return "".join(f"[{piece.text}]" if piece.marked else piece.text for piece in self.excerpt)

    def as_json(self) -> dict[str, Any]:
        fields = {"kind": self.kind, "detail": self.detail, "context": self.context, "note": self.note}
        return {"document": self.document, **self.span._asdict(), **fields}


def excerpt(text: str, *spans: Span, margin: int = _MARGIN) -> tuple[Piece, ...]:
    """The spans with a few words around each. Of two that overlap, the one given first is marked."""
    marked: list[Span] = []
    for span in spans:
        if all(span.end <= other.start or other.end <= span.start for other in marked):
            marked.append(span)
    pieces: list[Piece] = []
    position = 0
    for start, end in sorted(marked):
        pieces.append(Piece(_between(text, position, start, margin if pieces else 0, margin), False))
        pieces.append(Piece(quote(text, Span(start, end)), True))
        position = end
    return (*pieces, Piece(_between(text, position, len(text), margin, 0), False))


def quote(text: str, span: Span) -> str:
    return _between(text, *span, _LONGEST_MENTION // 2, _LONGEST_MENTION // 2)


def _between(text: str, start: int, end: int, lead: int, tail: int) -> str:
    """A stretch on one line. A long one keeps whole words from its first `lead` and last `tail` letters."""
    if end - start <= lead + tail:
        return re.sub(r"\s+", " ", text[start:end])
    opening = re.sub(r"\S*\Z", "", text[start : start + lead])
    closing = re.sub(r"\A\S*", "", text[end - tail : end])
    return re.sub(r"\s+", " ", f"{opening}…{closing}")


def rule_name(mention: Mention) -> str:
    link = mention.link
    if link is None:
        return "no link"
    return link.sieve if link.rule in ("", link.sieve) else f"{link.sieve}/{link.rule}"


def spread(items: Sequence[T], count: int) -> list[T]:
    """Some items from all through a corpus, rather than from its first document alone."""
    count = min(count, len(items))
    return [items[(2 * number + 1) * len(items) // (2 * count)] for number in range(count)]
