"""A LangChain document transformer."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from kbcoref.integrations.passages import Rewriter, chunk_id

try:
    from langchain_core.documents import BaseDocumentTransformer, Document
except ImportError as error:
    raise ImportError('This needs LangChain. Install it: pip install "kbcoref[langchain]"') from error

__all__ = ["CoreferenceTransformer"]


class CoreferenceTransformer(BaseDocumentTransformer):
    """Replaces pronouns by names, and splits if given `chunk_words`. Other keywords are Resolver's."""

    def __init__(self, chunk_words: int | None = None, **options: Any) -> None:
        self._is_splitting, self._rewriter = chunk_words is not None, Rewriter(chunk_words, options)

    def transform_documents(self, documents: Iterable[Document], **kwargs: Any) -> list[Document]:
        documents = list(documents)  # a lazy loader can be read only once
        rewritten = self._rewriter((document.id, document.page_content) for document in documents)
        return [
            Document(text, metadata=source.metadata | metadata, id=self._id(source, number))
            for source, passages in zip(documents, rewritten, strict=True)
            for number, (text, metadata) in enumerate(passages, 1)
        ]

    def _id(self, source: Document, number: int) -> str | None:
        return chunk_id(source.id, number) if source.id and self._is_splitting else source.id
