"""A mention's head as Universal Dependencies chooses it, for the CorefUD scorer matches mentions by that."""

from __future__ import annotations

from collections.abc import Mapping

from kbcoref.document import Document
from kbcoref.english.names import PARTICLES, bare
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.formats.tokens import Tokenisation, TokenSpan

# What each token depends on, for those that have syntax and are not punctuation. None is the root.
Governors = Mapping[int, int | None]


def syntactic_heads(tokens: list[int], governors: Governors) -> list[int]:
    """The tokens that depend on none of the others."""
    inside = set(tokens)
    return [token for token in tokens if token in governors and governors[token] not in inside]


def mention_heads(result: Document, layout: Tokenisation, governors: Governors) -> dict[TokenSpan, int]:
    """By the input's own syntax. Without that, ours differ from UD's only in a person's name."""
    heads = {}
    for chain in result.chains:
        for mention in chain.mentions:
            first, last = layout.covering(mention.span)
            head = min(max(layout.covering(mention.head)[0], first), last)
            if mention.kind == "name" and chain.type == "person":
                head = _start_of_name(layout, first, head)
            given = syntactic_heads(list(range(first, last + 1)), governors)
            heads[first, last] = given[0] if given and head not in given else head
    return heads


def _start_of_name(layout: Tokenisation, first: int, head: int) -> int:
    """ "Ann" in "the young Dr. Ann van Lee"."""
    start = head
    for token in range(head - 1, first - 1, -1):
        word = layout.form(token)
        if bare(word) in TITLE_GENDERS or word.lower() in ("the", "a", "an"):
            break
        if word[0].isupper():
            start = token
        elif word not in PARTICLES and word != "-":
            break
    return start
