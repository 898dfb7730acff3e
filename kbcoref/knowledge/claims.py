"""Read what one record says of its thing: its nouns, its type, its trade and where it is from."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.descriptions import places_in, read_description, topics_of
from kbcoref.knowledge.entities import Claim
from kbcoref.knowledge.industries import nouns_of_industry
from kbcoref.knowledge.nouns import ANIMAL, GROUP, THING, Nouns
from kbcoref.knowledge.record import Record

RECORDS_KEPT = 10_000
# What evidence calls our own table of well-known things.
MODEL_WRITTEN = "model-written"

_SUPERCLASS_LEVELS = 2
_RECORD_ID = re.compile(r"[a-z]+:\S+")
_TOO_GENERAL = frozenset("human person entity object thing one member part type kind form group".split())
_EVIDENCE_NAMES = {"geonames": "names", "well-known": MODEL_WRITTEN, "executive": "wikipedia"}


def source_of(record: Record) -> str:
    """As evidence names it. The starter's cities count among its lists of names."""
    return _EVIDENCE_NAMES.get(record.source, record.source)


class ClaimReader:
    def __init__(
        self,
        get: Callable[[str], Record | None],
        nouns: Nouns,
        demonyms: Callable[[str], Sequence[str]],
        is_ordinary: Callable[[str], bool],
    ) -> None:
        """`demonyms` gives those that go with a place or with a demonym."""
        self.nouns, self.demonyms, self._is_ordinary = nouns, demonyms, is_ordinary
        self._claims: dict[tuple[str, str], tuple[Claim, ...]] = {}
        self._get = lru_cache(RECORDS_KEPT)(get)
        self._class_claims = lru_cache(RECORDS_KEPT)(self._read_class)

    def kind(self, record: Record) -> str | None:
        """Its entity type: as the source gives it, else that of the first noun that has a clear one."""
        if stated := record.values(facts.ENTITY_TYPE):
            return stated[0]
        kinds = (self.nouns.kind(claim.noun.lower()) for claim in self.claims(record) if not claim.steps)
        return next((kind for kind in kinds if kind not in (None, ANIMAL, GROUP, THING)), None)

    def claims(self, record: Record) -> tuple[Claim, ...]:
        # The starter's record of an item has no date, and a user's record of it has one.
        key = record.id, record.date
        if (claims := self._claims.get(key)) is None:
            if len(self._claims) > RECORDS_KEPT:
                self._claims.clear()
            claims = self._claims[key] = tuple(self._all_claims(record))
        return claims

    def suits(self, claim: Claim, kind: str | None) -> bool:
        """Superclasses wander: a company is a "legal person". A word with no such sense is dropped."""
        senses = self.nouns.senses(claim.noun.lower())
        if claim.sense or not senses:
            return not claim.steps
        if claim.steps:
            sense = self.nouns.sense_for(claim.noun, kind)
            return sense is not None and sense.kind == kind and bool(self.nouns.broader(sense))
        return kind != types.PERSON or any(sense.kind == kind for sense, _ in senses)

    def trade_claims(self, record: Record) -> Iterator[Claim]:
        """The nouns that follow from an organisation's industry."""
        for text in self._phrases(record):
            yield from (Claim(noun, source_of(record)) for noun in nouns_of_industry(text))

    def topics(self, record: Record) -> Iterator[str]:
        """Words that may stand before a noun for it: the "software" of "the software giant"."""
        return (word for text in self._phrases(record) for word in text.split() if word.isalpha())

    def origins(self, record: Record) -> Iterator[str]:
        """The demonyms that it states."""
        for value in record.values(facts.CITIZENSHIP):
            country = self._get(value) if _RECORD_ID.fullmatch(value) else None
            yield from self.demonyms(country.label if country else value)
            yield from country.values(facts.DEMONYM) if country else ()
        for text in record.values(facts.DESCRIPTION):
            for origin in read_description(text).origins:
                yield from (word for part in origin.split("-") for word in self.demonyms(part))
        for text in record.values(facts.CATEGORY):
            yield from self.demonyms(text)

    def locations(self, record: Record) -> list[str]:
        """The names of the places that it lies in, or has its seat in."""
        described = [name for text in record.values(facts.DESCRIPTION) for name in places_in(text)]
        return [*self._labels(record.values(facts.LOCATION)), *described]

    def _labels(self, values: list[str]) -> Iterator[str]:
        for value in values:
            if not _RECORD_ID.fullmatch(value):
                yield value
            elif record := self._get(value):
                yield record.label

    def _phrases(self, record: Record) -> Iterator[str]:
        yield from (label.lower() for label in self._labels(record.values(facts.INDUSTRY)))
        for text in (*record.values(facts.DESCRIPTION), *self._labels(record.values(facts.CLASS))):
            yield " ".join(topics_of(text))

    def _all_claims(self, record: Record) -> Iterator[Claim]:
        source = source_of(record)
        described = [c for text in record.values(facts.DESCRIPTION) for c in self._read_claims(text, source)]
        yield from described
        has_main_line = bool(described) and types.PERSON in record.values(facts.ENTITY_TYPE)
        for claim in self._listed_claims(record, source):
            yield claim._replace(is_sideline=True) if has_main_line else claim

    def _listed_claims(self, record: Record, source: str) -> Iterator[Claim]:
        for value in record.values(facts.POSITION, facts.OCCUPATION, facts.CLASS):
            if value.startswith("wordnet:"):
                if sense := self.nouns.named(value.removeprefix("wordnet:")):
                    yield Claim(sense.words[0], source, sense)
            elif _RECORD_ID.fullmatch(value):
                yield from self._class_claims(value)
            else:
                yield from self._read_claims(value, source)
        for text in record.values(facts.CATEGORY):
            if not self.demonyms(text):
                yield from self._read_claims(text, source)

    def _read_claims(self, text: str, source: str, steps: int = 0) -> Iterator[Claim]:
        nouns = [self.nouns.head_noun(words) for words in read_description(text).nouns]
        if nouns and self.nouns.kind(nouns[-1]) == types.ORGANIZATION:
            # A "technology and consulting company" is no technology.
            nouns = [noun for noun in nouns if self.nouns.kind(noun) != THING]
        for noun in nouns:
            # Not "states", which it is one of, nor "mainly" or "fought".
            if noun not in _TOO_GENERAL and (self.nouns.senses(noun) or not self._is_ordinary(noun)):
                yield Claim(noun, source, steps=steps)

    def _read_class(self, class_id: str) -> tuple[Claim, ...]:
        claims: list[Claim] = []
        level = [class_id]
        for steps in range(_SUPERCLASS_LEVELS + 1):
            classes = [record for record in map(self._get, level) if record]
            # Above "human" are "omnivore" and "legal subject".
            classes = [record for record in classes if record.label not in _TOO_GENERAL]
            for record in classes:
                claims += self._read_claims(record.label, record.source, steps)
            level = list(dict.fromkeys(v for record in classes for v in record.values(facts.SUPERCLASS)))
        return tuple(claims)
