"""A named thing as the resolver sees it: all sources' records of it, joined to WordNet's nouns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcoref.document import Entity, Evidence
from kbcoref.knowledge.nouns import Nouns, Sense


class Place(NamedTuple):
    # The least of its ids.
    key: str
    label: str
    is_country: bool = False
    # A state or a province.
    is_region: bool = False


class Claim(NamedTuple):
    """A source's word that a thing is an airline, or is British."""

    noun: str
    source: str
    # Where the source is WordNet itself, no sense has to be chosen.
    sense: Sense | None = None
    # How many superclasses above the thing's own class.
    steps: int = 0
    # Not what it is known for: Stephen Hawking is listed as an actor too.
    is_sideline: bool = False


class Fit(NamedTuple):
    """Why a noun can describe a thing: it is `steps` hypernyms above what is claimed."""

    claim: Claim
    steps: int

    def evidence(self, name: str, noun: str) -> tuple[Evidence, ...]:
        claimed = Evidence(self.claim.source, f"{name} is {with_article(self.claim.noun)}")
        if self.claim.noun.lower().endswith(noun) or self.claim.source == "parser":
            return (claimed,)
        return claimed, Evidence("wordnet", f"{with_article(self.claim.noun)} is {with_article(noun)}")


@dataclass(frozen=True, eq=False)
class LinkedEntity:
    entity: Entity
    # Of every record of it.
    ids: frozenset[str]
    source: str
    kind: str | None = None
    gender: Claim | None = None
    claims: tuple[Claim, ...] = ()
    # Every lower-case noun that can describe it.
    nouns: Mapping[str, Fit] = field(default_factory=dict)
    # The lower-case demonyms of where it is from.
    origins: Mapping[str, Claim] = field(default_factory=dict)
    # Where it is or is from, with the places around those.
    places: frozenset[Place] = frozenset()
    # Lower-case words for its field: "software".
    topics: frozenset[str] = frozenset()
    popularity: float = 0
    # In a source's own words: "Dutch maker of chip machines".
    descriptions: tuple[Claim, ...] = ()


def fitting_nouns(claims: Iterable[Claim], kind: str | None, nouns: Nouns | None) -> dict[str, Fit]:
    """The claimed nouns, and their synonyms and hypernyms in the sense that suits a thing of this kind."""
    fits: dict[str, Fit] = {}
    for claim in claims:
        noun = claim.noun.lower()
        last_word = noun.rpartition(" ")[2]
        found = {noun: 0, last_word: 0}
        if nouns is not None:
            sense = claim.sense or nouns.sense_for(noun, kind) or nouns.sense_for(last_word, kind)
            if sense is not None:
                found = {word: max(steps, 1) for word, steps in nouns.broader(sense).items()} | found
        for word, steps in found.items():
            if word not in fits or claim.steps + steps < fits[word].steps:
                fits[word] = Fit(claim, claim.steps + steps)
    return fits


def with_article(noun: str) -> str:
    sounds_like_vowel = noun[0].lower() in "aeiou" and not noun.lower().startswith(("uni", "eu", "use", "uk"))
    return f"an {noun}" if sounds_like_vowel else f"a {noun}"
