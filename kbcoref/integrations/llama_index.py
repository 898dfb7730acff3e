"""A LlamaIndex transformation."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Sequence
from typing import Any, Self

from kbcoref.integrations.passages import Passage, Rewriter, chunk_id

try:
    from llama_index.core.bridge.pydantic import Field, PrivateAttr
    from llama_index.core.schema import BaseNode, NodeRelationship, TextNode, TransformComponent
except ImportError as error:
    raise ImportError('This needs LlamaIndex. Install it: pip install "kbcoref[llama-index]"') from error

__all__ = ["CoreferenceTransform"]

# Kept for the user, and not shown to a model.
_UNREAD = ["entity_ids", "original_text", "start_index"]


class CoreferenceTransform(TransformComponent):
    """Replaces pronouns by names, and splits if given `chunk_words`. Other keywords are Resolver's."""

    # As fields, they are part of the key of an ingestion pipeline's cache.
    chunk_words: int | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    # What the files among the options hold.
    fingerprint: str = ""
    _rewriter: Rewriter = PrivateAttr()

    def __init__(self, chunk_words: int | None = None, **options: Any) -> None:
        rewriter = Rewriter(chunk_words, options)
        options |= {"store": rewriter.store} if rewriter.store else {}
        named = {key: os.fspath(one) if isinstance(one, os.PathLike) else one for key, one in options.items()}
        super().__init__(chunk_words=chunk_words, options=named, fingerprint=rewriter.fingerprint())  # type: ignore[call-arg]
        self._rewriter = rewriter

    @classmethod
    def class_name(cls) -> str:
        return "CoreferenceTransform"

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        return cls(**{"chunk_words": data.get("chunk_words"), **data.get("options", {}), **kwargs})

    async def acall(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        return await asyncio.to_thread(self, nodes, **kwargs)

    def __call__(self, nodes: Sequence[BaseNode], **kwargs: Any) -> list[BaseNode]:
        nodes = list(nodes)
        rewritten = self._rewriter((node.node_id, node.get_content()) for node in nodes)
        return [
            self._node(source, number, passage)
            for source, passages in zip(nodes, rewritten, strict=True)
            for number, passage in enumerate(passages, 1)
        ]

    def _node(self, source: BaseNode, number: int, passage: Passage) -> BaseNode:
        text, metadata = passage
        if self.chunk_words is None:
            node = source.model_copy()
            node.set_content(text)
        else:
            origin = {NodeRelationship.SOURCE: source.source_node or source.as_related_node_info()}
            node = TextNode(id_=chunk_id(source.node_id, number), text=text, relationships=origin)  # type: ignore[arg-type]
        node.metadata = source.metadata | metadata
        # A splitter that comes later must fit the metadata that is read into every one of its chunks.
        unread = _UNREAD if self.chunk_words else [*_UNREAD, "entities"]
        node.excluded_embed_metadata_keys = [*source.excluded_embed_metadata_keys, *unread]
        node.excluded_llm_metadata_keys = [*source.excluded_llm_metadata_keys, *unread]
        return node
