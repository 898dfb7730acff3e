"""What every framework gets: a text's rewritten passages, with flat metadata that any vector store takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from kbcoref.formats.chunks import check_chunk_words, chunks
from kbcoref.resolver import Resolver

Passage = tuple[str, dict[str, Any]]


class Rewriter:
    """Without `chunk_words`, a text is one passage."""

    def __init__(self, chunk_words: int | None, options: dict[str, Any]) -> None:
        if chunk_words is not None:
            check_chunk_words(chunk_words)
        options = {"singletons": True} | options
        self._words, self._resolver = chunk_words, Resolver(**options)

    def __call__(self, texts: Iterable[str]) -> Iterator[list[Passage]]:
        for result in self._resolver.pipe(texts):
            passages: list[Passage] = []
            for chunk in chunks(result, self._words or len(result.text) + 1):
                metadata = {
                    "entities": "; ".join(entity.name for entity in chunk.entities),
                    "entity_ids": "; ".join(entity.id for entity in chunk.entities if entity.id),
                    "original_text": chunk.text,
                    "start_index": chunk.start,
                }
                passages.append((chunk.resolved_text, metadata))
            yield passages if passages or self._words else [(result.text, {})]
