"""Read `resolve`'s JSON back, so that nothing is resolved twice."""

from __future__ import annotations

from functools import lru_cache
from operator import index
from typing import Any

from kbcoref.document import (
    Attribute,
    Chain,
    Document,
    Edit,
    Entity,
    Event,
    Evidence,
    Excerpt,
    Group,
    Link,
    Mention,
    Quotation,
    RunnerUp,
    Span,
    Speaker,
)
from kbcoref.errors import InputError
from kbcoref.inputs import InputDocument

_attribute = lru_cache(maxsize=4096)(Attribute)


def is_resolved(document: InputDocument) -> bool:
    """A table may have a column of its own that is called "chains"."""
    chains = document.original.get("chains") if document.format == "json" else None
    return isinstance(chains, list) and not any(isinstance(chain, str) for chain in chains)


def stored_result(document: InputDocument) -> Document:
    """All that the JSON holds, which is all but the sentences, the corrections and their draft."""
    fields, text = document.original, document.text
    try:
        return Document(
            document.id,
            text,
            [_chain(chain, text) for chain in fields["chains"]],
            [Edit(one["start"], one["end"], str(one["replacement"])) for one in fields.get("edits", ())],
            warnings=tuple(map(str, fields.get("warnings", ()))),
            groups=tuple(
                Group(_excerpt(one["mention"], text), tuple(_excerpt(m, text) for m in one["members"]))
                for one in fields.get("groups", ())
            ),
            events=tuple(
                Event(_excerpt(one["mention"], text), _excerpt(one["verb"], text))
                for one in fields.get("events", ())
            ),
            quotations=tuple(_quotation(one, text) for one in fields.get("quotations", ())),
        )
    except (TypeError, KeyError, ValueError, AttributeError):
        raise InputError('its "chains" are not as `kbcoref resolve` writes them. Resolve it again.') from None


def _chain(fields: dict[str, Any], text: str) -> Chain:
    known = fields.get("entity")
    entity = known and Entity(
        str(known["id"]),
        str(known["label"]),
        tuple(known.get("types", ())),
        float(known.get("confidence", 1)),
    )
    if not (mentions := [_mention(mention, text) for mention in fields["mentions"]]):
        raise ValueError(fields)
    names = tuple(map(str, fields.get("other_names", ())))
    kind, gender = (str(fields[key]) if fields.get(key) else None for key in ("type", "gender"))
    return Chain(str(fields["name"]), mentions, entity or None, names, kind, gender)


def _quotation(fields: dict[str, Any], text: str) -> Quotation:
    parties = (_speaker(who) if who else None for who in (fields["speaker"], fields["addressee"]))
    return Quotation(*_span(fields, text), *parties)


def _speaker(fields: dict[str, Any]) -> Speaker:
    chain = None if fields["chain"] is None else int(fields["chain"])
    return Speaker(str(fields["name"]), chain, float(fields.get("confidence", 1)))


def _span(fields: dict[str, Any], text: str) -> Span:
    if not 0 <= index(fields["start"]) < index(fields["end"]) <= len(text):
        raise ValueError(fields)
    return Span(fields["start"], fields["end"])


def _excerpt(fields: dict[str, Any], text: str) -> Excerpt:
    start, end = _span(fields, text)
    return Excerpt(start, end, text[start:end])


def _mention(fields: dict[str, Any], text: str) -> Mention:
    (start, end), head = _span(fields, text), fields.get("head") or fields
    attributes = tuple([_attribute(a["name"], a["value"], a["source"]) for a in fields.get("attributes", ())])
    kind, link = fields.get("kind", "name"), _link(fields["link"], text) if fields.get("link") else None
    return Mention(start, end, text[start:end], kind, Span(head["start"], head["end"]), link, attributes)


def _link(fields: dict[str, Any], text: str) -> Link:
    second = fields.get("runner_up")
    return Link(
        _span(fields["antecedent"], text),
        fields["sieve"],
        fields["rule"],
        float(fields["confidence"]),
        tuple(Evidence(one["source"], one["fact"]) for one in fields.get("evidence", ())),
        second and RunnerUp(second["antecedent"] and _span(second["antecedent"], text), second["confidence"]),
    )
