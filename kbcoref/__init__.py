"""English coreference resolution with world knowledge."""

from kbcoref.document import Attribute, Chain, Document, Edit, Entity, Evidence, Link, Mention, RunnerUp, Span
from kbcoref.errors import KbcorefError
from kbcoref.resolver import Resolver, resolve
from kbcoref.version import __version__ as __version__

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
