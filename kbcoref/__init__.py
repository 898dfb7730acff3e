"""English coreference resolution with world knowledge."""

from kbcoref import telemetry as telemetry
from kbcoref.cache_build.api import build_cache
from kbcoref.document import (
    Attribute,
    Chain,
    Document,
    Edit,
    Entity,
    Event,
    Evidence,
    Excerpt,
    Group,
    Link,
    Mention,
    Quotation,
    RunnerUp,
    Span,
    Speaker,
)
from kbcoref.entities.collection import find_entities
from kbcoref.entities.export import write_entities
from kbcoref.entities.model import CollectionEntity, Doubt
from kbcoref.entities.store import EntityStore
from kbcoref.errors import KbcorefError
from kbcoref.evaluation.api import compare
from kbcoref.formats.chunks import Chunk, chunks
from kbcoref.formats.mention_rows import to_pandas
from kbcoref.resolver import Resolver, read_documents, read_results, resolve
from kbcoref.version import __version__ as __version__

__all__ = [
    "Attribute",
    "Chain",
    "Chunk",
    "CollectionEntity",
    "Document",
    "Doubt",
    "Edit",
    "Entity",
    "EntityStore",
    "Event",
    "Evidence",
    "Excerpt",
    "Group",
    "KbcorefError",
    "Link",
    "Mention",
    "Quotation",
    "Resolver",
    "RunnerUp",
    "Span",
    "Speaker",
    "build_cache",
    "chunks",
    "compare",
    "find_entities",
    "read_documents",
    "read_results",
    "resolve",
    "write_entities",
]


def _repr_html_(document: Document) -> str:
    """How a notebook shows it."""
    from kbcoref.rendering.html import notebook_frame

    return notebook_frame(document)


# Set from here, because the views import the result's plain data and not the other way round.
Document._repr_html_ = _repr_html_  # type: ignore[attr-defined]
Document.to_pandas = to_pandas  # type: ignore[attr-defined]
