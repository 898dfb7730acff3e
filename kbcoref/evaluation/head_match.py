"""Pair mentions whose spans differ but whose head word is the same."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping

from kbcoref.document import Span
from kbcoref.evaluation.alignment import best_pairs

# Each mention's head, or None where it is not known.
Heads = Mapping[Span, Span | None]


def match_as_corefud(key: Heads, response: Heads, words: list[int]) -> dict[Span, Span]:
    """What each response mention stands for. Only equal heads match, even where the spans are equal.

    `words` holds the start of each word. A mention without a known head matches only its own span.
    """
    unmatched: dict[Span, tuple[list[Span], list[Span]]] = defaultdict(lambda: ([], []))
    for side, (own, other) in enumerate(((key, response), (response, key))):
        for span, head in sorted(own.items()):
            if head is not None and not (span in other and other[span] in (head, None)):
                unmatched[head][side].append(span)
    matches: dict[Span, Span] = {}
    for wanted, found in unmatched.values():
        matches |= {span: Span(~span.start, span.end) for span in found}  # in no key
        matches |= _most_overlapping(wanted, found, words)
    return matches


def _most_overlapping(wanted: list[Span], found: list[Span], words: list[int]) -> dict[Span, Span]:
    """Of mentions with one head, the pairs that together cover the largest shares of the key's."""
    if len(wanted) * len(found) <= 1:
        return dict(zip(found, wanted, strict=False))

    def count(start: int, end: int) -> int:
        return max(1, bisect_left(words, end) - bisect_left(words, start))

    shares = {
        (row, column): count(max(k.start, r.start), min(k.end, r.end)) / count(*k)
        for row, k in enumerate(wanted)
        for column, r in enumerate(found)
    }
    return {found[column]: wanted[row] for row, column in best_pairs(shares)}


def match_heads(key: Heads, response: Heads) -> dict[Span, Span]:
    """The key mention that each response mention stands for, one to one. Equal spans need no entry."""
    key, response = (
        {span: head for span, head in side.items() if span not in other}
        for side, other in ((key, response), (response, key))
    )
    pairs = [
        *_same_head(key, response),
        *_around_head(key, response),
        *((wanted, found) for found, wanted in _around_head(response, key)),
    ]
    matches: dict[Span, Span] = {}
    taken: set[Span] = set()
    for wanted, found in sorted(pairs, key=_closest_first):
        if wanted not in taken and found not in matches:
            matches[found] = wanted
            taken.add(wanted)
    return matches


def _closest_first(pair: tuple[Span, Span]) -> tuple[int, tuple[Span, Span]]:
    one, other = pair
    return abs(one.start - other.start) + abs(one.end - other.end), pair


def _same_head(key: Heads, response: Heads) -> Iterator[tuple[Span, Span]]:
    """Each must hold the other's head. That allows for schemes that head "Ann Lee" at different ends."""
    headed = sorted((head, span) for span, head in response.items() if head is not None)
    starts = [head.start for head, _ in headed]
    for span, head in key.items():
        if head is not None:
            for _, other in headed[bisect_left(starts, span.start) : bisect_left(starts, span.end)]:
                if other.start <= head.start and head.end <= other.end:
                    yield span, other


def _around_head(headed: Heads, others: Heads) -> Iterator[tuple[Span, Span]]:
    """A mention of unknown head has another's head if it lies within that one and holds its head."""
    headless = sorted(span for span, head in others.items() if head is None)
    starts = [span.start for span in headless]
    for span, head in headed.items():
        if head is not None:
            for other in headless[bisect_left(starts, span.start) : bisect_right(starts, head.start)]:
                if head.end <= other.end <= span.end:
                    yield span, other
