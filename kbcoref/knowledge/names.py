"""What the starter cache knows of words in names: given names, nicknames and demonyms."""

from __future__ import annotations

from functools import cached_property, lru_cache

from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.knowledge.nouns import MEMO_SIZE, Query
from kbcoref.knowledge.store import fold

_CLEAR_PERCENT = 88
# The list has "Will" and "Hope" from tens of thousands of people, and "Lord" from a few hundred.
_BEARERS_OF_AN_ORDINARY_WORD = 5_000
_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))

# WordNet has only nouns, verbs, adjectives and adverbs, in their plain forms.
_OTHER_ORDINARY_WORDS = frozenset(
    """a an the this that these those i me my mine we us our ours you your yours he him his she her hers it
    its they them their theirs who whom whose which what when where why how and or but nor if because than
    of to for from with without into onto upon until since among am is are was were been has had does did
    can could may might must shall should will would not said went got came took gave told began sang ran
    men women children oh ah um uh yeah""".split()
)


def leaning(percent_female: int) -> str | None:
    if percent_female >= _CLEAR_PERCENT:
        return FEMALE
    return MALE if percent_female <= 100 - _CLEAR_PERCENT else None


class NameLists:
    def __init__(self, query: Query) -> None:
        self._query = query
        memo = lru_cache(MEMO_SIZE)
        self.given_name = memo(self._given_name)
        self.nicknames = memo(self._nicknames)
        self.places = memo(self._places)
        self.is_ordinary = memo(self._is_ordinary)

    def _given_name(self, name: str) -> tuple[int, int] | None:
        """Its number of recorded bearers, and the percentage of them who are women."""
        key = fold(name)
        rows = self._query("select bearers, percent_female from given_names where name = ?", (key,))
        if not rows:
            # "Jean-Luc" takes after "Luc".
            return self.given_name(name.rpartition("-")[2]) if "-" in name else None
        if key in _OTHER_ORDINARY_WORDS and key not in ("will", "may"):
            return None
        return None if rows[0][0] < _BEARERS_OF_AN_ORDINARY_WORD and self.is_ordinary(key) else rows[0]

    def _nicknames(self, name: str) -> frozenset[str]:
        return frozenset(
            row[0] for row in self._query("select nickname from nicknames where name = ?", (name,))
        )

    def _places(self, demonym: str) -> tuple[tuple[str, str], ...]:
        """Each name of its places, with the source that says so."""
        sql = "select place, source from demonyms where word = ? order by source, place"
        key = fold(demonym)
        return tuple(self._query(sql, (key,)) or self._query(sql, (key.removesuffix("s"),)))

    @cached_property
    def demonyms(self) -> dict[str, tuple[str, ...]]:
        """For each folded name of a place, and for each demonym, all the demonyms that go with it."""
        by_place: dict[str, list[str]] = {}
        for word, place in self._query("select word, place from demonyms where source = 'demonyms'", ()):
            by_place.setdefault(fold(place), []).append(word.title())
        by_word = {word.lower(): words for words in by_place.values() for word in words}
        return {key: tuple(words) for key, words in (by_word | by_place).items()}

    def _is_ordinary(self, word: str) -> bool:
        """Whether a lower-case word, or the plain form of it, is in the dictionary."""
        forms = [word, *(word[: -len(end)] + plain for end, plain in _ENDINGS if word.endswith(end))]
        return word in _OTHER_ORDINARY_WORDS or any(
            self._query("select 1 from ordinary_words where word = ?", (form,))
            for form in forms
            if form == word or len(form) > 2
        )
