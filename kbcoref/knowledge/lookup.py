"""The one door to world knowledge, for mentions, sieves and the ranker."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial

from kb_cache import STARTER
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.knowledge.catalogue import Catalogue, find_record
from kbcoref.knowledge.claims import MODEL_WRITTEN, ClaimReader
from kbcoref.knowledge.entities import Claim, Fit
from kbcoref.knowledge.joined_names import joined_names
from kbcoref.knowledge.lexicon import Lexicon
from kbcoref.knowledge.names import NameLists, leaning
from kbcoref.knowledge.nouns import MEMO_SIZE, NounFacts, Nouns
from kbcoref.knowledge.places import Gazetteer
from kbcoref.knowledge.store import Store, find_user_cache, fold
from kbcoref.options import KNOWLEDGE_SOURCES, Options

__all__ = ["Knowledge", "NounFacts"]

_COMMON_GIVEN_NAME = 1_000
_MOSTLY_GIVEN = 20_000
_A_FEW = 3
_NO_NOUNS = Nouns(lambda sql, parameters: ())


@cache
def _starter() -> tuple[Store, Nouns, NameLists]:
    """The file never changes, so all resolvers share what they have read of it."""
    store = Store(STARTER, immutable=True)
    return store, Nouns(store.query), NameLists(store.query)


class Knowledge:
    """The starter cache, the user's cache and the lexicon. With knowledge off, only the lexicon answers."""

    def __init__(self, options: Options) -> None:
        self.options = options
        starter, nouns, self._lists = _starter()
        path = find_user_cache(options.cache) if options.knowledge and not options.starter_only else None
        self.has_user_cache = path is not None
        self._stores = [starter, Store(path)] if path else [starter]
        self.nouns = nouns if self.uses("wordnet") else _NO_NOUNS
        self.gazetteer = Gazetteer(starter if self._knows_names("wordnet") else None, self.demonym_places)
        stores = [store for store in self._stores if not store.has_only("lexicon")]
        self.catalogue = self._catalogue(stores)
        # What a user's cache leaves in doubt is decided as if it were not there.
        self.starter_catalogue = self._catalogue([starter]) if len(stores) > 1 else self.catalogue
        listing = next((store for store in self._stores[1:] if store.has_source("lexicon")), None)
        listing = listing if self.uses("lexicon") else None
        # The lexicon's types mean the same with knowledge off, so it always has WordNet to read them.
        has_lexicon = options.lexicon is not None or listing is not None
        self.lexicon = Lexicon(options.lexicon, nouns, listing, self.gazetteer) if has_lexicon else None
        self.related_nouns = lru_cache(MEMO_SIZE)(self._related_nouns)
        self._true_case = lru_cache(MEMO_SIZE)(self._find_true_case)

    def _catalogue(self, stores: list[Store]) -> Catalogue:
        reader = ClaimReader(partial(find_record, stores), self.nouns, self._demonyms, self.is_ordinary)
        return Catalogue(stores, reader, self.gazetteer, self._knows_names)

    def __reduce__(self) -> tuple[type[Knowledge], tuple[Options]]:
        return Knowledge, (self.options,)

    def sources(self) -> set[str]:
        """The sources that hold anything."""
        held = {source for source in KNOWLEDGE_SOURCES if any(s.has_source(source) for s in self._stores)}
        return held | {"demonyms", "names", MODEL_WRITTEN} | ({"lexicon"} if self.lexicon else set())

    def uses(self, source: str, use: str = "") -> bool:
        options = self.options
        if options.common_nouns_only and source != "wordnet":
            return False
        return options.knowledge and source not in options.without_sources and use not in options.without_uses

    def _knows_names(self, source: str) -> bool:
        """WordNet holds named things as well as common nouns."""
        return self.uses(source) and not self.options.common_nouns_only

    def noun(self, lemma: str) -> NounFacts:
        """From WordNet."""
        return self.nouns.facts(lemma.lower()) if self.uses("wordnet", "attributes") else NounFacts()

    def _related_nouns(self, noun: str) -> Mapping[str, Fit]:
        """A common noun's synonyms and near hypernyms."""
        claim = Claim(noun, "wordnet")
        return {word: Fit(claim, steps) for word, steps in self.nouns.related(noun).items() if word != noun}

    def given_name_gender(self, name: str) -> str | None:
        """ "male" or "female" where the name clearly leans one way."""
        figures = self._lists.given_name(name) if self.uses("names", "attributes") else None
        return leaning(figures[1]) if figures else None

    def is_given_name(self, name: str) -> bool:
        return self.uses("names") and self._lists.given_name(name) is not None

    def bearers(self, name: str) -> int:
        """How many people are recorded with this given name."""
        figures = self._lists.given_name(name) if self.uses("names") else None
        return figures[0] if figures else 0

    def is_common_given_name(self, name: str) -> bool:
        return self.bearers(name) >= _MOSTLY_GIVEN

    def is_mostly_surname(self, name: str) -> bool:
        """A few boys are named Johnson, but a lone "Johnson" may as well be a woman."""
        if self.is_common_given_name(name):
            return False
        # One person has a record from each source.
        bearers = self.starter_catalogue.with_surname(name)
        return len({one.record.label.split()[0] for one in bearers}) >= _A_FEW

    def is_ordinary(self, word: str) -> bool:
        """Whether it is also a word of the dictionary: "Apple", "Bill"."""
        return self.uses("wordnet") and self._lists.is_ordinary(word.lower())

    def are_nicknames(self, one: str, other: str) -> bool:
        """Whether one given name is short for the other: Bill and William."""
        one, other = one.lower(), other.lower()
        nicknames = self._lists.nicknames
        return self.uses("names") and (one in nicknames(other) or other in nicknames(one))

    def demonym_places(self, word: str) -> tuple[str, ...]:
        """Every name of the places that a demonym belongs to: "Dutch" gives Netherlands and Holland."""
        return tuple(
            dict.fromkeys(place for place, source in self._lists.places(word) if self._knows_names(source))
        )

    def _demonyms(self, place_or_demonym: str) -> Sequence[str]:
        return self._lists.demonyms.get(fold(place_or_demonym), ()) if self.uses("demonyms") else ()

    def names_in(
        self, words: list[str], spaces: list[bool], caseless: bool
    ) -> list[tuple[int, int, str | None]]:
        """The names that the reader is told of, each with its first word, its last, and perhaps its type."""
        listed = list(self.lexicon.names_in(words, spaces, caseless)) if self.lexicon else []
        joined = [
            (first, last, None)
            for first, last in joined_names(words, self._is_known_name)
            if not any(start <= last and first <= end for start, end, _ in listed)
        ]
        return listed + joined

    def _is_known_name(self, name: str) -> bool:
        # "The King of Spain" is an office, and speaks of Spain.
        return name.split()[0].lower() not in TITLE_GENDERS and bool(self.catalogue.named(name))

    def true_case(self, words: str) -> str | None:
        """The usual spelling of a well-known name that is no ordinary word: "nasa" gives "NASA"."""
        return self._true_case(words.lower())

    def _find_true_case(self, words: str) -> str | None:
        if self.lexicon and (spelling := self.lexicon.spelling(words)):
            return spelling
        if not self.options.knowledge or words.startswith("the "):
            return None
        if fold(words) == words and self.demonym_places(words):
            return words.title()
        is_one_word = " " not in words
        if is_one_word and self._lists.is_ordinary(words):
            return None
        # The user's cache has films and songs called "good times".
        is_phrase = not is_one_word and all(map(self._lists.is_ordinary, words.split()))
        if spelling := self.catalogue.spelling(words, in_starter=is_phrase or len(words) <= 2):
            return spelling
        return words.title() if is_one_word and self.bearers(words) >= _COMMON_GIVEN_NAME else None
