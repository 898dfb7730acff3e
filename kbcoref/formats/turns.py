"""A document made of turns, under the field names that chat logs and data sets give them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from kbcoref.errors import InputError
from kbcoref.formats.omissions import FLOW, UNREAD, Part, assembled
from kbcoref.formats.records import shown
from kbcoref.inputs import InputDocument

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
    parts: list[Part] = []
    has_words = any(isinstance(turn, Mapping) and _words(turn) for turn in turns)
    for number, turn in enumerate(turns, 1):
        pair = (_speaker(turn), _words(turn)) if isinstance(turn, Mapping) else turn
        if has_words and isinstance(turn, Mapping) and pair[1] is None and len(turn) > 1:  # a photo, a call
            others = (key for key, one in turn.items() if isinstance(one, str) and " " in one)
            problem = "a turn has no words under a known name. If {} holds them, call it 'text'."
            parts += [Part(problem.format(shown(name)), UNREAD) for name in others if name not in _SPEAKERS]
            continue
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[1], str)):
            raise InputError(
                f'turn {number} must be like {{"speaker": "Ann", "text": "Hello."}} '
                'or {"role": "user", "content": "Hello."}.'
            )
        parts.append(Part(pair[1], FLOW, "" if pair[0] is None else str(pair[0]).strip()))
    if all(isinstance(turn, Mapping) and {"sender_name", "timestamp_ms"} <= turn.keys() for turn in turns):
        parts = _from_messenger(parts, [str(turn["timestamp_ms"]).zfill(20) for turn in turns])
    return assembled(document_id, parts, "\n")


def _from_messenger(parts: list[Part], times: list[str]) -> list[Part]:
    """It exports the newest message first, and each byte of UTF-8 as a character."""
    parts = parts[::-1] if times[:1] > times[-1:] else parts
    with suppress(UnicodeError):
        return [Part(*(field.encode("latin-1").decode() for field in part)) for part in parts]
    return parts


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
