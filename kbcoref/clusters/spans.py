"""Settle each reported mention's span, once: by the user, the scheme, the network or the rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.corrected import Edges
from kbcoref.mentions.detection import spanning


def with_settled_spans(
    context: Context,
    chains: list[FoundChain],
    learned: Mapping[CandidateMention, Edges],
    drawn: Sequence[Edges],
) -> tuple[list[FoundChain], list[CandidateMention]]:
    """No two mentions get one span. The second list has those that the user drew and no chain holds."""
    reported = sorted((mention for chain in chains for mention in chain.mentions), key=lambda one: one.index)
    edges = {mention: (mention.first, mention.last) for mention in reported}
    owners = {edge: mention for mention, edge in edges.items()}
    is_full = context.options.scheme == "full"
    for mention in reported:
        first, last = learned.get(mention, edges[mention])
        if is_full:
            # An appositive is then a mention of its own, and the one before it ends at the comma.
            last = min(last, mention.core_last)
        if (first, last) not in owners:
            edges[mention], owners[first, last] = (first, last), mention
    unchained = _draw(context, edges, drawn)
    copies = {m: _with_edges(context, m, *edge) for m, edge in edges.items() if edge != (m.first, m.last)}
    return [chain.with_copies(copies) for chain in chains], [copies.get(one, one) for one in unchained]


def _draw(
    context: Context, edges: dict[CandidateMention, Edges], drawn: Sequence[Edges]
) -> list[CandidateMention]:
    """Words with the head of a known mention are that mention. Any others are a new one."""
    wanted, taken = set(drawn), set(edges.values())
    new: list[CandidateMention] = []
    for first, last in (edge for edge in drawn if edge not in taken):
        mention = spanning(context.parse, first, last)
        mention.index = len(context.candidates) + len(new)
        alike = (
            one for one in context.candidates if one.head is mention.head and edges.get(one) not in wanted
        )
        mention = min(alike, key=lambda one: abs(one.first - first) + abs(one.last - last), default=mention)
        new += [mention] if mention not in edges else []
        edges[mention] = first, last
    return new


def _with_edges(context: Context, mention: CandidateMention, first: int, last: int) -> CandidateMention:
    core_last = last if mention.core_last == mention.last else min(mention.core_last, last)
    return replace(
        mention, first=first, last=last, core_last=core_last, text=context.parse.words(first, last)
    )
