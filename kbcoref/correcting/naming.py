"""Name the corrected chains. One keeps its name while it holds a mention of that name."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from kbcoref.correcting.nodes import Node
from kbcoref.correcting.regrouping import Regrouping


class Name(NamedTuple):
    text: str
    is_proper: bool
    # The node that best stands for the chain.
    node: int


def names_by_label(nodes: Sequence[Node], drafted: Sequence[str], chains: Regrouping) -> dict[int, Name]:
    """`drafted` are the names of the draft's chains."""

    def standing(number: int) -> tuple[int, ...]:
        node = nodes[number]
        has_moved = chains.labels[number] != chains.rest_of(node.chain)
        return (
            not node.is_proper,
            has_moved,
            node.kind * (not node.is_proper),
            not node.names_chain,
            -node.name.count(" "),
            number,
        )

    given, plain = chains.given_names(), {}
    for number in sorted(range(len(nodes)), key=standing):
        if (label := chains.labels[number]) not in plain:
            node = nodes[number]
            plain[label] = Name(given.get(label, node.name), label in given or node.is_proper, number)

    def with_owner(name: Name) -> Name:
        node = nodes[name.node]
        if name.is_proper or node.owner is None:
            return name
        was, now = drafted[nodes[node.owner].chain], plain[chains.labels[node.owner]]
        return name._replace(
            text=name.text.replace(was, now.text, 1) if now.is_proper or now.text == was else node.written
        )

    return {label: with_owner(name) for label, name in plain.items()}
