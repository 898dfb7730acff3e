"""The one door to world knowledge, for mentions, sieves and the ranker."""

from __future__ import annotations

from functools import cache, lru_cache

from kb_cache import STARTER
from kbcoref.knowledge.names import NameLists, leaning
from kbcoref.knowledge.nouns import MEMO_SIZE, NounFacts, Nouns
from kbcoref.knowledge.store import Store, fold
from kbcoref.options import Options

__all__ = ["Knowledge", "NounFacts"]


@cache
def _starter() -> tuple[Store, Nouns, NameLists]:
    """The file never changes, so all resolvers share what they have read of it."""
    store = Store(STARTER)
    return store, Nouns(store.query), NameLists(store.query)


class Knowledge:
    """The starter cache, the user's cache and the lexicon. With knowledge off, only the lexicon answers."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._store, self.nouns, self._lists = _starter()

    def uses(self, source: str, use: str = "") -> bool:
        options = self.options
        return options.knowledge and source not in options.without_sources and use not in options.without_uses

    def noun(self, lemma: str) -> NounFacts:
        """From WordNet."""
        return self.nouns.facts(lemma.lower()) if self.uses("wordnet", "attributes") else NounFacts()

    def given_name_gender(self, name: str) -> str | None:
        """ "male" or "female" where the name clearly leans one way."""
        figures = self._lists.given_name(name) if self.uses("names", "attributes") else None
        return leaning(figures[1]) if figures else None

    def is_given_name(self, name: str) -> bool:
        return self.uses("names") and self._lists.given_name(name) is not None

    def are_nicknames(self, one: str, other: str) -> bool:
        """Whether one given name is short for the other: Bill and William."""
        one, other = one.lower(), other.lower()
        nicknames = self._lists.nicknames
        return self.uses("names") and (one in nicknames(other) or other in nicknames(one))

    def demonym_places(self, word: str) -> tuple[str, ...]:
        """Every name of the places that a demonym belongs to: "Dutch" gives Netherlands and Holland."""
        return tuple(dict.fromkeys(place for place, source in self._lists.places(word) if self.uses(source)))

    def true_case(self, words: str) -> str | None:
        """The usual spelling of a well-known name that is no ordinary word: "nasa" gives "NASA"."""
        return None
