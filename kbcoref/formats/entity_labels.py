"""The labels of an entity-linking benchmark, as ELEVANT writes them beside a text."""

from __future__ import annotations

import re
from typing import Any

from kbcoref.document import Span
from kbcoref.formats.records import Record
from kbcoref.inputs import GoldLink

_ITEM = re.compile(r"Q\d+")


def has_entity_labels(fields: dict[str, Any]) -> bool:
    labels = fields.get("labels")
    return isinstance(labels, list) and any(isinstance(one, dict) and "entity_id" in one for one in labels)


def read_entity_labels(record: Record, labels: list[Any], text: str) -> list[GoldLink]:
    """The outermost proper names. Dates, quantities, pronouns and common nouns are left out."""
    try:
        things = [
            (Span(*label["span"]), label["entity_id"], label)
            for label in labels
            if not label.get("coref") and re.match(r"Q\d|Unknown", label["entity_id"])
        ]
        return [
            GoldLink(
                span,
                frozenset(
                    f"wikidata:{other}" for inner, other, _ in things if span.start <= inner.start < span.end
                ),
                bool(_ITEM.fullmatch(item)),
            )
            for span, item, label in things
            if "parent" not in label
            and not label.get("optional")
            and text[span.start : span.end].removeprefix("the ")[:1].isupper()
        ]
    except (TypeError, KeyError, AttributeError):
        raise record.error('each of "labels" needs a "span", as [start, end], and an "entity_id".') from None
