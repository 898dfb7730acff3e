"""The one rule on what a reader may leave out. A reader only says what each part of its file is.

The kinds in LEFT_OUT go, as do note marks and a format's own labels: docs/formats.md lists them all.
What is outside the flow, or only may be, is an ASIDE: it follows the body and is resolved apart.
A file of which little or nothing was read gets a warning.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from kbcoref.document import Span
from kbcoref.inputs import InputDocument, Turn

# The text of a part that is UNREAD says what could not be read.
FLOW, ASIDE, UNREAD = "flow", "aside", "unread"
LEFT_OUT = CODE, MENUS, HIDDEN, MARGINS, ATTACHMENTS, SOUNDS = (
    "scripts", "menus", "hidden text", "running heads", "attachments", "sounds",
)  # fmt: skip

_NOTE_MARK = re.compile(r"\s*[\[(]?(?:\d{1,3}(?:[,–-] ?\d{1,3})*|[a-z]|[*†‡§]{1,3})[\])]?\s*")
# After a number or a unit, what is raised is a power.
_TAKES_NOTE = re.compile(r"(?:[^\W\d_]{3}|[A-Z][a-z]|\b\d{4}|[.,;:!?\"'”’\]]|[^\W\d_]{2}\))$")
_LITTLE, _NEXT_TO_NOTHING = 100, 16  # characters


class Part(NamedTuple):
    text: str
    kind: str = FLOW
    speaker: str = ""


def is_note_mark(raised: str, before: str) -> bool:
    return bool(_NOTE_MARK.fullmatch(raised) and _TAKES_NOTE.search(before[-6:]))


def assembled(name: str, parts: Iterable[Part], between: str = "\n\n") -> InputDocument:
    parts = list(parts)
    flow = [part for part in parts if part.kind == FLOW]
    document, position = InputDocument(name, between.join(part.text for part in flow)), 0
    for text, _, speaker in flow:
        document.turns += [Turn(speaker, Span(position, position + len(text)))] if speaker else []
        position += len(text) + len(between)
    if asides := between.join(part.text for part in parts if part.kind == ASIDE):
        document.flow_end = len(document.text) or None
        document.text += "\n\n" * bool(document.text) + asides
    document.warnings = tuple(dict.fromkeys(part.text for part in parts if part.kind == UNREAD))
    gone = [part for part in parts if part.kind in LEFT_OUT]
    size, lost = len(document.text.strip()), sum(len(part.text) for part in gone)
    if not size or (gone and size < _NEXT_TO_NOTHING) or size < min(_LITTLE, lost / 4):
        kinds = f", apart from {' and '.join(sorted({part.kind for part in gone}))}" if gone else ""
        problem = f"{'little' if size else 'no'} text was found in it{kinds}"
        document.warnings += (f"{problem}. If it shows more, save that as plain text.",)
    return document
