"""The user's own names: those of their lexicons, and those that they have put in their cache."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial

from kbcoref.document import Entity
from kbcoref.english import entity_types as types
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lexicon_files.entries import Entry, from_record
from kbcoref.knowledge.listed_entities import listed_entity
from kbcoref.knowledge.nouns import MEMO_SIZE, Nouns
from kbcoref.knowledge.places import Gazetteer
from kbcoref.knowledge.store import Store, fold
from kbcoref.knowledge.store.names import words_of
from kbcoref.options import LexiconSource

_LONGEST_NAME = 10
# No context could choose among more.
MOST_NAMESAKES = 200
_NAME_TYPES = frozenset(types.ALL) - {types.NATIONALITY, types.TIME, types.QUANTITY}


class Lexicon:
    def __init__(
        self,
        lexicon: LexiconSource | None,
        nouns: Nouns,
        cache: Store | None = None,
        gazetteer: Gazetteer | None = None,
    ) -> None:
        """A name that `lexicon` has is not looked for in the cache."""
        from kbcoref.knowledge.lexicon_files.gathering import read_lexicon

        self._cache = cache
        self._by_name: dict[str, list[Entry]] = {}
        self._words: set[str] = set()
        for entry in () if lexicon is None else read_lexicon(lexicon):
            names = (entry.name, *entry.aliases)
            for key in dict.fromkeys(map(fold, names)):
                self._by_name.setdefault(key, []).append(entry)
            self._words.update(*map(words_of, names))
        memo = lru_cache(MEMO_SIZE)
        self._entity = memo(partial(listed_entity, nouns=nouns, gazetteer=gazetteer))
        self._listed = memo(self._find_listed)
        self.may_hold = memo(self._may_hold)

    def _may_hold(self, word: str) -> bool:
        """A quick test that rules out most words as part of any name."""
        parts = fold(word).split()
        return not self._words.isdisjoint(parts) or bool(
            self._cache and any(map(self._cache.lists_word, parts))
        )

    def _find_listed(self, words: str) -> list[tuple[str, Entry]]:
        """Each spelling of the name, with its entry. One entry's main name is no other's alias."""
        key = fold(words)
        entries = self._by_name.get(key, [])
        if not entries and self._cache:
            entries = list(map(from_record, self._cache.listed(key, MOST_NAMESAKES + 1)))
        entries = [entry for entry in entries if fold(entry.name) == key] or entries
        return [(name, e) for e in entries for name in (e.name, *e.aliases) if fold(name) == key]

    def bearers(self, words: str) -> list[LinkedEntity]:
        """The entries with this name, and at most one more than `MOST_NAMESAKES`."""
        entries = dict.fromkeys(e for spelling, e in self._listed(words) if _is_written_as(words, spelling))
        return list(map(self._entity, list(entries)[: MOST_NAMESAKES + 1]))

    def find(self, words: str) -> LinkedEntity | None:
        """The entry with this name, unless several share it."""
        bearers = self.bearers(words)
        return bearers[0] if len(bearers) == 1 else None

    def has(self, entity: Entity) -> bool:
        return any(entry.id == entity.id for _, entry in self._listed(entity.label))

    def spelling(self, words: str) -> str | None:
        listed = self._listed(words) if self.may_hold(words) else ()
        return next((name for name, _ in listed if name.lower() == words), None)

    def names_in(
        self, words: list[str], spaces: list[bool], caseless: bool
    ) -> Iterator[tuple[int, int, str | None]]:
        """The first word, the last and the type of each longest proper name that it lists."""
        held = {word: self.may_hold(word) for word in set(words)}
        end = 0
        for first in (place for place, word in enumerate(words) if held[word]):
            text, found = "", None
            for last in range(first, min(first + _LONGEST_NAME, len(words))) if first >= end else ():
                text += words[last]
                if held[words[last]] or words[last] == "'s":
                    found = self._proper(text, first, last, caseless) or found
                text += " " * spaces[last]
            if found:
                end = found[1] + 1
                yield found

    def _proper(
        self, words: str, first: int, last: int, caseless: bool
    ) -> tuple[int, int, str | None] | None:
        if words.lower().startswith("the ") or (words.islower() and not caseless):
            return None
        listed = [entry for spelling, entry in self._listed(words) if not spelling.islower()]
        if not listed:
            return None
        kinds = {self._entity(entry).kind for entry in listed[:MOST_NAMESAKES]}
        return first, last, kinds.pop() if len(kinds) == 1 and kinds <= _NAME_TYPES else None


def _is_written_as(words: str, spelling: str) -> bool:
    """The lexicon's "Rose" is not "a rose", and its "Doctor" needs no article, but its "the boss" does."""
    if spelling.lower().startswith("the ") and spelling[4:].islower():
        return words.lower().startswith("the ")
    return spelling.islower() or not words.removeprefix("The ").islower()
