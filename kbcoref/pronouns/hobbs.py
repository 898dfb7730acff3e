"""Hobbs (1978): walk the constituency tree, and take the first noun phrase that agrees."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from kbcoref.clusters.clustering import Match
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.pronouns.constituents import N_BAR, NP, Node, S, Tree, tree_of
from kbcoref.pronouns.search import MAX_CANDIDATES, Search, passed_over, quote

# Hobbs sets no limit. This one keeps the cost linear.
SENTENCES_BACK = 10

STEPS = {
    3: "left of the path from the pronoun up to its nearest NP or S, with another NP or S in between",
    4: "in an earlier sentence, searched breadth-first and left to right",
    6: "a noun phrase above the pronoun, which the path did not enter through its N-bar",
    7: "left of the path, under a higher NP or S",
    8: "right of the path, under a higher S, outside any other NP or S",
}

Offer = tuple[int, Node]


def hobbs(search: Search) -> Iterator[Match]:
    parse = search.context.parse

    @cache
    def tree(sentence: int) -> Tree:
        return tree_of(parse, parse.sentences[sentence], search.context.by_sentence[sentence])

    for pronoun in search.pronouns:
        match = search.bind_reflexive(pronoun)
        if match is None:
            numbers = range(pronoun.sentence - 1, max(-1, pronoun.sentence - SENTENCES_BACK - 1), -1)
            match = _resolve(search, pronoun, tree(pronoun.sentence), (tree(n).top for n in numbers))
        if match is not None:
            yield match


def _resolve(search: Search, pronoun: CandidateMention, tree: Tree, earlier: Iterable[Node]) -> Match | None:
    rejected = []
    for step, node in islice(walk(tree.node_of.get(pronoun), earlier), MAX_CANDIDATES):
        if (candidate := node.mention) is None:
            continue
        if reason := search.obstacle(pronoun, candidate):
            rejected.append((candidate, f"step {step}: {reason}"))
            continue
        found = f"step {step} takes {quote(candidate)}: {STEPS[step]}"
        origin = "the tree is the input's own" if tree.is_given else "the tree is derived from dependencies"
        reasoning = [origin, *passed_over(rejected), found]
        return search.match(pronoun, candidate, f"hobbs-step-{step}", "hobbs", reasoning)
    return None


def walk(start: Node | None, earlier_sentences: Iterable[Node]) -> Iterator[Offer]:
    """Each noun phrase in the order in which the nine steps offer it, with the step's number.

    Step 1 is `start`, the pronoun's own NP.
    """
    path = _climb(start) if start else []  # step 2
    if path:
        yield from ((3, node) for node in _left_of(path) if _is_screened(node, path[-1]))
        path = _climb(path[-1])  # step 5
    while path:  # steps 4 and 9: go on until there is no higher NP or S
        top = path[-1]
        if top.label == NP and path[-2].label != N_BAR:
            yield 6, top
        yield from ((7, node) for node in _left_of(path))
        if top.label == S:
            yield from ((8, node) for node in _right_of(path))
        path = _climb(top)
    for sentence in earlier_sentences:
        yield from ((4, node) for node in _breadth_first(sentence))


def _climb(node: Node) -> list[Node]:
    """The path from a node up to the next NP or S. Above the highest one, the sentence's top serves."""
    path = [node]
    while node.parent is not None:
        node = node.parent
        path.append(node)
        if node.label in (NP, S):
            return path
    has_more = len(path) > 2 or (len(path) == 2 and len(node.children) > 1)
    return path if has_more else []


def _breadth_first(top: Node) -> Iterator[Node]:
    queue = deque([top])
    while queue:
        node = queue.popleft()
        if node.label == NP:
            yield node
        queue += node.children


def _left_of(path: list[Node]) -> Iterator[Node]:
    next_on_path = dict(zip(path[1:], path, strict=False))
    queue = deque([path[-1]])
    while queue:
        node = queue.popleft()
        if (child := next_on_path.get(node)) is not None:
            queue += node.children[: node.children.index(child) + 1]
        elif node is not path[0]:
            if node.label == NP:
                yield node
            queue += node.children


def _right_of(path: list[Node]) -> Iterator[Node]:
    next_on_path = dict(zip(path[1:], path, strict=False))
    queue = deque([path[-1]])
    while queue:
        node = queue.popleft()
        if (child := next_on_path.get(node)) is not None:
            queue += node.children[node.children.index(child) :]
        elif node.label == NP and node is not path[0]:
            yield node
        elif node.label not in (NP, S):
            queue += node.children


def _is_screened(node: Node, top: Node) -> bool:
    """Whether another NP or S lies between a node and `top`."""
    above = node.parent
    while above is not None and above is not top:
        if above.label in (NP, S):
            return True
        above = above.parent
    return False
