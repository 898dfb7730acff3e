"""Find the candidate mentions that the user's corrections point at."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple
from unicodedata import normalize

from kbcoref.document import Correction, Excerpt
from kbcoref.errors import InputError
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.detection import put_in_order, spanning
from kbcoref.parsing.tree import Parse


class Corrected(NamedTuple):
    """A correction, with a candidate for each of its mentions and the tokens that the user gave it."""

    correction: Correction
    mentions: list[CandidateMention]
    edges: list[tuple[int, int]]


def find_corrected(
    parse: Parse, candidates: list[CandidateMention], corrections: Sequence[Correction]
) -> list[Corrected]:
    """What the user calls a mention is one: it is added to the candidates, or freed from its filter."""
    by_head = defaultdict(list)
    by_edges = {}
    for candidate in candidates if corrections else ():
        by_head[candidate.head].append(candidate)
        by_edges[candidate.first, candidate.last] = candidate

    def candidate_at(first: int, last: int) -> CandidateMention:
        if (first, last) not in by_edges:
            new = spanning(parse, first, last)
            if not by_head[new.head]:
                by_head[new.head].append(new)
                candidates.append(new)
            by_edges[first, last] = min(
                by_head[new.head], key=lambda one: abs(one.first - first) + abs(one.last - last)
            )
        by_edges[first, last].excluded = None
        return by_edges[first, last]

    found = []
    for correction in corrections:
        edges = [_edges(parse, mention, correction.origin) for mention in correction.mentions]
        written = tuple(replace(one, text=parse.text[one.start : one.end]) for one in correction.mentions)
        mentions = [candidate_at(*edge) for edge in edges]
        found.append(Corrected(replace(correction, mentions=written), mentions, edges))
    if found:
        put_in_order(candidates)
    return found


def _words(text: str) -> list[str]:
    return normalize("NFC", text).split()


def _edges(parse: Parse, mention: Excerpt, origin: str) -> tuple[int, int]:
    start, end = mention.span
    written, tokens = parse.text[start:end], parse.tokens
    first = bisect_right(tokens, start, key=attrgetter("end"))
    last = bisect_left(tokens, end, key=attrgetter("start")) - 1
    if end > len(parse.text):
        problem = f"the text has only {len(parse.text)} characters"
    elif mention.text and _words(mention.text) != _words(written):
        problem = f"the text there is {written[:60]!r}, not {mention.text[:60]!r}"
    elif first > last or tokens[first].start < start or tokens[last].end > end:
        problem = f"the text there, {written[:60]!r}, is not whole words"
    else:
        return first, last
    raise InputError(
        f"{origin} does not fit at {start} to {end}: {problem}. "
        "If the text has changed, mend the offsets or remove the correction."
    )
