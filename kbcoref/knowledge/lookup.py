"""The one door to world knowledge, for mentions, sieves and the ranker."""

from __future__ import annotations

from typing import NamedTuple

from kbcoref.options import Options


class NounFacts(NamedTuple):
    """What a common noun says of its referent. None is unknown; an occupation implies no gender."""

    animacy: str | None = None
    gender: str | None = None
    entity_type: str | None = None
    # Can be "they" in the singular: team, government.
    collective: bool = False
    categories: tuple[str, ...] = ()


class Knowledge:
    """The starter cache, the user's cache and the lexicon. With knowledge off, only the lexicon answers."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def noun(self, lemma: str) -> NounFacts:
        """From WordNet."""
        return NounFacts()

    def given_name_gender(self, name: str) -> str | None:
        """ "male" or "female" where the name clearly leans one way."""
        return None

    def is_given_name(self, name: str) -> bool:
        return False

    def are_nicknames(self, one: str, other: str) -> bool:
        """Whether one given name is short for the other: Bill and William."""
        return False

    def demonym_places(self, word: str) -> tuple[str, ...]:
        """Every name of the places that a demonym belongs to: "Dutch" gives Netherlands and Holland."""
        return ()

    def true_case(self, words: str) -> str | None:
        """The usual spelling of a well-known name that is no ordinary word: "nasa" gives "NASA"."""
        return None
