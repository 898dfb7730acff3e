"""A document to train on, with what is known of it beyond its chains."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from kbcoref.document import Span
from kbcoref.inputs import InputDocument


class LabelledName(NamedTuple):
    span: Span
    # Any of these is right.
    types: tuple[str, ...]


class Text(NamedTuple):
    document: InputDocument
    # They overrule the parser that teaches the reader.
    names: Sequence[LabelledName] = ()
    marks_all_names: bool = False
    # Whether that parser's other names are too often wrong to learn from, as in posts and in biology.
    misleads_parser: bool = False
    # Its labels hold only for one who knows these facts, or with none here, those of the starter cache.
    needs_knowledge: bool = False
    lexicon: dict[str, Any] | None = None
