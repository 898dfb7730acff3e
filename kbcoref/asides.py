"""Resolve a document's sidebars, captions and notes apart from its body, so that neither lends a name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from kbcoref.document import Document, Draft, Excerpt, Quotation, Span, Speaker, Turn
from kbcoref.inputs import InputDocument
from kbcoref.text.markdown import asides_in, blanked

Said = TypeVar("Said", Quotation, Turn)


def resolved_apart(resolve: Callable[[InputDocument], Document], document: InputDocument) -> Document:
    """With its reader's warnings. A correction that speaks of both parts makes them one."""
    text, end = document.text, document.flow_end
    spans = asides_in(text) if document.is_markdown else [Span(end, len(text))] if end else []

    def is_aside(mention: Excerpt) -> bool:
        return any(span.start <= mention.start < span.end for span in spans)

    sides = [set(map(is_aside, one.mentions)) for one in document.corrections]
    if not spans or {True, False} in sides:
        result = resolve(document)
    else:
        of_body, of_asides = (
            tuple(one for one, side in zip(document.corrections, sides, strict=True) if wanted in side)
            for wanted in (False, True)
        )
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        between = list(map(Span, edges[::2], edges[1::2]))
        # Spaces stand for the other part, so that offsets hold.
        body = replace(document, text=blanked(text, spans), corrections=of_body)
        asides = replace(document, text=blanked(text, between), turns=[], corrections=of_asides)
        result = _joined(text, resolve(body), resolve(replace(asides, is_markdown=False)))
    return replace(result, warnings=(*document.warnings, *result.warnings)) if document.warnings else result


def _joined(text: str, body: Document, asides: Document) -> Document:
    assert body.draft and asides.draft
    said = (_renumbered(one, len(body.chains)) for one in asides.quotations)
    turns = (_renumbered(turn, len(body.draft.chains)) for turn in asides.draft.turns)
    return replace(
        body,
        text=text,
        chains=body.chains + asides.chains,
        edits=sorted(body.edits + asides.edits, key=lambda edit: edit.start),
        sentences=sorted(body.sentences + asides.sentences),
        groups=body.groups + asides.groups,
        events=body.events + asides.events,
        quotations=tuple(sorted([*body.quotations, *said], key=lambda one: one.start)),
        corrections=body.corrections + asides.corrections,
        draft=Draft(body.draft.chains + asides.draft.chains, (*body.draft.turns, *turns)),
    )


def _renumbered(said: Said, by: int) -> Said:
    def moved(who: Speaker | None) -> Speaker | None:
        return who if who is None or who.chain is None else replace(who, chain=who.chain + by)

    return replace(said, speaker=moved(said.speaker), addressee=moved(said.addressee))
