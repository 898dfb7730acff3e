"""English coreference resolution with world knowledge."""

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
    RunnerUp,
    Span,
)
from kbcoref.errors import KbcorefError
from kbcoref.resolver import Resolver, resolve
from kbcoref.version import __version__ as __version__

__all__ = [
    "Attribute",
    "Chain",
    "Document",
    "Edit",
    "Entity",
    "Event",
    "Evidence",
    "Excerpt",
    "Group",
    "KbcorefError",
    "Link",
    "Mention",
    "Resolver",
    "RunnerUp",
    "Span",
    "resolve",
]


def _repr_html_(document: Document) -> str:
    """How a notebook shows it."""
    from kbcoref.rendering.html import notebook_frame

    return notebook_frame(document)


# Set from here, because the views import the result's plain data and not the other way round.
Document._repr_html_ = _repr_html_  # type: ignore[attr-defined]
