"""A parsed text: plain tokens in dependency trees."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kbcoref.document import Span

if TYPE_CHECKING:
    import numpy as np


@dataclass(slots=True, eq=False, repr=False)
class Token:
    """A word. `text` is as the parser saw it (plain quotes, recovered case); the offsets are the user's."""

    index: int
    text: str
    lower: str
    lemma: str
    tag: str
    dep: str
    start: int
    end: int
    space_after: bool
    sentence: int = 0
    head: Token | None = None
    children: list[Token] = field(default_factory=list)
    # The first and last token of its subtree.
    left_edge: int = 0
    right_edge: int = 0
    entity: NamedEntity | None = None

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"

    def child(self, *deps: str) -> Token | None:
        """Its first dependent with one of these labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def ancestors(self) -> Iterator[Token]:
        token = self.head
        while token is not None:
            yield token
            token = token.head


@dataclass(slots=True, eq=False)
class NamedEntity:
    """The parser's guess at a name or a numeric phrase. `type` is one of `entity_types`."""

    first: int
    last: int
    type: str


@dataclass(slots=True, eq=False)
class Sentence:
    """Tokens `first` to `last`, inclusive. A sentence that the input fixed may hold several trees."""

    index: int
    first: int
    last: int
    roots: list[Token]
    paragraph: int
    # Whose turn it is, where the input or a typed transcript says so.
    speaker: str | None = None
    is_speaker_label: bool = False
    # The input's own bracketed constituency tree.
    tree: str | None = None


@dataclass(slots=True, eq=False)
class Parse:
    """A whole document. Nothing changes it after parsing, so one parse serves many resolvers."""

    text: str
    tokens: list[Token]
    sentences: list[Sentence]
    entities: list[NamedEntity]
    # One row a token: what the encoder was told of it, and its state, where that was asked for.
    cues: np.ndarray | None = None
    states: np.ndarray | None = None
    warnings: tuple[str, ...] = ()
    # Then the states can go as soon as they have been read.
    is_resolved_once: bool = False

    @property
    def has_paragraphs(self) -> bool:
        return bool(self.sentences) and self.sentences[-1].paragraph > self.sentences[0].paragraph

    def span(self, first: int, last: int) -> Span:
        return Span(self.tokens[first].start, self.tokens[last].end)

    def words(self, first: int, last: int) -> str:
        """Tokens `first` to `last` as clean text."""
        tokens = self.tokens[first : last + 1]
        return "".join([t.text + " " if t.space_after else t.text for t in tokens]).rstrip()


def connect(tokens: list[Token]) -> None:
    """Derive the children and subtree edges of a sentence's tokens from their heads."""
    for token in tokens:
        token.children = []
        token.left_edge = token.right_edge = token.index
    top_down = []
    for token in tokens:
        if token.head is None:
            top_down.append(token)
        else:
            token.head.children.append(token)
    for token in top_down:
        top_down.extend(token.children)
    for token in reversed(top_down):
        if (head := token.head) is not None:
            if token.left_edge < head.left_edge:
                head.left_edge = token.left_edge
            if token.right_edge > head.right_edge:
                head.right_edge = token.right_edge
