"""A result as one line of JSON."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from kbcoref.document import Document, Link, Mention
from kbcoref.formats.json_lines import dump
from kbcoref.formats.tables import beside
from kbcoref.inputs import InputDocument


def write(source: InputDocument, result: Document, *, reasons: bool = True) -> str:
    given = source.original if source.format == "json" else {}
    fields = {
        "id": result.id if given.get("id") is None else given["id"],  # a number stays a number
        "text": result.text,
        "resolved_text": result.resolved_text,
        "chains": [
            {
                "name": found.name,
                "type": found.type,
                "gender": found.gender,
                "other_names": found.other_names,
                "entity": found.entity and asdict(found.entity),
                "mentions": [_mention(mention, reasons) for mention in found.mentions],
            }
            for found in result.chains
        ],
        "quotations": [asdict(quotation) for quotation in result.quotations],
        "groups": [asdict(group) for group in result.groups],
        "events": [asdict(event) for event in result.events],
        "edits": [{"start": e.start, "end": e.end, "replacement": e.replacement} for e in result.edits],
        "warnings": result.warnings,
    }
    replaced = fields if {"resolved_text", "chains"} <= given.keys() else ("id", "text")  # an earlier result
    return dump(beside(fields, {name: value for name, value in given.items() if name not in replaced}))


def _mention(mention: Mention, reasons: bool) -> dict[str, Any]:
    fields = {
        "start": mention.start,
        "end": mention.end,
        "text": mention.text,
        "kind": mention.kind,
        "head": mention.head._asdict(),
    }
    if not reasons:
        return fields
    return fields | {
        "attributes": [{"name": a.name, "value": a.value, "source": a.source} for a in mention.attributes],
        "link": mention.link and _link(mention.link),
    }


def _link(link: Link) -> dict[str, Any]:
    second = link.runner_up
    return {
        "antecedent": link.antecedent._asdict(),
        "sieve": link.sieve,
        "rule": link.rule,
        "confidence": float(link.confidence),
        "evidence": [{"source": item.source, "fact": item.fact} for item in link.evidence],
        "runner_up": second
        and {
            "antecedent": second.antecedent and second.antecedent._asdict(),
            "confidence": float(second.confidence),
        },
    }
