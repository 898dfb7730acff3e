"""The words at which a mention might begin or end, and what the network is told of each."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing.tree import Parse
from kbcoref.ragged import ranges
from kbcoref.ranker.columns import FLAG, Codes, Layout, numbered
from kbcoref.ranker.words import Words

# Each side with the direction in which it lies from the head.
SIDES = {"start": -1, "end": 1}

# How far past the rule's boundary or the subtree's one is looked for, and how far from the head at most.
_BEYOND = {"start": 3, "end": 10}
_FARTHEST = 70

BOUNDARY_COLUMNS: Layout = {
    "words from head": (1, 2, 3, 5, 8, 13, 21, 34),
    "past the rule's": (-4, -1, 0, 1, 2, 5),
    "past the subtree's": (-1, 0, 1),
    "ends the core": FLAG,
    "ends the sentence": FLAG,
    "next subtree hangs from head": FLAG,
    "next subtree hangs from span": FLAG,
    "last subtree hangs from head": FLAG,
    "ends its own subtree": FLAG,
    "hangs from span": FLAG,
    "cuts a name": FLAG,
    "in the head's name": FLAG,
    "open bracket": FLAG,
    "open quotation": FLAG,
    "commas": (1, 2),
}


@dataclass(slots=True)
class Boundaries:
    """One row for each possible boundary on one side, sorted by mention."""

    mention: np.ndarray
    # The word at the boundary, its neighbour outside, and the top of the subtree which that neighbour opens.
    inside: np.ndarray
    outside: np.ndarray
    beyond: np.ndarray
    codes: Codes


def describe_boundaries(
    parse: Parse, words: Words, mentions: list[CandidateMention]
) -> dict[str, Boundaries]:
    tokens = parse.tokens
    subtrees = np.array([(token.left_edge, token.right_edge) for token in tokens])
    entity = numbered([token.entity for token in tokens])
    brackets = np.cumsum([0, *((t.text in ("(", "[")) - (t.text in (")", "]")) for t in tokens)])
    quotes = np.cumsum([0, *(token.text == '"' for token in tokens)])
    commas = np.cumsum([0, *(token.text == "," for token in tokens)])
    index, head, first, core_last, last = (
        np.array([(p.index, p.head.index, p.first, p.core_last, p.last) for p in mentions], np.int64)
        .reshape(-1, 5)
        .T
    )

    found = {}
    for side, step in SIDES.items():
        far, near = subtrees[:, ::step].T[::-1]
        ruled, limit = (last, words.sentence_last) if step > 0 else (first, words.sentence_first)
        extent = np.maximum(step * (ruled - head), step * (far[head] - head)) + _BEYOND[side]
        extent = np.minimum(extent, step * (limit[head] - head)).clip(0, _FARTHEST)
        # The rule's own boundary is always offered, in the last row if it lies farther still.
        missing = step * (ruled - head) > extent
        owner, distance = ranges(np.zeros_like(extent), extent + 1 + missing)
        own_head, own_rule = head[owner], ruled[owner]
        inside = np.where(distance > extent[owner], own_rule, own_head + step * distance)
        outside = (inside + step).clip(0, len(tokens) - 1)
        beyond = _tops(near, far)[outside]
        closed = _tops(far, near)[inside]
        low, high = np.minimum(inside, own_head), np.maximum(inside, own_head) + 1
        attached_to = words.governor[beyond]
        columns = {
            "words from head": distance,
            "past the rule's": step * (inside - own_rule),
            "past the subtree's": step * (inside - far[own_head]),
            "ends the core": inside == core_last[owner],
            "ends the sentence": inside == limit[own_head],
            "next subtree hangs from head": attached_to == own_head,
            "next subtree hangs from span": (low <= attached_to) & (attached_to < high),
            "last subtree hangs from head": words.governor[closed] == own_head,
            "ends its own subtree": far[inside] == inside,
            "hangs from span": (low <= words.governor[inside]) & (words.governor[inside] < high),
            "cuts a name": (entity[inside] == entity[outside]) & (entity[inside] != 0),
            "in the head's name": (entity[inside] == entity[own_head]) & (entity[inside] != 0),
            "open bracket": brackets[high] != brackets[low],
            "open quotation": (quotes[high] - quotes[low]) % 2 == 1,
            "commas": commas[high] - commas[low],
        }
        numbers = np.array([index[owner], inside, outside, beyond], np.int32)
        found[side] = Boundaries(
            numbers[0], numbers[1], numbers[2], numbers[3], Codes.of(BOUNDARY_COLUMNS, columns.items())
        )
    return found


def _tops(edge: np.ndarray, other_edge: np.ndarray) -> np.ndarray:
    """For each word, the head of the largest subtree whose `boundary` it is, or else the word itself."""
    tops = np.arange(len(edge))
    smallest_first = np.argsort(np.abs(other_edge - edge), kind="stable")
    tops[edge[smallest_first]] = smallest_first
    return tops
