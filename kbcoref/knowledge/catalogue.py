"""Find the things that bear a name, in the starter cache and the user's."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from kbcoref.document import Entity
from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.descriptions import read_description
from kbcoref.knowledge.entities import Claim, LinkedEntity, fitting_nouns
from kbcoref.knowledge.nouns import ANIMAL, GROUP, THING, Nouns, kinds_fit
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import Store, fold, matching_names

SURNAME = "surname"

_NAMES_KEPT = 10_000
_MOST_NAMESAKES = 12
_MOST_CLAIMS = 40
_WELL_KNOWN, _FAMOUS = 25, 60
_MOST_TYPES = 5
_SUPERCLASS_LEVELS = 2
_USUAL_POPULARITY = 15
_ID_PREFERENCE = ("wikidata", "wikipedia", "wordnet", "freebase")
_RECORD_ID = re.compile(r"[a-z]+:\S+")
# Items about a name or a page, not about a bearer of the name.
_NO_THING = re.compile(r"\b(?:(?:given|family) name|surname|Wikimedia|disambiguation)\b")
_TOO_GENERAL = frozenset("human person entity object thing one member part type kind form group".split())


def source_of(record: Record) -> str:
    """As evidence names it. The starter's countries and cities count among its lists of names."""
    return "names" if record.source == "geonames" else record.source


@dataclass(frozen=True, slots=True, eq=False)
class EntityCandidate:
    """A record that bears a name, and the kind of name that it is."""

    record: Record
    how: str
    kind: str | None
    popularity: float
    store: Store


def popularity_of(record: Record) -> float:
    """A record with no count of sitelinks need not be obscure: Wikidata numbered the famous things first."""
    if record.popularity:
        return record.popularity
    number = record.id.removeprefix("wikidata:Q")
    return max(10, 600 / int(number) ** 0.25) if number.isdecimal() and int(number) else _USUAL_POPULARITY


class Catalogue:
    def __init__(
        self,
        stores: Sequence[Store],
        nouns: Nouns,
        uses: Callable[[str], bool],
        demonyms: Callable[[str], Sequence[str]],
        is_ordinary: Callable[[str], bool],
    ) -> None:
        """`stores` has the starter first. `demonyms` gives those that go with a place or with a demonym."""
        self._stores, self._nouns, self._uses, self._demonyms = stores, nouns, uses, demonyms
        self._is_ordinary = is_ordinary
        memo = lru_cache(_NAMES_KEPT)
        self.named = memo(self._named)
        self.with_surname = memo(self._with_surname)
        self.entity = memo(self._entity)
        self._claims_by_id: dict[str, tuple[Claim, ...]] = {}
        self._get = memo(self._read)
        self._class_claims = memo(self._read_class)

    def _named(self, name: str) -> tuple[EntityCandidate, ...]:
        found = []
        for store in self._stores:
            for record in filter(self._is_usable, store.named(name, _MOST_NAMESAKES)):
                kinds = [fact.kind for fact in matching_names(record, name) if _same_case(name, fact.value)]
                if kinds:
                    how = min(kinds, key=facts.NAME_KINDS.index)
                    found.append(
                        EntityCandidate(record, how, self._kind(record), popularity_of(record), store)
                    )
        return tuple(found)

    def _with_surname(self, surname: str) -> tuple[EntityCandidate, ...]:
        return tuple(
            EntityCandidate(record, SURNAME, types.PERSON, popularity_of(record), store)
            for store in self._stores
            for record in filter(self._is_usable, store.with_surname(surname, _MOST_NAMESAKES))
        )

    def spelling(self, words: str, in_starter: bool) -> str | None:
        """How the best-known bearer of a lower-case name spells it, if it is known well enough."""
        stores = self._stores[:1] if in_starter else self._stores
        records = [r for store in stores for r in store.named(words, 3) if self._is_usable(r)]
        for record in sorted(records, key=popularity_of, reverse=True):
            # Three letters spell some alias of almost anything.
            is_distinct = len(words) > 3 or (len(words) == 3 and record.label == words.upper())
            if popularity_of(record) >= (_WELL_KNOWN if is_distinct else _FAMOUS):
                names = (fact.value for fact in matching_names(record, words) if not fact.value.islower())
                if name := next((name for name in names if name.lower() == words), None):
                    return name
        return None

    def _is_usable(self, record: Record) -> bool:
        """False for a source that is switched off, and for a record of a concept or a mere name."""
        if not self._uses(source_of(record)) or record.label.islower():
            return False
        return not any(_NO_THING.search(text) for text in record.values(facts.DESCRIPTION))

    def _read(self, record_id: str) -> Record | None:
        return next(filter(None, (store.get(record_id) for store in reversed(self._stores))), None)

    def _kind(self, record: Record) -> str | None:
        """Its entity type: as the source gives it, else that of the first noun that has a clear one."""
        if stated := record.values(facts.ENTITY_TYPE):
            return stated[0]
        kinds = (self._nouns.kind(claim.noun.lower()) for claim in self._claims(record) if not claim.steps)
        return next((kind for kind in kinds if kind not in (None, ANIMAL, GROUP, THING)), None)

    def _entity(self, candidate: EntityCandidate) -> LinkedEntity:
        records = self._records_of(candidate)
        main = records[0]
        kind = next(filter(None, map(self._kind, records)), None)
        claims = [claim for record in records for claim in self._claims(record) if self._suits(claim, kind)]
        claims = sorted(dict.fromkeys(self._credited(claims, kind)), key=lambda c: c.steps)[:_MOST_CLAIMS]
        own = dict.fromkeys(claim.noun for claim in claims if not claim.steps)
        # A source that gives two genders does not say which is current.
        stated = ((record, record.values(facts.GENDER)) for record in records)
        genders = (Claim(values[0], source_of(record)) for record, values in stated if len(values) == 1)
        return LinkedEntity(
            Entity(main.id, main.label, tuple(own)[:_MOST_TYPES] or ((kind,) if kind else ())),
            frozenset(record.id for record in records),
            source_of(main),
            kind,
            next(genders, None) if kind == types.PERSON else None,
            tuple(claims),
            fitting_nouns(claims, kind, self._nouns),
            {word.lower(): Claim(word, source_of(r)) for r in reversed(records) for word in self._origins(r)},
        )

    def _credited(self, claims: list[Claim], kind: str | None) -> list[Claim]:
        """Where WordNet says what a list of names says, it is the better source to show."""
        if not any(claim.source == "names" for claim in claims):
            return claims
        implied = fitting_nouns([claim for claim in claims if claim.source == "wordnet"], kind, self._nouns)
        return [
            c._replace(source="wordnet") if c.source == "names" and c.noun in implied else c for c in claims
        ]

    def _records_of(self, candidate: EntityCandidate) -> list[Record]:
        """Every source's record of it, the one whose id we prefer first."""
        home = candidate.store
        records = home.joined(candidate.record)
        for other in self._stores:
            if other is not home and (twin := self._twin(records, other)):
                mirrored = self._twin(other.joined(twin), home)
                if mirrored and any(mirrored.id == record.id for record in records):
                    records = records + other.joined(twin)
        order = {source: rank for rank, source in enumerate(_ID_PREFERENCE)}
        usable = filter(self._is_usable, records)
        return sorted(usable, key=lambda record: (order.get(record.source, len(order)), record.id))

    def _twin(self, records: list[Record], store: Store) -> Record | None:
        """The record of the same thing in a store that shares no ids with theirs, going by name and class."""
        names = _folded_names(records)
        kind = next(filter(None, map(self._kind, records)), None)
        best, best_score = None, 0.0
        for label in dict.fromkeys(name for r in records for name in (r.label, *r.values(facts.ALIAS)[:2])):
            for rival in self.named(label):
                if rival.store is store and kinds_fit(kind, rival.kind):
                    shared = names & _folded_names([rival.record])
                    score = len(shared) * rival.popularity
                    if score > best_score and self._are_one(records, rival.record, shared, kind):
                        best, best_score = rival.record, score
        return best

    def _are_one(self, records: list[Record], other: Record, shared: set[str], kind: str | None) -> bool:
        labels = {fold(record.label) for record in records}
        if fold(other.label) not in shared and labels.isdisjoint(shared):
            return False
        ours, theirs = self._nouns_of(records, kind), self._nouns_of([other], kind)
        is_alike = not (ours and theirs) or not ours.isdisjoint(theirs)
        has_same_label = fold(other.label) in labels
        if kind == types.PERSON:
            return is_alike and (has_same_label or any(" " in name for name in shared))
        return is_alike or (has_same_label and " " in other.label)

    def _nouns_of(self, records: list[Record], kind: str | None) -> set[str]:
        claims = [claim for record in records for claim in self._claims(record) if not claim.steps]
        fits = fitting_nouns(claims, kind, self._nouns)
        return {noun for noun, fit in fits.items() if fit.steps <= 1} - {"organization", "organisation"}

    def _claims(self, record: Record) -> tuple[Claim, ...]:
        if (claims := self._claims_by_id.get(record.id)) is None:
            if len(self._claims_by_id) > _NAMES_KEPT:
                self._claims_by_id.clear()
            claims = self._claims_by_id[record.id] = tuple(self._all_claims(record))
        return claims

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
                if sense := self._nouns.named(value.removeprefix("wordnet:")):
                    yield Claim(sense.words[0], source, sense)
            elif _RECORD_ID.fullmatch(value):
                yield from self._class_claims(value)
            else:
                yield from self._read_claims(value, source)
        for text in record.values(facts.CATEGORY):
            if not self._demonyms(text):
                yield from self._read_claims(text, source)

    def _read_claims(self, text: str, source: str, steps: int = 0) -> Iterator[Claim]:
        nouns = [self._nouns.head_noun(words) for words in read_description(text).nouns]
        if nouns and self._nouns.kind(nouns[-1]) == types.ORGANIZATION:
            # A "technology and consulting company" is no technology.
            nouns = [noun for noun in nouns if self._nouns.kind(noun) != THING]
        for noun in nouns:
            # Not "states", which it is one of, nor "mainly" or "fought".
            if noun not in _TOO_GENERAL and (self._nouns.senses(noun) or not self._is_ordinary(noun)):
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

    def _suits(self, claim: Claim, kind: str | None) -> bool:
        """Superclasses wander: a company is a "legal person". A word with no such sense is dropped."""
        senses = self._nouns.senses(claim.noun.lower())
        if claim.sense or not senses:
            return not claim.steps
        if claim.steps:
            sense = self._nouns.sense_for(claim.noun, kind)
            return sense is not None and sense.kind == kind and bool(self._nouns.broader(sense))
        return kind != types.PERSON or any(sense.kind == kind for sense, _ in senses)

    def _origins(self, record: Record) -> Iterator[str]:
        for value in record.values(facts.CITIZENSHIP):
            country = self._get(value) if _RECORD_ID.fullmatch(value) else None
            yield from self._demonyms(country.label if country else value)
            yield from country.values(facts.DEMONYM) if country else ()
        for text in record.values(facts.DESCRIPTION):
            for origin in read_description(text).origins:
                yield from (word for part in origin.split("-") for word in self._demonyms(part))
        for text in record.values(facts.CATEGORY):
            yield from self._demonyms(text)


def _folded_names(records: list[Record]) -> set[str]:
    return {fold(name) for record in records for name in record.values(*facts.NAME_KINDS)}


def _same_case(name: str, spelling: str) -> bool:
    """Case tells "US" from "Us", and "WHO" from "The Who". Longer names in capitals are only shouted."""
    spelling = spelling.removeprefix("The ").removeprefix("the ")
    if spelling.islower():
        return " " in spelling
    return len(name) > 4 or name.isupper() == spelling.isupper()
