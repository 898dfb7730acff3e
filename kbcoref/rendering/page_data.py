"""What the page's script knows of a document, as JSON. Rows are lists, and what repeats is stored once.

`Draft` in draft.js reads the rows.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict
from typing import Any

from kbcoref.correcting.nodes import Node, nodes_of
from kbcoref.correcting.speakers import is_doubtful
from kbcoref.document import NAMED, SPEAKER, Chain, Correction, Document, Draft, Mention, Span, Speaker, Turn
from kbcoref.english.books import find_chapters
from kbcoref.rendering.markup import shorten
from kbcoref.rendering.page_draft import chain_numbers


def script_data(document: Document, draft: Draft, colours: list[int]) -> str:
    identity = json.dumps([document.id, document.text])
    nodes = nodes_of(draft, document.text)
    numbers = {node.span: number for number, node in enumerate(nodes)}
    data = {
        "id": document.id,
        # The browser keeps the edits under this.
        "fingerprint": hashlib.sha256(identity.encode()).hexdigest()[:32],
        "length": len(document.text),
        "chapters": find_chapters(document.text),
        "colours": colours,
        "chains": [_chain(chain) for chain in draft.chains],
        "turns": [_turn(turn, draft, numbers) for turn in draft.turns],
        "corrections": [_correction(correction) for correction in document.corrections],
        **_mentions(document, draft, nodes, numbers),
    }
    # No text can then close the script element.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _chain(chain: Chain) -> list[Any]:
    entity = chain.entity
    kind = chain.type or (entity.types[0] if entity and entity.types else None)
    known = entity and f"{entity.label} ({entity.id})"
    return [[chain.name, *chain.other_names], kind, chain.gender, known]


def _turn(turn: Turn, draft: Draft, numbers: dict[Span, int]) -> list[Any]:
    def party(who: Speaker | None) -> list[Any]:
        """The chain, and then the name if that is not the chain's: a transcript's label."""
        if who is None:
            return []
        is_label = who.chain is None or who.name != draft.chains[who.chain].name
        return [who.chain, who.name] if is_label else [who.chain]

    return [
        turn.quotations,
        party(turn.speaker),
        party(turn.addressee),
        [numbers[span] for span in turn.selves],
        [numbers[span] for span in turn.hearers],
        int(turn.is_reply),
        int(is_doubtful(turn)),
        turn.speaker and round(turn.speaker.confidence, 2),
    ]


def _correction(correction: Correction) -> dict[str, Any]:
    excerpts = [asdict(excerpt) for excerpt in correction.mentions]
    if correction.kind == NAMED:
        return {NAMED: correction.name, "of": excerpts[0]}
    if correction.kind == SPEAKER:
        return {SPEAKER: excerpts[0], "of": correction.mentions[1].span._asdict()}
    return {correction.kind: excerpts}


def _mentions(
    document: Document, draft: Draft, nodes: list[Node], numbers: dict[Span, int]
) -> dict[str, list[Any]]:
    """One row a node, in the order of their marks in the text."""
    mentions = {(m.span, number): m for number, chain in enumerate(draft.chains) for m in chain.mentions}
    marked = chain_numbers(document)
    rewritten = {Span(edit.start, edit.end): edit.replacement for edit in document.edits}
    wordings: dict[Any, int] = {}
    shared: dict[Any, int] = {}

    def share(value: tuple[Any, ...], table: dict[Any, int] = shared) -> int:
        return table.setdefault(value, len(table))

    def place(span: Span | None) -> int | str | None:
        return span and (numbers[span] if span in numbers else shorten(document.text[span.start : span.end]))

    rows = []
    for number, node in enumerate(nodes):
        mention = mentions[node.span, node.chain]
        wording = share(_wording(mention, node, number, rewritten.get(node.span)), wordings)
        attributes = share(tuple([(a.name, a.value, a.source) for a in mention.attributes]))
        back = 0 if node.follows is None else number - node.follows
        row: list[Any] = [node.chain, *node.span, wording, marked.get(node.span, 0), back, attributes]
        if link := mention.link:
            facts = tuple([share((evidence.fact, evidence.source)) for evidence in link.evidence])
            row += place(link.antecedent), round(link.confidence, 2), share((link.sieve, link.rule, facts))
            if link.runner_up:
                row += place(link.runner_up.antecedent), round(link.runner_up.confidence, 2)
        rows.append(row)
    return {"mentions": rows, "wordings": list(wordings), "shared": list(shared)}


def _wording(mention: Mention, node: Node, number: int, rewritten: str | None) -> tuple[Any, ...]:
    """A 0 stands for nothing, and for a name that is the mention's own words."""
    name = 0 if node.name == mention.text else node.name
    owned = () if node.owner is None else (node.owner - number, node.written)
    return mention.text, node.kind, rewritten or 0, name, int(node.is_proper), int(node.names_chain), *owned
