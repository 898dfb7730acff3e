"""Find the things that bear a name, in the starter cache and the user's."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from kbcoref.document import Entity
from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.claims import MODEL_WRITTEN, RECORDS_KEPT, ClaimReader, source_of
from kbcoref.knowledge.descriptions import read_description
from kbcoref.knowledge.entities import Claim, Fit, LinkedEntity, fitting_nouns
from kbcoref.knowledge.industries import NOUNS_OF_A_KNOWN_FIRM
from kbcoref.knowledge.places import Gazetteer
from kbcoref.knowledge.record import Record
from kbcoref.knowledge.store import Store, matching_names
from kbcoref.knowledge.store.joining import preference
from kbcoref.knowledge.twins import Likeness, likeness_of, resemblance

SURNAME = "surname"

_MOST_NAMESAKES = 12
_MOST_CLAIMS = 40
_WELL_KNOWN, _FAMOUS = 25, 60
_FAR_BETTER_KNOWN = 5
_MOST_TYPES = 5
_USUAL_POPULARITY = 15
_DROPPED_ENDINGS = "Inc Corporation Company Group Holdings Motor Motors Technologies Bank plc".split()
# Items about a name or a page, not about a bearer of the name.
_NO_THING = re.compile(r"\b(?:(?:given|family) name|surname|Wikimedia|disambiguation)\b")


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


def find_record(stores: Sequence[Store], record_id: str) -> Record | None:
    """From the last store that has it. An item that Wikidata has merged leads to the one that remains."""
    for store in reversed(stores):
        if record := store.get(record_id):
            return record
        source = record_id.partition(":")[0]
        if merged := [record for record in store.claiming(record_id) if record.source == source]:
            return merged[0]
    return None


class Catalogue:
    def __init__(
        self, stores: Sequence[Store], reader: ClaimReader, gazetteer: Gazetteer, uses: Callable[[str], bool]
    ) -> None:
        """`stores` has the starter first."""
        self._stores, self.reader, self._gazetteer, self._uses = stores, reader, gazetteer, uses
        self._nouns = reader.nouns
        memo = lru_cache(RECORDS_KEPT)
        self.named = memo(self._named)
        self.with_surname = memo(self._with_surname)
        self.entity = memo(self._entity)
        self._likeness = memo(self._find_likeness)
        self._entities: dict[str, LinkedEntity] = {}

    def _named(self, name: str) -> tuple[EntityCandidate, ...]:
        found = []
        for store in self._stores:
            for record in filter(self._is_usable, store.named(name, _MOST_NAMESAKES)):
                kinds = [fact.kind for fact in matching_names(record, name) if _same_case(name, fact.value)]
                if kinds:
                    how, kind = min(kinds, key=facts.NAME_KINDS.index), self.reader.kind(record)
                    found.append(EntityCandidate(record, how, kind, popularity_of(record), store))
        return tuple(found)

    def _with_surname(self, surname: str) -> tuple[EntityCandidate, ...]:
        return tuple(
            EntityCandidate(record, SURNAME, types.PERSON, popularity_of(record), store)
            for store in self._stores
            for record in filter(self._is_usable, store.with_surname(surname, _MOST_NAMESAKES))
        )

    def firms_called(self, name: str) -> Iterator[EntityCandidate]:
        """Those whose full name only adds "Corporation" or the like."""
        for ending in _DROPPED_ENDINGS:
            for candidate in self.named(f"{name} {ending}"):
                if candidate.kind == types.ORGANIZATION:
                    yield replace(candidate, how=facts.SHORT_NAME)

    def spelling(self, words: str, in_starter: bool) -> str | None:
        """How the best-known bearer of a lower-case name spells it, if it is known well enough."""
        stores = self._stores[:1] if in_starter else self._stores
        records = [r for store in stores for r in store.named(words, 3) if self._is_usable(r)]
        for record in sorted(records, key=popularity_of, reverse=True):
            # Any words at all are the title of some work.
            if " " in words and in_starter and types.WORK in record.values(facts.ENTITY_TYPE):
                continue
            # Three letters spell some alias of almost anything.
            is_distinct = len(words) > 3 or (len(words) == 3 and record.label == words.upper())
            if popularity_of(record) >= (_WELL_KNOWN if is_distinct else _FAMOUS):
                names = (fact.value for fact in matching_names(record, words) if not fact.value.islower())
                if name := next((name for name in names if name.lower() == words), None):
                    return name
        return None

    def _is_usable(self, record: Record) -> bool:
        """False for a source that is switched off, a concept, a mere name, and what `Lexicon` answers for."""
        if not self._uses(source_of(record)) or record.label.islower() or record.source == "lexicon":
            return False
        return not any(_NO_THING.search(text) for text in record.values(facts.DESCRIPTION))

    def _entity(self, candidate: EntityCandidate) -> LinkedEntity:
        records = self._records_of(candidate)
        key = " ".join(record.id for record in records)
        if key not in self._entities:
            if len(self._entities) > RECORDS_KEPT:
                self._entities.clear()
            self._entities[key] = self._read_entity(records)
        return self._entities[key]

    def _read_entity(self, records: list[Record]) -> LinkedEntity:
        main, reader = records[0], self.reader
        # One source's slip does not make a firm a place.
        kinds = Counter(filter(None, map(reader.kind, records)))
        kind = max(kinds, key=kinds.__getitem__, default=None)
        claims = [claim for record in records for claim in reader.claims(record) if reader.suits(claim, kind)]
        claims = sorted(dict.fromkeys(self._credited(claims, kind)), key=lambda c: c.steps)[:_MOST_CLAIMS]
        own = dict.fromkeys(claim.noun for claim in claims if not claim.steps)
        # A source that gives two genders does not say which is current.
        stated = ((record, record.values(facts.GENDER)) for record in records)
        genders = (Claim(values[0], source_of(record)) for record, values in stated if len(values) == 1)
        nouns = fitting_nouns(claims, kind, self._nouns)
        origins = {
            word.lower(): Claim(word, source_of(r)) for r in records[::-1] for word in self._origins(r)
        }
        return LinkedEntity(
            Entity(main.id, main.label, tuple(own)[:_MOST_TYPES] or ((kind,) if kind else ())),
            frozenset(id_ for record in records for id_ in (record.id, *record.same_as)),
            source_of(main),
            kind,
            next(genders, None) if kind == types.PERSON else None,
            tuple(claims),
            self._with_trades(nouns, records) if kind == types.ORGANIZATION else nouns,
            origins,
            self._gazetteer.around([*origins, *(name for r in records for name in reader.locations(r))]),
            frozenset(word for record in records for word in reader.topics(record)),
            max(map(popularity_of, records)),
            tuple(Claim(text, source_of(r)) for r in records for text in r.values(facts.DESCRIPTION)[:1]),
        )

    def _origins(self, record: Record) -> Iterator[str]:
        stated = list(self.reader.origins(record))
        if not stated:
            # The table of demonyms has countries, and WordNet has "European" and "Texan" too.
            said = (o for text in record.values(facts.DESCRIPTION) for o in read_description(text).origins)
            stated = list(filter(self._gazetteer.is_demonym, said))
        if not stated and self.reader.kind(record) != types.PERSON:
            places = sorted(self._gazetteer.around(self.reader.locations(record)))
            stated = [word for place in places for word in self.reader.demonyms(place.label)]
        for word in stated:
            yield word
            if word.endswith(" Korean"):
                yield "Korean"

    def _with_trades(self, nouns: dict[str, Fit], records: list[Record]) -> dict[str, Fit]:
        trades = {claim.noun: Fit(claim, 0) for r in records[::-1] for claim in self.reader.trade_claims(r)}
        if firm := nouns.get("company"):
            trades |= {noun: Fit(firm.claim, 1) for noun in NOUNS_OF_A_KNOWN_FIRM}
        return nouns | {
            noun: fit for noun, fit in trades.items() if noun not in nouns or fit.steps < nouns[noun].steps
        }

    def _credited(self, claims: list[Claim], kind: str | None) -> list[Claim]:
        """Where WordNet says what a list of names says, it is the better source to show."""
        lists = ("names", MODEL_WRITTEN)
        if not any(claim.source in lists for claim in claims):
            return claims
        implied = fitting_nouns([claim for claim in claims if claim.source == "wordnet"], kind, self._nouns)
        return [
            c._replace(source="wordnet") if c.source in lists and c.noun in implied else c for c in claims
        ]

    def _records_of(self, candidate: EntityCandidate) -> list[Record]:
        """Every record of it, the one whose id we prefer first. The user's come before the starter's."""
        by_store = {candidate.store: candidate.store.joined(candidate.record)}
        for store in self._stores:
            if store is not candidate.store and (twin := self._twin(candidate, store)):
                by_store[store] = store.joined(twin)
        records = [record for store in reversed(self._stores) for record in by_store.get(store, ())]
        return sorted(filter(self._is_usable, records), key=preference)

    def _twin(self, candidate: EntityCandidate, store: Store) -> Record | None:
        """Another store's record of the same thing: by an id, or else if each is the other's best match."""
        for record in candidate.store.joined(candidate.record):
            for record_id in (record.id, *record.same_as):
                if same := store.get(record_id) or next(iter(store.claiming(record_id)), None):
                    return same
        twin = self._likest(candidate, store)
        mirrored = twin and self._likest(twin, candidate.store)
        return (
            twin.record if twin and mirrored and mirrored.record.id in self._likeness(candidate).ids else None
        )

    def _likest(self, candidate: EntityCandidate, store: Store) -> EntityCandidate | None:
        records = candidate.store.joined(candidate.record)
        names = dict.fromkeys(name for r in records for name in (r.label, *r.values(facts.ALIAS)[:2]))
        rivals = (rival for name in names for rival in self.named(name) if rival.store is store)
        ours = self._likeness(candidate)
        scores = {rival: resemblance(ours, self._likeness(rival)) * rival.popularity for rival in rivals}
        best = max(filter(scores.__getitem__, scores), key=scores.__getitem__, default=None)
        if best is None or best.how == facts.LABEL:
            return best
        # A wing of a famous museum may list the museum's name as an alias.
        greater = (rival for rival in scores if rival.popularity > _FAR_BETTER_KNOWN * best.popularity)
        return best if all(ours.nouns.isdisjoint(self._likeness(one).nouns) for one in greater) else None

    def _find_likeness(self, candidate: EntityCandidate) -> Likeness:
        return likeness_of(candidate.store.joined(candidate.record), self.reader, self._gazetteer)


def _same_case(name: str, spelling: str) -> bool:
    """Case tells "US" from "Us", and "WHO" from "The Who". Longer names in capitals are only shouted."""
    spelling = spelling.removeprefix("The ").removeprefix("the ")
    if spelling.islower():
        return " " in spelling
    return len(name) > 4 or name.isupper() == spelling.isupper()
