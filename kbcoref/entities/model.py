"""What `kbcoref entities` gives: plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

# What begins the id of a thing that no knowledge base has.
LOCAL = "local:"


class Occurrence(NamedTuple):
    """A mention, with the id of its document."""

    document: str
    start: int
    end: int
    text: str


class Merge(NamedTuple):
    """Why the chain that begins at `start` in `document` belongs to its entity."""

    document: str
    start: int
    name: str
    reason: str


class Speech(NamedTuple):
    """One of an entity's quotations. `addressee` is another entity's id."""

    document: str
    start: int
    end: int
    text: str
    addressee: str | None


@dataclass(frozen=True, slots=True)
class CollectionEntity:
    """A thing, across documents. `id` is the knowledge base's or the lexicon's, or else `local:NAME`."""

    id: str
    name: str
    other_names: tuple[str, ...]
    type: str | None
    mentions: tuple[Occurrence, ...]
    # One for each of its chains but the first.
    merges: tuple[Merge, ...]
    gender: str | None = None
    quotations: tuple[Speech, ...] = ()
    # Its documents' texts by their ids, which NIF needs.
    texts: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    # How each of its chains was placed, which a store needs in order to carry on.
    history: Any = field(default=None, compare=False, repr=False)


class Side(NamedTuple):
    """One side of a doubt: a mention, the words around it, and what is known of it."""

    id: str
    name: str
    document: str
    start: int
    end: int
    context: str
    facts: tuple[str, ...]


class Doubt(NamedTuple):
    """A "merge" that may be wrong, or a "near miss". `confidence` is the chance that the sides are one."""

    kind: str
    confidence: float
    sides: tuple[Side, Side]
    evidence_for: tuple[str, ...]
    evidence_against: tuple[str, ...]
    # What reverses it, for a file of decisions.
    decision: dict[str, Any]
