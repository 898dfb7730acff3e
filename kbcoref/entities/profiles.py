"""What is known of a thing, from one document or from many. It is bounded, so comparing takes even time."""

from __future__ import annotations

from typing import NamedTuple, TypeVar

from kbcoref.english import entity_types as types
from kbcoref.entities.names import Keys, keys_of

T = TypeVar("T")

BORN = "born"

_MOST_NAMES = 8
_MOST_FACTS = 24
_MOST_NEIGHBOURS = 96
_MOST_PASSAGES = 4


class Profile(NamedTuple):
    # The usual name comes first.
    names: tuple[str, ...]
    # Other names in its chains. They are weaker, since a wrong link may have brought them.
    aliases: tuple[str, ...] = ()
    # Names that the user's decisions tie to it.
    vouched: tuple[str, ...] = ()
    type: str | None = None
    # Whether more than the reader's label says so.
    is_type_sure: bool = False
    known_id: str | None = None
    gender: str | None = None
    # Pairs such as ("born", "1931"). Two things with other values under one label are never one.
    marks: tuple[tuple[str, str], ...] = ()
    # What the text says that it is, and what the knowledge base does.
    nouns: tuple[str, ...] = ()
    known_nouns: tuple[str, ...] = ()
    # Pairs such as ("at", "Acme"): see ties.py.
    ties: tuple[tuple[str, str], ...] = ()
    # A text speaks of a new or a former job or home.
    has_moved: bool = False
    # The keys of its documents' most mentioned names, and those of them that are well known.
    # Sets would take ten times the memory.
    neighbours: tuple[str, ...] = ()
    famous: tuple[str, ...] = ()
    # The plain words of the passages that introduce it.
    passages: tuple[str, ...] = ()
    last_document: str = ""

    @property
    def is_person(self) -> bool:
        return self.type == types.PERSON

    @property
    def keys(self) -> Keys:
        return keys_of(self.names[0], self.is_person)

    def keys_for(self, names: tuple[str, ...]) -> list[Keys]:
        is_person = self.is_person
        return [keys_of(name, is_person) for name in names]

    def without_context(self) -> Profile:
        return self._replace(neighbours=(), famous=(), passages=(), last_document="")


def combined(old: Profile, new: Profile) -> Profile:
    """No fact is ever lost, so a thing cannot drift, document by document, into its namesake."""
    typed = new if old.type is None or (new.is_type_sure and not old.is_type_sure) else old
    is_person = typed.is_person
    names = _union(old.names, new.names, _MOST_NAMES + 1)
    aliases = _union(old.aliases, new.aliases, _MOST_NAMES)
    if len(names) > 1 and (is_person or not (old.known_id or new.known_id)):
        # A short form is not this thing's alone.
        names = tuple([name for name in names if len(keys_of(name, is_person).words) > 1]) or names
    if aliases and is_person and not (old.is_person and new.is_person):
        aliases = tuple([name for name in aliases if len(keys_of(name, True).words) > 1])
    return with_context_of(
        Profile(
            names[:_MOST_NAMES],
            aliases,
            _union(old.vouched, new.vouched, None),
            typed.type,
            typed.is_type_sure,
            old.known_id or new.known_id,
            old.gender or new.gender,
            _union(old.marks, new.marks, None),
            _union(old.nouns, new.nouns, _MOST_FACTS),
            old.known_nouns or new.known_nouns,
            _union(old.ties, new.ties, _MOST_FACTS),
            old.has_moved or new.has_moved,
            old.neighbours,
            old.famous,
            old.passages,
        ),
        new,
    )


def with_context_of(old: Profile, new: Profile) -> Profile:
    neighbours = _ends(_union(old.neighbours, new.neighbours, None), _MOST_NEIGHBOURS)
    famous = _union(old.famous, new.famous, None)
    return old._replace(
        neighbours=neighbours,
        famous=tuple([key for key in famous if key in neighbours]) if famous[_MOST_NEIGHBOURS:] else famous,
        passages=_ends(_union(old.passages, new.passages, None), _MOST_PASSAGES),
        last_document=new.last_document,
    )


def _ends(items: tuple[T, ...], most: int) -> tuple[T, ...]:
    """The first stories that a thing was in, and the latest."""
    return items if len(items) <= most else items[: most // 2] + items[-most // 2 :]


def _union(old: tuple[T, ...], new: tuple[T, ...], most: int | None) -> tuple[T, ...]:
    return old if not new or new == old else tuple(dict.fromkeys(old + new))[:most]
