"""Read the chains of `resolve`'s JSON back, so that nothing is resolved twice."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from kbcoref.document import Attribute, Chain, Document, Entity, Mention, Span
from kbcoref.errors import InputError
from kbcoref.inputs import InputDocument

_attribute = lru_cache(maxsize=4096)(Attribute)


def is_resolved(document: InputDocument) -> bool:
    return document.format == "json" and "chains" in document.original


def stored_result(document: InputDocument) -> Document:
    """Without its links and edits."""
    try:
        chains = [_chain(chain, document.text) for chain in document.original["chains"]]
    except (TypeError, KeyError, ValueError, AttributeError):
        raise InputError('its "chains" are not as `kbcoref resolve` writes them. Resolve it again.') from None
    return Document(document.id, document.text, chains)


def _chain(fields: dict[str, Any], text: str) -> Chain:
    known = fields.get("entity")
    entity = Entity(str(known["id"]), str(known["label"]), tuple(known.get("types", ()))) if known else None
    mentions = [_mention(mention, text) for mention in fields["mentions"]]
    names = tuple(map(str, fields.get("other_names", ())))
    return Chain(str(fields["name"]), mentions, entity, names, fields.get("type") and str(fields["type"]))


def _mention(fields: dict[str, Any], text: str) -> Mention:
    start, end, head = fields["start"], fields["end"], fields.get("head") or fields
    if not 0 <= start < end <= len(text):
        raise ValueError(fields)
    attributes = tuple([_attribute(a["name"], a["value"], a["source"]) for a in fields.get("attributes", ())])
    kind = fields.get("kind", "name")
    return Mention(start, end, text[start:end], kind, Span(head["start"], head["end"]), None, attributes)
