"""A document made of turns, under the field names that chat logs and data sets give them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from kbcoref.document import Span
from kbcoref.errors import InputError
from kbcoref.formats.records import shown
from kbcoref.inputs import InputDocument, Turn

TURN_LISTS = ("turns", "messages", "conversation", "conversations", "utterances")
# A name tells apart two speakers with one role.
_SPEAKERS = ("speaker", "name", "speaker_name", "sender_name", "author", "sender", "from", "user", "role")
_WORDS = ("text", "content", "message", "value", "utterance", "body", "parts")


def turns_in(fields: Mapping[str, Any]) -> Any:
    """None if the document is its "text". Only "turns" that are not empty take a text's place."""
    if fields.get("turns"):
        return fields["turns"]
    if isinstance(fields.get("text"), str) and fields["text"]:
        return None
    lists = [fields[name] for name in TURN_LISTS if isinstance(fields.get(name), list | tuple)]
    return max(lists, key=bool, default=None)


def is_message(value: Any) -> bool:
    return isinstance(value, Mapping) and "role" in value and any(name in value for name in _WORDS)


def from_turns(document_id: str, turns: Any) -> InputDocument:
    """A dialogue: the turns' words joined by line breaks. A turn is a mapping or a (speaker, text) pair."""
    if not isinstance(turns, list | tuple):
        raise InputError(f"its turns must be a list, not {shown(turns)}.")
    pairs = []
    for number, turn in enumerate(turns, 1):
        pair = (_speaker(turn), _words(turn)) if isinstance(turn, Mapping) else turn
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[1], str)):
            raise InputError(
                f'turn {number} must be like {{"speaker": "Ann", "text": "Hello."}} '
                'or {"role": "user", "content": "Hello."}.'
            )
        pairs.append(("" if pair[0] is None else str(pair[0]).strip(), pair[1]))
    return spoken(document_id, pairs, "\n")


def spoken(document_id: str, pairs: Iterable[tuple[str, str]], between: str = "\n\n") -> InputDocument:
    """From speakers, who may be "", and their words."""
    turns, texts, position = [], [], 0
    for speaker, text in pairs:
        if speaker:
            turns.append(Turn(speaker, Span(position, position + len(text))))
        texts.append(text)
        position += len(text) + len(between)
    return InputDocument(document_id, between.join(texts), turns=turns)


def _speaker(turn: Mapping[str, Any]) -> Any:
    found = _first(turn, _SPEAKERS)
    return (
        _first(found, ("name", "displayName", "username", "role", "id"))
        if isinstance(found, Mapping)
        else found
    )


def _first(fields: Mapping[str, Any], names: Iterable[str]) -> Any:
    return next((fields[name] for name in names if fields.get(name) not in (None, "")), None)


def _words(turn: Mapping[str, Any]) -> Any:
    """A message may come in parts, and a picture or a call to a tool has no words."""
    found = _first(turn, _WORDS)
    if isinstance(found, list):
        parts = (part.get("text") if isinstance(part, Mapping) else part for part in found)
        return "\n".join(part for part in parts if isinstance(part, str))
    is_empty = is_message(turn) or "tool_calls" in turn or any(turn.get(name) == "" for name in _WORDS)
    return "" if found is None and is_empty else found
