"""Documents from what a Python program hands over: texts, lists of turns and mappings."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from kbcoref.errors import InputError
from kbcoref.formats.turns import from_turns, turns_in
from kbcoref.inputs import Failure, InputDocument


class NotTextError(InputError, TypeError):
    """Something of the wrong type where a text should be."""


def as_document(given: Any, document_id: str) -> InputDocument:
    if isinstance(given, InputDocument):
        return given
    if isinstance(given, Failure):
        raise InputError(given.message)
    if isinstance(given, Mapping):
        turns = turns_in(given)
        if turns is None and "text" not in given:
            raise NotTextError('A document given as a mapping needs "text" or "turns" or "messages".')
        document_id = document_id if given.get("id") is None else str(given["id"])
        given = given["text"] if turns is None else turns
    if isinstance(given, str):
        return InputDocument(document_id, str(given))
    if isinstance(given, list | tuple):
        try:
            return from_turns(document_id, given)
        except InputError as error:
            raise NotTextError(f"A list is a dialogue, so {error} For several texts, use pipe().") from None
    if isinstance(given, bytes | bytearray):
        raise NotTextError('Expected a text, not bytes. Decode them first, as with .decode("utf-8").')
    if isinstance(given, os.PathLike):
        raise NotTextError("Expected a text, not a path. Read the file first, as with .read_text().")
    what = "None" if given is None else type(given).__name__
    raise NotTextError(f"Expected a text (str) or a list of turns, not {what}.")


def as_documents(texts: Iterable[Any]) -> Iterator[InputDocument | Failure]:
    for index, text in enumerate(texts):
        try:
            yield text if isinstance(text, Failure) else as_document(text, str(index))
        except InputError as error:
            name = str(text.get("id", index) if isinstance(text, Mapping) else index)
            yield Failure(name, f"{name}: {error}")
