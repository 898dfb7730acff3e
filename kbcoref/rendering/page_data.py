"""What the page's script knows of a document, as JSON. Rows are lists, and what repeats is stored once."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict
from typing import Any

from kbcoref.document import NAMED, Chain, Correction, Document, Span, Speaker
from kbcoref.english.books import find_chapters
from kbcoref.rendering.markup import shorten


def script_data(document: Document, colours: list[int]) -> str:
    identity = json.dumps([document.id, document.text])
    data = {
        "id": document.id,
        # The browser keeps the edits under this.
        "fingerprint": hashlib.sha256(identity.encode()).hexdigest()[:32],
        "length": len(document.text),
        "chapters": find_chapters(document.text),
        "chains": [_chain(chain, colour) for chain, colour in zip(document.chains, colours, strict=True)],
        "quotations": [
            [quotation.start, quotation.end, _person(quotation.speaker), _person(quotation.addressee)]
            for quotation in sorted(document.quotations, key=lambda quotation: quotation.start)
        ],
        "corrections": [_correction(correction) for correction in document.corrections],
        **_mentions(document),
    }
    # No text can then close the script element.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def _chain(chain: Chain, colour: int) -> list[Any]:
    entity = chain.entity
    kind = chain.type or (entity.types[0] if entity and entity.types else None)
    known = entity and f"{entity.label} ({entity.id})"
    return [colour, [chain.name, *chain.other_names], kind, chain.gender, known]


def _person(speaker: Speaker | None) -> int | str | None:
    """The chain's index, or the name of someone in no chain."""
    if speaker is None:
        return None
    return speaker.name if speaker.chain is None else speaker.chain


def _correction(correction: Correction) -> dict[str, Any]:
    excerpts = [asdict(excerpt) for excerpt in correction.mentions]
    if correction.kind == NAMED:
        return {"name": correction.name, "of": excerpts[0]}
    return {correction.kind: excerpts}


def _mentions(document: Document) -> dict[str, list[Any]]:
    """In the order of their marks in the text. `Cast` in cast.js reads the rows."""
    mentions = [(m, number) for number, chain in enumerate(document.chains) for m in chain.mentions]
    mentions.sort(key=lambda pair: (pair[0].start, -pair[0].end))
    numbers = {mention.span: number for number, (mention, _) in enumerate(mentions)}
    rewritten = {Span(edit.start, edit.end): edit.replacement for edit in document.edits}
    wordings: dict[Any, int] = {}
    shared: dict[Any, int] = {}

    def share(value: tuple[Any, ...], table: dict[Any, int] = shared) -> int:
        return table.setdefault(value, len(table))

    def place(span: Span | None) -> int | str | None:
        return span and (numbers[span] if span in numbers else shorten(document.text[span.start : span.end]))

    rows = []
    for mention, chain in mentions:
        wording = share((mention.text, mention.kind, rewritten.get(mention.span)), wordings)
        attributes = share(tuple([(a.name, a.value, a.source) for a in mention.attributes]))
        row: list[Any] = [chain, mention.start, mention.end, wording, attributes]
        if link := mention.link:
            facts = tuple([share((evidence.fact, evidence.source)) for evidence in link.evidence])
            row += place(link.antecedent), round(link.confidence, 2), share((link.sieve, link.rule, facts))
            if link.runner_up:
                row += place(link.runner_up.antecedent), round(link.runner_up.confidence, 2)
        rows.append(row)
    return {"mentions": rows, "wordings": list(wordings), "shared": list(shared)}
