"""JSON lines: texts, turns and labels."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from kbcoref.document import Span
from kbcoref.errors import InputError
from kbcoref.formats.bounds import LongLine
from kbcoref.formats.entity_labels import has_entity_labels, read_entity_labels
from kbcoref.formats.records import Record, shown
from kbcoref.formats.tables import Fields, beside, other_prose
from kbcoref.formats.turns import from_turns, is_message, turns_in
from kbcoref.inputs import InputDocument
from kbcoref.limits import JSON_DEPTH

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # str.splitlines() would cut a record at these
_TOO_DEEP = f"this JSON is nested too deeply: the limit is {JSON_DEPTH} levels. Flatten or remove that field."


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """One object a line. A list of objects, or objects spread over lines, are taken too, though whole."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for number, line in numbered:
        spread = line.lstrip().startswith("[") or line.rstrip().endswith(("{", "[", ","))
        if spread and not isinstance(line, LongLine):
            text = "".join(chain([line], lines))
            objects = _spread_objects(number, text)
            if text.lstrip().startswith("[") and '"role"' in text:
                yield from _as_conversation(list(objects))
            else:
                yield from objects
            return
        yield number, [line]
        break
    yield from ((number, [line]) for number, line in numbered)


def _as_conversation(objects: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A list of messages is one document, where any other list is many. A faulty message does not part it."""
    messages, broken = [], []
    for number, [text] in objects:
        try:
            if is_message(value := json.loads(text, strict=False)):
                messages.append(value)
        except (ValueError, RecursionError):
            broken.append((number, [text]))
    if len(messages) < len(objects) and (
        2 * len(messages) < len(objects) or any("text" in message for message in messages)
    ):
        return objects
    joined = ",".join(text for _, [text] in objects)
    return broken or [(objects[0][0], [f'{{"messages": [{joined}]}}'])]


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
    [line] = record.lines
    if isinstance(line, LongLine):
        raise record.error(LongLine.PROBLEM)
    try:
        fields = json.loads(line.strip().removeprefix("\ufeff"), strict=False)
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise record.error(
            f"this is not valid JSON ({problem}). Write one object a line.", error.lineno - 1
        ) from None
    except ValueError:
        raise record.error("this JSON has too long a number. Put quotation marks round it.") from None
    except RecursionError:
        raise record.error(_TOO_DEEP) from None
    if line.count("[") + line.count("{") > JSON_DEPTH and _is_too_deep(fields):
        raise record.error(_TOO_DEEP)
    if not isinstance(fields, dict):
        raise record.error(f'expected an object such as {{"id": "a", "text": "…"}}, not {shown(fields)}.')
    return fields


def _is_too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(JSON_DEPTH):
        inside = (one.values() if isinstance(one, dict) else one for one in level)
        level = [one for one in chain.from_iterable(inside) if isinstance(one, dict | list)]
    return bool(level)


def parse(record: Record) -> InputDocument:
    fields = _with_usual_names(record, load(record))
    given_id = fields.get("id")
    document_id = f"{record.name}:{record.number}" if given_id is None else str(given_id)
    try:
        if (turns := turns_in(fields)) is not None:
            document = from_turns(document_id, turns)
        elif isinstance(fields.get("text"), str):
            document = InputDocument(document_id, fields["text"])
        else:
            raise InputError(
                'it needs "text" (a string) or "turns" or "messages" (a list)' + _other_fields(fields)
            )
    except InputError as error:
        raise record.error(f"document {shown(document_id)}: {error}") from None
    document.format, document.original = "json", fields
    if record.number == 1 and turns is None and not record.text_field:
        document.warnings += tuple(other_prose(fields, "text"))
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
    if text and (record.text_field or not turns_in(fields)):
        added |= {"text": fields[text]} | ({"turns": None} if fields.get("turns") else {})
    return beside(added, {name: v for name, v in fields.items() if name not in added or v != added[name]})


def _other_fields(fields: dict[str, Any]) -> str:
    others = [shown(name) for name, value in fields.items() if isinstance(value, str) and name != "id"]
    return f", or give --text-field one of: {', '.join(others)}." if others else "."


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
    if "NaN" in line or "Infinity" in line:  # Python writes them, but they are not JSON
        line = json.dumps(json.loads(line, parse_constant=lambda _: None), ensure_ascii=False)
    for unsafe in (_LONE_SURROGATE, _LINE_BREAKS):
        line = unsafe.sub(lambda match: f"\\u{ord(match[0]):04x}", line)
    return line + "\n"
