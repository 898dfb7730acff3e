"""What every framework gets: a text's rewritten passages, with small flat metadata and stable ids."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Iterable
from typing import Any

from kbcoref.document import Document
from kbcoref.formats.chunks import CHUNK_WORDS, check_chunk_words, chunks
from kbcoref.resolver import Resolver

Passage = tuple[str, dict[str, Any]]


def chunk_id(source: str, number: int) -> str:
    """Qdrant and Weaviate take only a UUID."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"urn:kbcoref:chunk:{source}#{number}"))


class Rewriter:
    """Without `chunk_words`, a text is one passage."""

    def __init__(self, chunk_words: int | None, options: dict[str, Any]) -> None:
        if chunk_words is not None:
            check_chunk_words(chunk_words)
        options = {"singletons": True} | options
        self._words, self.resolver = chunk_words, Resolver(**options)

    def __call__(self, documents: Iterable[tuple[str | None, str]]) -> list[list[Passage]]:
        """From each document's id and text."""
        with _turn:
            results = self.resolver.pipe({"id": id, "text": text} for id, text in documents)
            return [self._split(one, self._words) if self._words else [self._whole(one)] for one in results]

    def _split(self, result: Document, words: int) -> list[Passage]:
        return [
            (
                chunk.resolved_text,
                {
                    "entities": "; ".join(entity.name for entity in chunk.entities),
                    "entity_ids": "; ".join(entity.id for entity in chunk.entities if entity.id),
                    "original_text": chunk.text,
                    "start_index": chunk.start,
                },
            )
            for chunk in chunks(result, words)
        ]

    def _whole(self, result: Document) -> Passage:
        """A splitter would copy a long text's metadata into chunks of which it is neither true nor small."""
        passages = self._split(result, CHUNK_WORDS)
        metadata = passages[0][1] if len(passages) == 1 else {}
        return result.resolved_text, {key: value for key, value in metadata.items() if key != "start_index"}


# The frameworks' asynchronous calls come in threads of their own.
_turn = threading.Lock()
