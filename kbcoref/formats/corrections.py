"""Read a user's corrections, and hand each document its own."""

from __future__ import annotations

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from kbcoref.document import DIFFERENT, NAMED, SAME, SPEAKER, Correction, Excerpt
from kbcoref.errors import InputError
from kbcoref.formats.decoding import name_of, read_text
from kbcoref.formats.records import shown
from kbcoref.inputs import Failure, InputDocument
from kbcoref.options import StrPath

CorrectionsSource = StrPath | Sequence[Mapping[str, Any]]

_FIELDS = {SAME: {SAME}, DIFFERENT: {DIFFERENT}, NAMED: {NAMED, "of"}, SPEAKER: {SPEAKER, "of"}}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NO_IDS = ("text", "doc", "stdin")
_AGAIN = "download the corrections from the page again"
_MENTION = '{"start": 0, "end": 3, "text": "Ann"}'


class Corrections:
    def __init__(self, source: CorrectionsSource) -> None:
        self.name = name_of(source) if isinstance(source, str | os.PathLike) else "corrections"
        entries = (
            load_list(source, "corrections", _AGAIN) if isinstance(source, str | os.PathLike) else source
        )
        if not isinstance(entries, list | tuple):
            raise InputError(f"{self.name}: corrections are a list. Put [ and ] around them.")
        # Those that name no document are under None.
        self._by_document: defaultdict[str | None, list[Correction]] = defaultdict(list)
        for number, entry in enumerate(entries, 1):
            correction = _correction(entry, f"{self.name}, correction {number}")
            document = entry.get("document")
            self._by_document[None if document is None else str(document)].append(correction)
        self._named = [name for name in self._by_document if name is not None]
        self._used: set[str] = set()
        self._first: str | None = None

    def __repr__(self) -> str:
        return f"Corrections({dict(self._by_document)!r})"

    def afresh(self) -> Corrections:
        """The same, for another run. What has found its document stays so."""
        other = copy(self)
        other._first = None
        return other

    def for_only(self, document: InputDocument) -> InputDocument:
        """The one document of a call. Until one has fitted, a mistyped id is the likely cause."""
        document = self._attach(document, self._named_as(document.id))
        if self._named and self._used.isdisjoint(self._named):
            problem = f"no correction is for it. They are for {', '.join(map(repr, self._named[:5]))}."
            return replace(document, warnings=(*document.warnings, problem))
        return document

    def for_each(
        self, documents: Iterable[InputDocument | Failure], *, one_file: bool = False
    ) -> Iterator[InputDocument | Failure]:
        for document in documents:
            if isinstance(document, Failure):
                self._used.add(document.id)
                yield document
                continue
            if self._first is None:
                self._first = document.id
            if None in self._by_document and document.id != self._first:
                raise InputError(
                    f"{self._by_document[None][0].origin}: there are several documents. "
                    'Say which it is for, with "document".'
                )
            yield self._attach(document, self._named_as(document.id) if one_file else document.id)

    def check_used(self, warn: Callable[[str], None] | None = None) -> None:
        """One file may serve a collection, of which a run takes a part. But it must fit some document."""
        unused = [name for name in self._named if name not in self._used]
        if not unused:
            return
        problem = f"{self.name}: no document is called {', '.join(map(repr, unused[:5]))}."
        if len(unused) == len(self._by_document):
            raise InputError(f'{problem} As "document", give the id that the output shows.')
        if warn:
            warn(f"{problem} Its corrections were not used.")

    def _named_as(self, document_id: str) -> str:
        """A file on its own is the same file in any folder, and a text without an id is the one named."""
        if document_id in _NO_IDS and len(self._named) == 1:
            return self._named[0]
        alike = [name for name in self._named if PurePath(name).name == PurePath(document_id).name]
        return alike[0] if len(alike) == 1 else document_id

    def _attach(self, document: InputDocument, name: str) -> InputDocument:
        self._used.update([name] if name in self._by_document else ())
        own = (*self._by_document.get(None, ()), *self._by_document.get(name, ()))
        return replace(document, corrections=own) if own else document


def corrected(document: InputDocument, source: CorrectionsSource) -> InputDocument:
    """With corrections that were given for it alone."""
    corrections = Corrections(source)
    document = corrections.for_only(document)
    corrections.check_used()
    return document


def load_list(path: StrPath, what: str, remedy: str = "write it again") -> Any:
    """The JSON of a file of corrections or decisions."""
    text, name = read_text(path), name_of(path)
    if not text.strip():
        raise InputError(f"{name} is empty. {remedy.capitalize()}, or leave it out.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {error.lineno}: this is not JSON ({error.msg}). Mend it, or {remedy}."
        ) from None
    except ValueError:
        raise InputError(f"{name}: it has too long a number. Mend the offsets.") from None
    except RecursionError:
        raise InputError(f"{name}: it is nested too deeply. {what.capitalize()} are one flat list.") from None


def given_name(given: Any, origin: str) -> str:
    if not isinstance(given, str) or not given.strip():
        raise InputError(f'{origin}: its "name" is empty or no text. Write the name in quotes.')
    name = " ".join(given.split())
    if control := _CONTROL.search(name):
        raise InputError(f'{origin}: its "name" holds the control character {control[0]!r}. Remove it.')
    return name


def _correction(entry: Any, origin: str) -> Correction:
    fields = entry.keys() - {"document"} if isinstance(entry, Mapping) else None
    kind = next((kind for kind, wanted in _FIELDS.items() if fields == wanted), None)
    if kind is None:
        found = f"It is {shown(entry)}" if not fields else f"It has {', '.join(sorted(map(shown, fields)))}"
        raise InputError(
            f'{origin}: give it "same", or "different", or "name" or "speaker" with "of", '
            f'and beside that only "document". {found}.'
        )
    if kind == NAMED:
        name = given_name(entry[NAMED], origin)
        return Correction(kind, (_mention(entry["of"], origin),), name, origin)
    if kind == SPEAKER:
        return Correction(kind, (_mention(entry[kind], origin), _mention(entry["of"], origin)), origin=origin)
    if not isinstance(entry[kind], list | tuple) or len(entry[kind]) < 2:
        raise InputError(f'{origin}: "{kind}" takes a list of two or more mentions, each like {_MENTION}.')
    return Correction(kind, tuple(_mention(mention, origin) for mention in entry[kind]), origin=origin)


def mention_in(fields: Mapping[str, Any]) -> Excerpt | None:
    """Its text is empty where the offsets are to be trusted."""
    start, end, text = _offset(fields.get("start")), _offset(fields.get("end")), fields.get("text") or ""
    return Excerpt(start, end, text) if 0 <= start < end and isinstance(text, str) else None


def _mention(fields: Any, origin: str) -> Excerpt:
    if isinstance(fields, Mapping) and (found := mention_in(fields)):
        return found
    raise InputError(
        f"{origin}: write each mention like {_MENTION}, with its start before its end. "
        f"One is {shown(fields)}."
    )


def _offset(value: Any) -> int:
    """-1 if it is no whole number. A data frame writes 3 as 3.0."""
    return int(value) if type(value) is int or (isinstance(value, float) and value.is_integer()) else -1
