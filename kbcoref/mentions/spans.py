"""Where the phrase around a head word begins and ends."""

from __future__ import annotations

from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_BEFORE = deps.PREMODIFIERS | {
    deps.DETERMINER,
    deps.PREDETERMINER,
    deps.POSSESSOR,
    deps.NUMBER,
    deps.QUANTIFIER,
}
_AFTER = frozenset(
    {
        deps.PREPOSITION,
        deps.RELATIVE_CLAUSE,
        deps.NOUN_CLAUSE,
        deps.APPOSITIVE,
        deps.POSSESSIVE_MARK,
        deps.NUMBER,
        deps.ADJECTIVE,
        deps.NOUN_MODIFIER,
        deps.COMPOUND,
    }
)
_MARKS = frozenset({",", ".", ":", "HYPH", "NFP", "``", "''", "-LRB-", "-RRB-", "CC", "UH", "_SP"})
_CLOSERS = {"(": ")", "[": "]", '"': '"'}
# Brackets are balanced in phrases up to this long, which keeps deep nesting linear.
_LONGEST_BALANCED = 80


def extent(tokens: list[Token], head: Token) -> tuple[int, int, int]:
    """The first token, the last before any appositive, and the last. Conjuncts are left out."""
    first = last = index = head.index
    core_last = None
    for child in head.children:
        if child.index < index:
            if first == index and child.dep in _BEFORE:
                first = child.left_edge
        elif child.dep in (deps.CONJUNCT, deps.CONJUNCTION):
            break
        elif child.dep in _AFTER:
            if (
                child.dep == deps.APPOSITIVE
                and core_last is None
                and tokens[child.left_edge - 1].tag in _MARKS
            ):
                core_last = last
            last = child.right_edge
    if first == last:
        return first, last, last
    first, last = tidy(tokens, first, index, last)
    return first, last if core_last is None else tidy(tokens, first, index, core_last)[1], last


def tidy(tokens: list[Token], first: int, head: int, last: int) -> tuple[int, int]:
    """Drop the punctuation at both ends, but for what pairs with a mark inside."""
    while first < head and tokens[first].tag in _MARKS:
        first += 1
    while last > head and tokens[last].tag in _MARKS:
        last -= 1
    if 1 < last - first < _LONGEST_BALANCED:
        awaited: list[str] = []
        for token in tokens[first : last + 1]:
            if awaited and token.text == awaited[-1]:
                awaited.pop()
            elif token.text in _CLOSERS:
                awaited.append(_CLOSERS[token.text])
        while awaited and last + 1 < len(tokens) and tokens[last + 1].text == awaited[-1]:
            awaited.pop()
            last += 1
        if awaited == ['"'] and first > 0 and tokens[first - 1].text == '"':
            first -= 1
    return first, last
