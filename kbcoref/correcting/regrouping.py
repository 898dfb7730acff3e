"""Make the chains from a draft's, and from the must-links and cannot-links of the user."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations
from typing import NamedTuple

from kbcoref.correcting.nodes import NAME, Node
from kbcoref.document import DIFFERENT, NAMED, SAME, Correction
from kbcoref.errors import InputError


class Placed(NamedTuple):
    """A correction, with the numbers of its nodes. That of a speaker has only the speaker's."""

    correction: Correction
    nodes: list[int]


class Sets:
    """Disjoint sets of numbers. Two that take different sides of one question never join."""

    def __init__(self) -> None:
        self._parents: dict[int, int] = {}
        self.sides: defaultdict[int, dict[Hashable, Hashable]] = defaultdict(dict)

    def __getitem__(self, item: int) -> int:
        while item in self._parents:
            parent = self._parents[item]
            self._parents[item] = self._parents.get(parent, parent)
            item = parent
        return item

    def join(self, one: int, other: int) -> bool:
        """Whether they were apart, and now are not."""
        one, other = self[one], self[other]
        ours, theirs = self.sides[one], self.sides[other]
        if one == other or any(theirs.get(question, side) != side for question, side in ours.items()):
            return False
        self._parents[one] = other
        theirs |= ours
        return True


class Regrouping:
    """Each corrected node is lifted out of its chain, with its followers. Then those go back that may.

    A chain has a label. That of what is left of the draft's chain `n` is found under `~n`.
    """

    def __init__(self, nodes: Sequence[Node], corrections: Sequence[Placed]) -> None:
        self._nodes, self._sets = nodes, Sets()
        self._of_kind = {
            kind: [one for one in corrections if one.correction.kind == kind]
            for kind in (SAME, DIFFERENT, NAMED)
        }
        self.pinned = {node for one in corrections for node in one.nodes}
        # A "same" of one node with itself says that what is left of its chain stays with it.
        self._keepers = {one.nodes[0] for one in self._of_kind[SAME] if len(set(one.nodes)) == 1}
        # Each node that a correction binds to others, and the best node among them.
        self.bound = self._bind()
        self._part()
        for number in self._by_claim(self._may_stay()):
            self._sets.join(number, ~nodes[number].chain)
        self.labels: list[int] = []
        homes: list[int] = []
        for number, node in enumerate(nodes):
            followed = ~node.chain if node.follows is None else homes[node.follows]
            homes.append(number if number in self.pinned else followed)
            self.labels.append(self._sets[homes[-1]])

    def rest_of(self, chain: int) -> int:
        """The label of what is left of one of the draft's chains."""
        return self._sets[~chain]

    def given_names(self) -> dict[int, str]:
        return {self.labels[one.nodes[0]]: one.correction.name for one in self._of_kind[NAMED]}

    def _bind(self) -> dict[int, int]:
        for one in self._of_kind[SAME]:
            for node in one.nodes:
                self._sets.join(node, one.nodes[0])
        bound = sorted({node for one in self._of_kind[SAME] for node in one.nodes}, key=self._standing)
        best: dict[int, int] = {}
        return {node: best.setdefault(self._sets[node], node) for node in bound}

    def _part(self) -> None:
        sets = self._sets
        for question, (correction, nodes) in enumerate(self._of_kind[DIFFERENT]):
            for one, other in combinations(nodes, 2):
                if sets[one] == sets[other]:
                    raise self._contradiction(correction, one, other)
            for node in nodes:
                sets.sides[sets[node]][question] = node
        namings: dict[int, Correction] = {}
        for correction, (node,) in self._of_kind[NAMED]:
            if (earlier := namings.setdefault(sets[node], correction)).name != correction.name:
                raise InputError(
                    f"{correction.origin} contradicts {earlier.origin}: "
                    f"one chain cannot be both {correction.name!r} and {earlier.name!r}. Remove one."
                )
            sets.sides[sets[node]][NAMED] = correction.name

    def _may_stay(self) -> list[int]:
        """A name brings its chain along, and so does a chain's best node. Other bound nodes leave theirs."""
        heads: dict[int, int] = {}
        for number in sorted(range(len(self._nodes)), key=self._standing):
            heads.setdefault(self._nodes[number].chain, number)
        return [
            number
            for number in self.pinned
            if self.bound.get(number, number) == number
            or number in self._keepers
            or self._nodes[number].kind == NAME
            or heads[self._nodes[number].chain] == number
        ]

    def _by_claim(self, staying: list[int]) -> list[int]:
        """Of two that may not both stay, a keeper stays, and one that is listed before a better kind goes.

        Failing that, one that is bound to another chain goes, then the worse kind, and then the one that a
        "different" does not list last.
        """
        nodes, sets = self._nodes, self._sets
        chains = defaultdict(set)
        for node in staying:
            chains[sets[node]].add(nodes[node].chain)
        lead: Counter[int] = Counter()
        sent = set()
        for _, (*others, last) in self._of_kind[DIFFERENT]:
            lead[last] += 1
            lead.subtract(others)
            sent |= {
                n for n in others if nodes[n].chain == nodes[last].chain and nodes[n].kind > nodes[last].kind
            }

        def claim(n: int) -> tuple[int, ...]:
            return n not in self._keepers, n in sent, len(chains[sets[n]]) > 1, nodes[n].kind, -lead[n], n

        return sorted(staying, key=claim)

    def _standing(self, node: int) -> tuple[int, int]:
        return self._nodes[node].kind, node

    def _contradiction(self, correction: Correction, one: int, other: int) -> InputError:
        joining = [
            same.origin for same, nodes in self._of_kind[SAME] if self._sets[nodes[0]] == self._sets[one]
        ]
        why = "names one mention twice" if one == other else f"contradicts {' and '.join(joining)}"
        return InputError(
            f"{correction.origin} {why}: {self._nodes[one].written!r} and {self._nodes[other].written!r} "
            "cannot be both the same and different. Remove one."
        )
