"""The draft that the page's edits act on."""

from __future__ import annotations

from bisect import bisect_left
from operator import attrgetter

from kbcoref.document import Document, Draft, Quotation, Span, Speaker, Turn


def draft_of(document: Document) -> Draft:
    """A saved result has none, and does not say which quotations answer each other."""
    if document.draft is not None:
        return document.draft

    def pronouns(who: Speaker | None, quotation: Quotation) -> tuple[Span, ...]:
        mentions = [] if who is None or who.chain is None else document.chains[who.chain].mentions
        first, stop = (bisect_left(mentions, edge, key=attrgetter("start")) for edge in quotation.span)
        return tuple(mention.span for mention in mentions[first:stop] if mention.kind == "pronoun")

    def turn(one: Quotation) -> Turn:
        selves, hearers = pronouns(one.speaker, one), pronouns(one.addressee, one)
        return Turn((one.span,), one.speaker, one.addressee, selves, hearers, is_reply=False)

    return Draft(document.chains, tuple(map(turn, document.quotations)))


def chain_numbers(document: Document) -> dict[Span, int]:
    """The number that each of the result's mentions is marked with. They count from 1."""
    return {m.span: number for number, chain in enumerate(document.chains, 1) for m in chain.mentions}
