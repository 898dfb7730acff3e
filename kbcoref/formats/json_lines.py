"""JSON lines: texts, turns and labels."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from kbcoref.document import Span
from kbcoref.errors import InputError
from kbcoref.formats.entity_labels import has_entity_labels, read_entity_labels
from kbcoref.formats.records import Record, shown
from kbcoref.formats.tables import Fields
from kbcoref.inputs import InputDocument, Turn

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # str.splitlines() would cut a record at these


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """One object a line. A list of objects, or objects spread over lines, are taken too, though whole."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in numbered:
        if line.lstrip().startswith("[") or line.rstrip().endswith(("{", "[", ",")):
            yield from _spread_objects(number, "".join(chain([line], lines)))
            return
        yield number, [line]
        break
    yield from ((number, [line]) for number, line in numbered)


def _spread_objects(number: int, text: str) -> Iterator[tuple[int, list[str]]]:
    decoder, end, counted = json.JSONDecoder(strict=False), 0, 0
    while (start := _BETWEEN_OBJECTS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number, counted = number + text.count("\n", counted, start), start
        try:
            end = decoder.raw_decode(text, start)[1]
        except (ValueError, RecursionError):
            # `load` will say what is wrong. The next object is the next line that is indented alike.
            margin = text[text.rfind("\n", 0, start) + 1 : start]
            following = text.find(f"\n{margin}{{", start)
            end = len(text) if following < 0 else following
        yield number, [text[start:end]]


def load(record: Record) -> dict[str, Any]:
    try:
        fields = json.loads(record.lines[0].strip().removeprefix("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise record.error(
            f"this is not valid JSON ({problem}). Write one object a line.", error.lineno - 1
        ) from None
    except (ValueError, RecursionError):
        raise record.error("this JSON is nested too deeply, or has too long a number.") from None
    if not isinstance(fields, dict):
        raise record.error(f'expected an object such as {{"id": "a", "text": "…"}}, not {shown(fields)}.')
    return fields


def parse(record: Record) -> InputDocument:
    fields = _with_usual_names(record, load(record))
    given_id = fields.get("id")
    document_id = f"{record.name}:{record.number}" if given_id is None else str(given_id)
    try:
        if fields.get("turns") is not None:
            document = from_turns(document_id, fields["turns"])
        elif isinstance(fields.get("text"), str):
            document = InputDocument(document_id, fields["text"])
        else:
            raise InputError('it needs "text" (a string) or "turns" (a list)' + _other_fields(fields))
    except InputError as error:
        raise record.error(f"document {shown(document_id)}: {error}") from None
    document.format, document.original = "json", fields
    if record.labels and "chains" in fields:
        _add_chains(record, document, fields["chains"])
    if record.labels and has_entity_labels(fields):
        document.gold_links = read_entity_labels(record, fields["labels"], document.text)
    return document


def _with_usual_names(record: Record, fields: dict[str, Any]) -> dict[str, Any]:
    """A copy with "text" and "id" added, if other fields hold them."""
    try:
        text, id = Fields(record.text_field, record.id_field).found_in(list(fields), required=False)
    except InputError as error:
        document_id = fields.get(record.id_field or "id", f"{record.name}:{record.number}")
        raise record.error(f"document {shown(document_id)}: {error}") from None
    # An id is never guessed: the lines of earlier versions keep theirs.
    added = {"id": fields[id]} if id and record.id_field else {}
    if text and (record.text_field or "turns" not in fields):
        added |= {"text": fields[text]} | ({"turns": None} if "turns" in fields else {})
    return fields | added


def _other_fields(fields: dict[str, Any]) -> str:
    others = [shown(name) for name, value in fields.items() if isinstance(value, str) and name != "id"]
    return f", or give --text-field one of: {', '.join(others)}." if others else "."


def from_turns(document_id: str, turns: Any) -> InputDocument:
    """A dialogue: the turns' words joined by line breaks. A turn is a mapping or a (speaker, text) pair."""
    if not isinstance(turns, list | tuple):
        raise InputError(f"its turns must be a list, not {shown(turns)}.")
    document, texts, position = InputDocument(document_id, ""), [], 0
    for number, turn in enumerate(turns, 1):
        pair = (turn.get("speaker"), turn.get("text")) if isinstance(turn, Mapping) else turn
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[1], str)):
            raise InputError(f'turn {number} must be like {{"speaker": "Ann", "text": "Hello."}}.')
        speaker, text = pair
        if speaker is not None and str(speaker).strip():
            document.turns.append(Turn(str(speaker).strip(), Span(position, position + len(text))))
        texts.append(text)
        position += len(text) + 1
    document.text = "\n".join(texts)
    return document


def _add_chains(record: Record, document: InputDocument, chains: Any) -> None:
    document.gold = []
    try:
        for found in chains:
            document.gold.append([])
            for mention in found["mentions"]:
                span = _span(mention, document.text)
                document.gold[-1].append(span)
                if isinstance(mention.get("head"), dict):
                    document.gold_heads[span] = _span(mention["head"], document.text)
    except (TypeError, KeyError, ValueError):
        raise record.error(
            'each of "chains" needs "mentions", each with a "start" and an "end" inside the text.'
        ) from None


def _span(fields: dict[str, Any], text: str) -> Span:
    start, end = fields["start"], fields["end"]
    if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
        raise ValueError(fields)
    return Span(start, end)


def dump(fields: Mapping[str, Any]) -> str:
    line = json.dumps(fields, ensure_ascii=False, default=str)  # a table's dates
    for unsafe in (_LONE_SURROGATE, _LINE_BREAKS):
        line = unsafe.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"
