"""Importing this gives spaCy a component named "fastcoref". Like that one, it needs no parser before it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from kbcoref.component import FASTCOREF_KEYS
from kbcoref.extensions import annotate, register_extensions
from kbcoref.resolver import Resolver


@Language.factory("fastcoref", default_config=FASTCOREF_KEYS)
class FastCorefResolver:
    def __init__(
        self,
        nlp: Language,
        name: str,
        model_architecture: Any,
        model_path: Any,
        device: Any,
        max_tokens_in_batch: Any,
        enable_progress_bar: Any,
    ) -> None:
        self._resolver = Resolver()
        register_extensions()

    def __call__(self, doc: Doc, resolve_text: bool = False) -> Doc:
        annotate(doc, self._resolver.resolve(doc.text))
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0, resolve_text: bool = False) -> Iterator[Doc]:
        return map(self, docs)
