"""What every framework gets: a text's rewritten passages, with small flat metadata and stable ids."""

from __future__ import annotations

import threading
import uuid
from collections.abc import Iterable
from typing import Any

from kbcoref.document import Document
from kbcoref.entities.store import EntityStore
from kbcoref.formats.chunks import CHUNK_WORDS, check_chunk_words, chunks
from kbcoref.resolver import Resolver

Passage = tuple[str, dict[str, Any]]


def chunk_id(source: str, number: int) -> str:
    """Qdrant and Weaviate take only a UUID."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"urn:kbcoref:chunk:{source}#{number}"))


class Rewriter:
    """Without `chunk_words`, a text is one passage. With the option `store`, each text is added to that."""

    def __init__(self, chunk_words: int | None, options: dict[str, Any]) -> None:
        if chunk_words is not None:
            check_chunk_words(chunk_words)
        options = {"singletons": True} | options
        self.store = options.pop("store", None)
        self.store = self.store.path if isinstance(self.store, EntityStore) else self.store
        self._words, self.resolver = chunk_words, Resolver(**options)
        if self.store is not None:
            EntityStore(self.store).close()  # a wrong file fails now

    def fingerprint(self) -> str:
        """Differs if anything does that changes the passages of a text."""
        if self.store is None:
            return self.resolver.fingerprint()
        with EntityStore(self.store) as store:
            return f"{self.resolver.fingerprint()} {store.revision()}"

    def __call__(self, documents: Iterable[tuple[str | None, str]]) -> list[list[Passage]]:
        """From each document's id and text."""
        with _turn:
            unnamed = None if self.store is None else "text"
            results: Iterable[Document] = self.resolver.pipe(
                {"id": unnamed if id is None else id, "text": text} for id, text in documents
            )
            if self.store is not None:
                # Opened for each call, since a connection belongs to one thread.
                with EntityStore(self.store) as store:
                    results = store.add_and_identify(list(results))
            return [self._split(one, self._words) if self._words else [self._whole(one)] for one in results]

    def _split(self, result: Document, words: int) -> list[Passage]:
        return [
            (
                chunk.resolved_text,
                {
                    "entities": "; ".join(entity.name for entity in chunk.entities),
                    "entity_ids": "; ".join(dict.fromkeys(one.id for one in chunk.entities if one.id)),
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
