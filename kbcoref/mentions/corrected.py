"""Find the words that the user's corrections point at."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from unicodedata import normalize

from kbcoref.document import Correction, Excerpt
from kbcoref.errors import InputError
from kbcoref.parsing.tree import Parse

Edges = tuple[int, int]


def fitted(parse: Parse, corrections: Sequence[Correction]) -> tuple[list[Correction], list[Edges]]:
    """The corrections with the text's own words, and the first and last token of each of their mentions."""
    found, drawn = [], []
    for correction in corrections:
        for excerpt in correction.mentions:
            _check_words(parse.text, excerpt, correction.origin)
        edges = [_edges(parse, mention, correction.origin) for mention in correction.referring]
        spans = [*(parse.span(*one) for one in edges), *(m.span for m in correction.mentions[len(edges) :])]
        found.append(replace(correction, mentions=tuple(Excerpt(a, b, parse.text[a:b]) for a, b in spans)))
        drawn += edges
    return found, list(dict.fromkeys(drawn))


def _check_words(text: str, excerpt: Excerpt, origin: str) -> None:
    written = text[excerpt.start : excerpt.end]
    if excerpt.end > len(text):
        raise _misfit(origin, excerpt, f"the text has only {len(text)} characters")
    if excerpt.text and normalize("NFC", excerpt.text).split() != normalize("NFC", written).split():
        raise _misfit(origin, excerpt, f"the text there is {written[:60]!r}, not {excerpt.text[:60]!r}")


def _edges(parse: Parse, mention: Excerpt, origin: str) -> Edges:
    (start, end), tokens = mention.span, parse.tokens
    first = bisect_right(tokens, start, key=attrgetter("end"))
    last = bisect_left(tokens, end, key=attrgetter("start")) - 1
    if first > last or tokens[first].start < start or tokens[last].end > end:
        raise _misfit(origin, mention, f"the text there, {parse.text[start:end][:60]!r}, is not whole words")
    return first, last


def _misfit(origin: str, excerpt: Excerpt, problem: str) -> InputError:
    return InputError(
        f"{origin} does not fit at {excerpt.start} to {excerpt.end}: {problem}. "
        "If the text has changed, mend the offsets or remove the correction."
    )
