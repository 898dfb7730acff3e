"""What common nouns mean: WordNet's senses, chosen by the type of the thing described."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.english.attributes import ANIMATE, INANIMATE

Query = Callable[[str, Sequence[Any]], Sequence[Any]]

# Kinds of sense beyond the entity types.
ANIMAL, GROUP, THING = "animal", "group", "thing"

MEMO_SIZE = 50_000
MAX_STEPS = 4
# Many ranks lie between a horse and an animal, and a reader skips them all.
_STEPS_OF_ZOOLOGY = 12
_SELDOM = 10

# Kinds that one name can slide between: a museum is a building and an institution.
_NEIGHBOURS = {
    types.ORGANIZATION: (GROUP, types.FACILITY),
    types.FACILITY: (types.PLACE, types.ORGANIZATION),
    types.PLACE: (types.FACILITY,),
    types.WORK: (types.PRODUCT,),
    types.PRODUCT: (types.WORK,),
    GROUP: (types.ORGANIZATION,),
}

_NAMED_SELDOM = {THING: 0.15, types.PRODUCT: 0.25, types.QUANTITY: 0.1, types.TIME: 0.3, ANIMAL: 0.5}

# WordNet's commonest senses of these are not the ones that bear names.
_KINDS_WHEN_NAMED = {
    **dict.fromkeys(("colony", "settlement", "community", "capital", "resort"), types.PLACE),
    **dict.fromkeys(("band", "label", "network", "brand", "studio", "duo", "trio"), types.ORGANIZATION),
    **dict.fromkeys(("host", "character"), types.PERSON),
    **dict.fromkeys(("film", "series", "single", "game"), types.WORK),
}

# WordNet defines these occupations as women's.
_OPEN_TO_ALL = frozenset({"midwife"})


# Too abstract to pick anything out. Climbing stops below them.
_TOPS = frozenset(
    """entity.n.01 physical_entity.n.01 abstraction.n.06 object.n.01 whole.n.02 thing.n.12 matter.n.03
    living_thing.n.01 organism.n.01 causal_agent.n.01 person.n.01 adult.n.01 group.n.01 social_group.n.01
    unit.n.03 artifact.n.01 instrumentality.n.03 location.n.01 region.n.03 region.n.01 district.n.01
    point.n.02 relation.n.01 part.n.01 part.n.03 attribute.n.02 state.n.02 condition.n.01 quality.n.01
    property.n.02 measure.n.02 communication.n.02 message.n.02 psychological_feature.n.01 cognition.n.01
    content.n.05 event.n.01 act.n.02 action.n.01 activity.n.01 process.n.06 phenomenon.n.01 substance.n.01
    possession.n.02 creation.n.02 medium.n.01 group_action.n.01 change.n.03 happening.n.01 body.n.02
    fundamental_quantity.n.01 definite_quantity.n.01 geographical_area.n.01 land.n.04""".split()
)

_TRADES = frozenset(
    """worker.n.01 professional.n.01 scientist.n.01 engineer.n.01 entertainer.n.01 artist.n.01 writer.n.01
    athlete.n.01 merchant.n.01 farmer.n.01 operator.n.02 lawman.n.01 defender.n.01 student.n.01
    accountant.n.01 spiritual_leader.n.01 politician.n.02 retiree.n.01 owner.n.01""".split()
)
# Anyone may be one of these for a day, whatever their trade.
_ROLES = frozenset("volunteer assistant helper ally partner colleague employee author owner veteran".split())

# Steps that every reader takes and WordNet does not: it has no way from an airline to a company.
_BRIDGES = {
    "airline.n.02": ("carrier.n.05", "company.n.01"),
    "enterprise.n.02": ("company.n.01",),
    "company.n.01": ("firm.n.01", "corporation.n.01"),
    **dict.fromkeys(("business.n.01", "corporation.n.01", "conglomerate.n.01"), ("company.n.01",)),
    "depository_financial_institution.n.01": ("company.n.01", "lender.n.01"),
    "country.n.02": ("state.n.04",),
    "state.n.04": ("country.n.02",),
    "national_capital.n.01": ("city.n.01",),
    "state_capital.n.01": ("city.n.01",),
    "provincial_capital.n.01": ("city.n.01",),
    "university.n.01": ("school.n.01", "institution.n.01"),
    "college.n.01": ("school.n.01", "institution.n.01"),
    **dict.fromkeys(("brewery.n.01", "bakery.n.01", "distillery.n.01", "winery.n.01"), ("business.n.01",)),
    "university.n.03": ("school.n.01",),
    "college.n.02": ("school.n.01",),
    "novel.n.01": ("book.n.01",),
    "rock_group.n.01": ("dance_band.n.01",),
    "baseball_club.n.01": ("team.n.01",),
}


class NounFacts(NamedTuple):
    """What a common noun says of its referent. None is unknown; an occupation implies no gender."""

    animacy: str | None = None
    gender: str | None = None
    entity_type: str | None = None
    # Can be "they" in the singular: team, government.
    collective: bool = False
    categories: tuple[str, ...] = ()
    # In some sense, however rare: chair, head, justice.
    may_be_person: bool = False


class Sense(NamedTuple):
    number: int
    name: str
    words: tuple[str, ...]
    parents: tuple[int, ...]
    kind: str
    gender: str | None


def kinds_fit(one: str | None, other: str | None) -> bool:
    """Whether one thing can be of both kinds. None is unknown."""
    return one is None or other is None or one == other or other in _NEIGHBOURS.get(one, ())


class Nouns:
    def __init__(self, query: Query) -> None:
        self._query = query
        memo = lru_cache(MEMO_SIZE)
        self._sense = memo(self._read_sense)
        self.named = memo(self._named)
        self.senses = memo(self._senses)
        self.kind = memo(self._kind)
        self.is_concrete = memo(self._is_concrete)
        self.facts = memo(self._facts)
        self.broader = memo(self._broader)
        self.related = memo(self._related)

    def _read_sense(self, number: int) -> Sense:
        sql = "select name, words, parents, kind, gender from senses where number = ?"
        name, words, parents, kind, gender = self._query(sql, (number,))[0]
        return Sense(number, name, tuple(words.split("|")), tuple(map(int, parents.split())), kind, gender)

    def _named(self, name: str) -> Sense | None:
        """The sense called "airline.n.02"."""
        rows = self._query("select number from senses where name = ?", (name,))
        return self._sense(rows[0][0]) if rows else None

    def _senses(self, noun: str) -> tuple[tuple[Sense, float], ...]:
        """A lower-case noun's senses, commonest first, each with its estimated share of the noun's uses."""
        rows = self._query("select senses from nouns where noun = ?", (noun,))
        pairs = [pair.split(":") for pair in rows[0][0].split()] if rows else []
        weights = [int(count) + 1 / rank for rank, (_, count) in enumerate(pairs, 1)]
        total = sum(weights)
        return tuple((self._sense(int(n)), w / total) for (n, _), w in zip(pairs, weights, strict=True))

    def share(self, noun: str, kind: str | None) -> float:
        """How often the noun means something of this kind."""
        return sum(share for sense, share in self.senses(noun) if kinds_fit(kind, sense.kind))

    def _kind(self, noun: str) -> str | None:
        """The likeliest kind of a named thing that the noun describes. Few hoses have names."""
        if noun in _KINDS_WHEN_NAMED and self.senses(noun):
            return _KINDS_WHEN_NAMED[noun]
        shares: dict[str, float] = defaultdict(float)
        for sense, share in self.senses(noun):
            kind = types.ORGANIZATION if sense.kind == GROUP else sense.kind
            shares[kind] += share * _NAMED_SELDOM.get(kind, 1)
        likeliest = max(shares, key=shares.__getitem__, default=None)
        fitting = sum(share for kind, share in shares.items() if kinds_fit(likeliest, kind))
        return likeliest if fitting >= 0.6 * sum(shares.values()) else None

    def _facts(self, noun: str) -> NounFacts:
        senses = self.senses(noun)
        if not senses:
            return NounFacts()
        kinds: dict[str, float] = defaultdict(float)
        for sense, share in senses:
            kinds[sense.kind] += share
        living = kinds[types.PERSON] + kinds[ANIMAL]
        # WordNet's few tagged texts undercount the people among cleaners and openers.
        seldom = 0.08 if noun.endswith(("er", "or")) else 0.15
        animacy = ANIMATE if living >= 0.7 else INANIMATE if living <= seldom else None
        kind = max(kinds, key=kinds.__getitem__)
        is_typed = kinds[kind] >= 0.75 and kind not in (ANIMAL, GROUP, THING, types.PRODUCT, types.QUANTITY)
        parents = map(self._sense, senses[0][0].parents) if senses[0][1] >= 0.6 else ()
        return NounFacts(
            animacy=animacy,
            gender=self._gender(noun) if living > 0.15 else None,
            entity_type=kind if is_typed else None,
            collective=kinds[types.ORGANIZATION] + kinds[GROUP] >= 0.4,
            categories=tuple(parent.words[0] for parent in parents if parent.name not in _TOPS),
            may_be_person=kinds[types.PERSON] > 0,
        )

    def _gender(self, noun: str) -> str | None:
        if noun in _OPEN_TO_ALL:
            return None
        if rows := self._query("select gender from gendered_nouns where noun = ?", (noun,)):
            return rows[0][0]
        genders = {sense.gender for sense, _ in self.senses(noun)}
        return genders.pop() if len(genders) == 1 else None

    def _is_concrete(self, noun: str) -> bool:
        """Whether it usually stands for a being, a body, a place or an object."""
        return sum(share for sense, share in self.senses(noun) if self._is_physical(sense)) >= 0.5

    def _is_physical(self, sense: Sense) -> bool:
        if sense.kind != THING:
            return sense.kind not in (types.TIME, types.QUANTITY, types.EVENT, GROUP)
        while sense.parents and sense.name not in (
            "object.n.01",
            "matter.n.03",
            "body_part.n.01",
            "atmospheric_phenomenon.n.01",
        ):
            sense = self._sense(sense.parents[0])
        return bool(sense.parents)

    def is_trade(self, noun: str) -> bool:
        """Whether it usually names a person by their work."""
        sense = self.sense_for(noun, types.PERSON) if self.share(noun, types.PERSON) >= 0.5 else None
        level = [sense] if sense else []
        while level and _TRADES.isdisjoint(one.name for one in level):
            level = [self._sense(parent) for one in level for parent in one.parents]
        return bool(level) and noun not in _ROLES

    def is_frequent(self, noun: str) -> bool:
        """Whether WordNet's tagged texts often use it."""
        return self._times_seen(noun) > _SELDOM

    def is_rare(self, noun: str) -> bool:
        """Whether it is a noun that those texts never use."""
        return bool(self.senses(noun)) and not self._times_seen(noun)

    def _times_seen(self, noun: str) -> int:
        rows = self._query("select senses from nouns where noun = ?", (noun,))
        return sum(int(pair.partition(":")[2]) for row in rows for pair in row[0].split())

    def head_noun(self, words: str) -> str:
        """The longest noun that ends a lower-case phrase: "rock band" of "irish rock band"."""
        parts = words.split()
        endings = (" ".join(parts[start:]) for start in range(len(parts) - 1))
        return next((ending for ending in endings if self.senses(ending)), parts[-1])

    def sense_for(self, noun: str, kind: str | None) -> Sense | None:
        """The commonest sense that a thing of this kind can have: WordNet's first "airline" is a hose."""
        senses = [sense for sense, _ in self.senses(noun)]
        exact = (sense for sense in senses if sense.kind == kind)
        return next(exact, None) or next((sense for sense in senses if kinds_fit(kind, sense.kind)), None)

    def _broader(self, start: Sense) -> Mapping[str, int]:
        """The nouns for a sense and its near hypernyms, each with the number of steps up to it."""
        found: dict[str, int] = {}
        level = [start]
        for steps in range((_STEPS_OF_ZOOLOGY if start.kind == ANIMAL else MAX_STEPS) + 1):
            level = [sense for sense in level if sense.name not in _TOPS]
            for sense in level:
                for word in sense.words:
                    if self._can_mean(word.lower(), sense):
                        found.setdefault(word.lower(), min(steps, MAX_STEPS))
            level = list(dict.fromkeys(parent for sense in level for parent in self._parents(sense)))
        return found

    def _parents(self, sense: Sense) -> list[Sense]:
        bridged = map(self.named, _BRIDGES.get(sense.name, ()))
        return [*map(self._sense, sense.parents), *filter(None, bridged)]

    def _can_mean(self, noun: str, sense: Sense) -> bool:
        """Whether a reader who expects this kind of thing would take the noun in this sense."""
        rivals = [other for other, _ in self.senses(noun) if other.kind == sense.kind]
        return sense in rivals[: 1 if sense.kind == THING else 2]

    def _related(self, noun: str) -> Mapping[str, int]:
        """A common noun's synonyms and near hypernyms, in its usual senses. Never its siblings."""
        found: dict[str, int] = {}
        for rank, (sense, share) in enumerate(self.senses(noun)):
            if rank == 0 or share >= 0.25:
                for word, steps in self.broader(sense).items():
                    if self._is_usual(word, sense.kind):
                        found[word] = min(steps, found.get(word, steps))
        return found

    def _is_usual(self, noun: str, kind: str) -> bool:
        return sum(share for sense, share in self.senses(noun) if sense.kind == kind) >= 0.3
