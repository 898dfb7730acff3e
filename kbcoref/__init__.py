"""English coreference resolution with world knowledge."""

from kbcoref.document import Attribute, Chain, Document, Edit, Entity, Evidence, Link, Mention, RunnerUp, Span
from kbcoref.errors import KbcorefError
from kbcoref.resolver import Resolver, resolve

__version__ = "0.1.0"

__all__ = [
    "Attribute",
    "Chain",
    "Document",
    "Edit",
    "Entity",
    "Evidence",
    "KbcorefError",
    "Link",
    "Mention",
    "Resolver",
    "RunnerUp",
    "Span",
    "resolve",
]
