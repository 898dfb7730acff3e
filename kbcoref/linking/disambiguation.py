"""Disambiguation: which candidate entity a name means, if any.

Each candidate gets a weight from its popularity, the kind of name and the clues in the text. So does NIL,
since most people in most texts are in no cache. A candidate must outweigh all the rest together.
"""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import SURNAME, EntityCandidate
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import kinds_fit

_PERIODICALS = frozenset({"newspaper", "magazine"})
_NIL_PER_NAMESAKE = 12
_SURE = 0.55
_WRONG_LABEL = 0.3
_AMONG_THE_TEXTS_ENTITIES = 30
_FITS_A_STATED_NOUN = 5
_FITS_A_LATER_NOUN = 4
_UNDER_ITS_OWN_LABEL = 5
_ACTS_AS_A_FIRM = 0.05
_HOUSEHOLD_NAME = 100
# By length: the shorter an acronym, the more things it stands for.
_ACRONYM_NIL_WEIGHTS = {1: 1000, 2: 100, 3: 40, 4: 15}
_SHORT_ACRONYM = max(_ACRONYM_NIL_WEIGHTS)


class Clues(NamedTuple):
    """What a document says of a name. None is unknown."""

    # The parser's usual label for it, which is often wrong.
    label: str | None = None
    kind: str | None = None
    gender: str | None = None
    nouns: tuple[str, ...] = ()
    has_article: bool = False
    # It only ever modifies a noun, so it may be a scrap of a longer name.
    is_modifier: bool = False
    # The nouns of the definite noun phrases that follow it closely: "the singer".
    nouns_after: frozenset[str] = frozenset()
    # It is labelled an organisation and behaves as one, though a town or a product may share its name.
    is_firm: bool = False


def disambiguate(
    name: str, clues: Clues, knowledge: Knowledge, present: Collection[str] = ()
) -> EntityCandidate | None:
    """`present` has the ids of the things that the document surely names in other words."""
    catalogue = knowledge.catalogue
    candidates = catalogue.named(name)
    if " " not in name and clues.kind in (None, types.PERSON):
        candidates = _with_surnames(candidates, catalogue.with_surname(name))
    weights = {c: _weight(name, c, clues, knowledge, present) for c in candidates}
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None:
        return None
    nil = _nil_weight(name, best, clues, knowledge)
    if weights[best] * _FITS_A_LATER_NOUN < nil:
        return None
    is_own = best.how in (facts.LABEL, SURNAME) or best.record.label.startswith(f"{name} ")
    if is_own and clues.nouns_after and _is_known_as(catalogue.entity(best), clues.nouns_after):
        weights[best] *= _FITS_A_LATER_NOUN
    ids = catalogue.entity(best).ids
    # Fame is skewed: many minor namesakes do not add up to a major one.
    rivals = math.hypot(*(weight for c, weight in weights.items() if c.record.id not in ids))
    return best if weights[best] >= _SURE * (weights[best] + rivals + nil) else None


def _is_known_as(linked: LinkedEntity, nouns: frozenset[str]) -> bool:
    fits = (linked.nouns[noun] for noun in nouns if noun in linked.nouns)
    return any(fit.steps <= 1 and not fit.claim.is_sideline for fit in fits)


def _with_surnames(
    named: tuple[EntityCandidate, ...], people: tuple[EntityCandidate, ...]
) -> tuple[EntityCandidate, ...]:
    """A person's surname counts as one, even where a source lists it as an alias."""
    ids = {person.record.id for person in people}
    return (*(candidate for candidate in named if candidate.record.id not in ids), *people)


def _weight(
    name: str, candidate: EntityCandidate, clues: Clues, knowledge: Knowledge, present: Collection[str]
) -> float:
    genders = candidate.record.values(facts.GENDER)
    if not kinds_fit(clues.kind, candidate.kind) or (
        clues.gender and genders and clues.gender not in genders
    ):
        return 0
    weight = candidate.popularity
    is_one_word = " " not in name and not name.isupper()
    if candidate.how == SURNAME:
        weight *= 0.6
    elif candidate.how != facts.LABEL:
        weight *= 0.35 if is_one_word else 0.7
    if not _label_fits(clues.label, candidate.kind) and candidate.record.id not in present:
        # The parser takes any surname that it does not know for a firm.
        is_famous = candidate.how == SURNAME and candidate.popularity >= _HOUSEHOLD_NAME
        is_excused = is_famous and clues.label == types.ORGANIZATION and not clues.is_firm
        weight *= 2 * _WRONG_LABEL if is_excused else _WRONG_LABEL
    if (
        candidate.kind == types.WORK
        and clues.label not in (types.WORK, types.ORGANIZATION)
        and not clues.nouns
    ):
        weight *= _WRONG_LABEL  # any words at all are the title of some film
    if candidate.how == facts.LABEL and candidate.record.label.startswith("The "):
        weight *= 1 if clues.has_article else _WRONG_LABEL  # "The Sting" is not Sting
    elif candidate.kind == types.PERSON and candidate.how in (facts.LABEL, SURNAME) and clues.has_article:
        weight *= _WRONG_LABEL
    if clues.nouns and not knowledge.catalogue.entity(candidate).nouns.keys().isdisjoint(clues.nouns):
        weight *= _FITS_A_STATED_NOUN
    # "Barry" is an alias of Barack Obama, but a Barry beside him is someone else.
    is_first_name = candidate.kind == types.PERSON and is_one_word and knowledge.is_given_name(name)
    if candidate.record.id in present:
        if candidate.how == facts.LABEL:
            weight *= _UNDER_ITS_OWN_LABEL
        elif candidate.how == SURNAME or not is_first_name:
            weight *= _AMONG_THE_TEXTS_ENTITIES
    if clues.is_firm and _is_namesake_of_firm(candidate, knowledge):
        weight *= _ACTS_AS_A_FIRM
    return weight


def _is_namesake_of_firm(candidate: EntityCandidate, knowledge: Knowledge) -> bool:
    """Countries and capitals act too, as their governments."""
    if candidate.kind != types.PLACE:
        return candidate.kind == types.PRODUCT
    nouns = knowledge.catalogue.entity(candidate).nouns
    return "national capital" not in nouns and "country" not in nouns


def _label_fits(label: str | None, kind: str | None) -> bool:
    if label == types.ORGANIZATION and kind in (types.WORK, types.PRODUCT):
        return True  # newspapers and websites
    return kinds_fit(label, kind)


def _may_be_plain_word(name: str, best: EntityCandidate, clues: Clues, knowledge: Knowledge) -> bool:
    """True of "the Crown" and "the Cabinet", but not of "Apple" or "the Guardian"."""
    if clues.has_article and f"The {name}" in best.record.values(*facts.NAME_KINDS):
        return best.kind == types.WORK and _PERIODICALS.isdisjoint(knowledge.catalogue.entity(best).nouns)
    return clues.has_article or clues.is_modifier or best.how not in (facts.LABEL, SURNAME)


def _nil_weight(name: str, best: EntityCandidate, clues: Clues, knowledge: Knowledge) -> float:
    """The weight of an entity that no cache knows. The commoner the name, the likelier there is one."""
    words = name.split()
    may_be_person = types.PERSON in (clues.label, clues.kind, best.kind)
    if len(words) > 1:
        if best.how != facts.LABEL and knowledge.noun(name).entity_type == types.PERSON:
            return math.inf  # "the Prime Minister" is one in any country
        namesakes = len(knowledge.catalogue.with_surname(words[-1])) if may_be_person else 0
        # Where the caches know several John Smiths, there are many more.
        records = sum(c.record.source == best.record.source for c in knowledge.catalogue.named(name))
        namesakes += _NIL_PER_NAMESAKE * (records - 1) if may_be_person else 0
        return 2 + (0.6 * namesakes if len(words) == 2 else 0)
    if name.replace(".", "").isupper() and len(name.replace(".", "")) <= _SHORT_ACRONYM:
        is_its_own = best.how in (facts.LABEL, facts.SHORT_NAME) or best.record.source == "wordnet"
        return 8 if is_its_own else _ACRONYM_NIL_WEIGHTS[len(name.replace(".", ""))]
    weight = 20.0 if best.how == SURNAME else 4.0
    if may_be_person:
        weight += math.sqrt(knowledge.bearers(name)) / 3
    if knowledge.is_ordinary(name):
        weight += 60 if _may_be_plain_word(name, best, clues, knowledge) else 5
    return weight
