"""How two sets of chains overlap. Every metric needs only these numbers, never the mentions themselves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

Chains = Iterable[Iterable[Hashable]]


@dataclass(frozen=True, slots=True)
class Overlap:
    """The size of each chain, and how many mentions each pair of chains shares. A size of 0 is no chain."""

    key: list[int]
    response: list[int]
    shared: dict[tuple[int, int], int]

    @classmethod
    def of(cls, key: Chains, response: Chains) -> Overlap:
        """A mention that is repeated on one side counts once, in the first chain that holds it."""
        in_key, in_response = chain_numbers(key), chain_numbers(response)
        shared = Counter((k, in_response[mention]) for mention, k in in_key.items() if mention in in_response)
        return cls(_sizes(in_key), _sizes(in_response), shared)

    def swapped(self) -> Overlap:
        return Overlap(self.response, self.key, {(r, k): count for (k, r), count in self.shared.items()})

    def twins(self) -> list[int]:
        """For each response chain, how many of its mentions the key has too."""
        counts = [0] * len(self.response)
        for (_, r), count in self.shared.items():
            counts[r] += count
        return counts

    def pruned(self) -> Overlap:
        """Without the response's singletons that the key lacks."""
        sizes = [size if size > 1 else twins for size, twins in zip(self.response, self.twins(), strict=True)]
        return Overlap(self.key, sizes, self.shared)

    def restricted(self) -> Overlap:
        """Without any response mention that the key lacks."""
        return Overlap(self.key, self.twins(), self.shared)

    def with_padded_key(self) -> Overlap:
        """With the mentions that only the response has added to the key, as singletons."""
        key, shared = list(self.key), dict(self.shared)
        for r, (size, twins) in enumerate(zip(self.response, self.twins(), strict=True)):
            for _ in range(size - twins):
                shared[len(key), r] = 1
                key.append(1)
        return Overlap(key, self.response, shared)

    def with_padded_response(self) -> Overlap:
        return self.swapped().with_padded_key().swapped()


def chain_numbers(chains: Chains) -> dict[Hashable, int]:
    """The number of the first chain that holds each mention."""
    numbers: dict[Hashable, int] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            numbers.setdefault(mention, number)
    return numbers


def _sizes(numbers: dict[Hashable, int]) -> list[int]:
    sizes = [0] * (max(numbers.values(), default=-1) + 1)
    for number in numbers.values():
        sizes[number] += 1
    return sizes
