"""A document's gold chains, ready for judging single mentions and links."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from kbcoref.document import Document, Mention, Span, corpus_chains
from kbcoref.inputs import InputDocument
from kbcoref.parsing.tree import Parse, Token


def key_chains(document: InputDocument, singletons: bool) -> list[list[Span]]:
    return [sorted(set(chain)) for chain in document.gold or () if singletons or len(set(chain)) > 1]


def response_chains(result: Document, singletons: bool) -> list[list[Span]]:
    return [chain for chain in corpus_chains(result) if singletons or len(chain) > 1]


def mentions_by_span(result: Document) -> dict[Span, Mention]:
    return {mention.span: mention for chain in result.chains for mention in chain.mentions}


class Key:
    """The gold chains, with the head that the parse gives each mention."""

    def __init__(self, chains: list[list[Span]], parse: Parse) -> None:
        self.chains = chains
        self.chain_of: dict[Span, int] = {}
        self.heads: dict[Span, Token] = {}
        self._by_head: dict[int, list[Span]] = {}
        starts = [token.start for token in parse.tokens]
        ends = [token.end for token in parse.tokens]
        for number, chain in enumerate(chains):
            for span in chain:
                self.chain_of.setdefault(span, number)
                if tokens := parse.tokens[bisect_right(ends, span.start) : bisect_left(starts, span.end)]:
                    head = self.heads[span] = _head(tokens)
                    self._by_head.setdefault(head.start, []).append(span)

    def twin(self, mention: Mention) -> Span | None:
        """The gold mention with the same span, or else the closest one with the same head."""
        if mention.span in self.chain_of:
            return mention.span
        return min(
            self._by_head.get(mention.head.start, ()),
            key=lambda span: abs(span.start - mention.start) + abs(span.end - mention.end),
            default=None,
        )

    def together(self, one: Span | None, other: Span | None) -> bool:
        if one is None or other is None or one == other:
            return False
        return one in self.chain_of and self.chain_of[one] == self.chain_of.get(other)

    def judge(self, mention: Mention, antecedent: Mention) -> Tally:
        exact = self.together(mention.span, antecedent.span)
        return Tally(1, int(exact), int(self.together(self.twin(mention), self.twin(antecedent))))


def _head(tokens: list[Token]) -> Token:
    """A misparse may attach several tokens outside the span. The last noun among them is the best guess."""
    first, last = tokens[0].index, tokens[-1].index
    roots = [token for token in tokens if token.head is None or not first <= token.head.index <= last]
    nouns = [token for token in roots if token.tag.startswith(("NN", "PRP"))]
    words = [token for token in roots if token.text[:1].isalnum()]
    return (nouns or words or roots)[-1]


@dataclass(frozen=True, slots=True)
class Tally:
    """How many links were made, how many were right, and how many were right but for their spans."""

    links: int = 0
    right: int = 0
    right_by_head: int = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(
            self.links + other.links, self.right + other.right, self.right_by_head + other.right_by_head
        )


def links(result: Document) -> Iterator[tuple[Mention, Mention]]:
    """Each linked mention with its antecedent."""
    mentions = mentions_by_span(result)
    for mention in mentions.values():
        if mention.link is not None and mention.link.antecedent in mentions:
            yield mention, mentions[mention.link.antecedent]
