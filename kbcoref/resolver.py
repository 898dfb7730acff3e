"""The Python interface."""

from __future__ import annotations

from typing import Any

from kbcoref.document import Document
from kbcoref.inputs import InputDocument
from kbcoref.options import make_options


class Resolver:
    def __init__(self, **options: Any) -> None:
        from kbcoref.pipeline import Pipeline

        self._pipeline = Pipeline(make_options(**options))

    def resolve(self, text: str) -> Document:
        return self._pipeline(InputDocument("text", text))


def resolve(text: str, **options: Any) -> Document:
    return Resolver(**options).resolve(text)
