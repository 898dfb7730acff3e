"""Read the chains of `resolve`'s JSON back, so that nothing is resolved twice."""

from __future__ import annotations

from functools import lru_cache
from operator import index
from typing import Any

from kbcoref.document import Attribute, Chain, Document, Entity, Mention, Quotation, Span, Speaker
from kbcoref.errors import InputError
from kbcoref.inputs import InputDocument

_attribute = lru_cache(maxsize=4096)(Attribute)


def is_resolved(document: InputDocument) -> bool:
    """A table may have a column of its own that is called "chains"."""
    chains = document.original.get("chains") if document.format == "json" else None
    return isinstance(chains, list) and not any(isinstance(chain, str) for chain in chains)


def stored_result(document: InputDocument) -> Document:
    """Without its links and edits."""
    try:
        chains = [_chain(chain, document.text) for chain in document.original["chains"]]
        said = [_quotation(one, document.text) for one in document.original.get("quotations", ())]
    except (TypeError, KeyError, ValueError, AttributeError):
        raise InputError('its "chains" are not as `kbcoref resolve` writes them. Resolve it again.') from None
    return Document(document.id, document.text, chains, quotations=tuple(said))


def _chain(fields: dict[str, Any], text: str) -> Chain:
    known = fields.get("entity")
    entity = Entity(str(known["id"]), str(known["label"]), tuple(known.get("types", ()))) if known else None
    mentions = [_mention(mention, text) for mention in fields["mentions"]]
    names = tuple(map(str, fields.get("other_names", ())))
    kind, gender = (str(fields[key]) if fields.get(key) else None for key in ("type", "gender"))
    return Chain(str(fields["name"]), mentions, entity, names, kind, gender)


def _quotation(fields: dict[str, Any], text: str) -> Quotation:
    speaker, addressee = (
        Speaker(str(who["name"]), None if who["chain"] is None else int(who["chain"])) if who else None
        for who in (fields["speaker"], fields["addressee"])
    )
    return Quotation(*_span(fields, text), speaker, addressee)


def _span(fields: dict[str, Any], text: str) -> Span:
    if not 0 <= index(fields["start"]) < index(fields["end"]) <= len(text):
        raise ValueError(fields)
    return Span(fields["start"], fields["end"])


def _mention(fields: dict[str, Any], text: str) -> Mention:
    (start, end), head = _span(fields, text), fields.get("head") or fields
    attributes = tuple([_attribute(a["name"], a["value"], a["source"]) for a in fields.get("attributes", ())])
    kind = fields.get("kind", "name")
    return Mention(start, end, text[start:end], kind, Span(head["start"], head["end"]), None, attributes)
