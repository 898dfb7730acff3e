"""Disambiguation: which candidate entity a name means, if any.

A log-linear model scores each candidate against NIL, which scores 0: most people in most texts are in no
cache. scripts/fit_linker.py fits its weights.
"""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.knowledge import record as facts
from kbcoref.knowledge.catalogue import SURNAME, Catalogue, EntityCandidate
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.nouns import kinds_fit
from kbcoref.linking.clues import Clues, Company

WEIGHTS: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))

_MOST_CANDIDATES = 6
_USUAL_POPULARITY = 40
_FAMOUS = 100
_SHORT_ACRONYM = 4
_OWN_NAMES = (facts.LABEL, facts.FULL_NAME, facts.SHORT_NAME)
_PERIODICALS = frozenset({"newspaper", "magazine"})

Signs = Iterator[tuple[str, float]]


class Reading(NamedTuple):
    """One thing that a name may mean, and the values of the model's features for it."""

    candidate: EntityCandidate
    linked: LinkedEntity
    signs: dict[str, float]


def readings(
    name: str, clues: Clues, company: Company, catalogue: Catalogue, knowledge: Knowledge
) -> list[Reading]:
    candidates = catalogue.named(name)
    if " " not in name and clues.kind in (None, types.PERSON):
        people = catalogue.with_surname(name)
        # A person's surname counts as one, even where a source lists it as an alias.
        ids = {person.record.id for person in people if person.record.label != name}
        candidates = (*(candidate for candidate in candidates if candidate.record.id not in ids), *people)
    possible = [candidate for candidate in candidates if _is_possible(name, candidate, clues, knowledge)]
    possible.sort(key=lambda c: -c.popularity * (3 if c.how in _OWN_NAMES else 1))
    found: dict[str, tuple[EntityCandidate, LinkedEntity]] = {}
    for candidate in possible:
        if len(found) < _MOST_CANDIDATES or company.has_thing(frozenset([candidate.record.id]), name):
            linked = catalogue.entity(candidate)
            found.setdefault(linked.entity.id, (candidate, linked))
    options = [
        Reading(
            candidate,
            linked,
            {
                **dict(_signs_of_name(name, candidate, linked, clues, catalogue, knowledge)),
                **dict(_signs_of_type(candidate, linked, clues)),
                **dict(_signs_of_place(name, linked, clues, company)),
                "named otherwise too": _is_present(name, candidate, linked, company, knowledge),
            },
        )
        for candidate, linked in found.values()
    ]
    _weigh_against_each_other(options)
    return options


def _weigh_against_each_other(options: list[Reading]) -> None:
    # "Russia" stays itself beside "the Soviet Union", which once went by that name.
    is_taken = any(one.candidate.how == facts.LABEL and one.linked.popularity >= _FAMOUS for one in options)
    fitting = sum(one.signs["later noun fits"] for one in options)
    for candidate, _, signs in options:
        signs["named otherwise too"] *= not is_taken
        if signs["named otherwise too"]:
            signs["ordinary word"] = 0
        signs["only bearer"] = len(options) == 1 and candidate.how == facts.LABEL
        is_distinct = signs["only bearer"] and signs["coined name"]
        signs["only bearer of a distinct name"] = is_distinct
        signs["fame of an only bearer"] = is_distinct * signs["fame"]
        signs["only bearer, named otherwise"] = len(options) == 1 and signs["named otherwise too"]
        signs["later noun fits no rival"] = len(options) > 1 and fitting == 1 and signs["later noun fits"]


def likeliest(found: list[Reading]) -> tuple[Reading, float] | None:
    """With the probability that it is right."""
    odds = [math.exp(sum(WEIGHTS[sign] * value for sign, value in one.signs.items())) for one in found]
    return (found[odds.index(max(odds))], max(odds) / (1 + sum(odds))) if found else None


def _is_possible(name: str, candidate: EntityCandidate, clues: Clues, knowledge: Knowledge) -> bool:
    genders = candidate.record.values(facts.GENDER)
    if not kinds_fit(clues.kind, candidate.kind) or (
        clues.gender and genders and clues.gender not in genders
    ):
        return False
    # "The Prime Minister" is one in any country.
    return " " not in name or candidate.how == facts.LABEL or knowledge.noun(name).entity_type != types.PERSON


def _signs_of_name(
    name: str,
    candidate: EntityCandidate,
    linked: LinkedEntity,
    clues: Clues,
    catalogue: Catalogue,
    knowledge: Knowledge,
) -> Signs:
    words, letters = name.split(), name.replace(".", "")
    is_own, is_person = candidate.how in _OWN_NAMES, linked.kind == types.PERSON
    fame = math.log(linked.popularity / _USUAL_POPULARITY)
    yield "any", 1
    yield "fame", fame
    yield "surname", candidate.how == SURNAME
    yield "alias", not is_own and candidate.how != SURNAME
    is_coined = any(
        w.istitle() and not (knowledge.is_ordinary(w) or knowledge.is_given_name(w)) for w in words
    )
    yield "coined name", is_coined and not is_person
    if len(words) > 1:
        yield "several words", 1
        yield "fame of several words", fame
        yield "several words for a person", is_person
        yield "several words for a firm", linked.kind == types.ORGANIZATION and is_own
        yield "three words", len(words) > 2
        is_phrase = all(map(knowledge.is_ordinary, words)) and not is_person
        yield "ordinary phrase", is_phrase
        yield "ordinary phrase as alias", is_phrase and not is_own
        if is_person and len(words) == 2:
            yield "common surname", math.log1p(len(catalogue.with_surname(words[-1])))
    elif letters.isupper() and len(letters) <= _SHORT_ACRONYM:
        # The shorter an acronym, the more things it stands for.
        yield "acronym", _SHORT_ACRONYM + 1 - len(letters)
        yield "acronym as alias", not is_own
        yield "long acronym", len(letters) == _SHORT_ACRONYM
        yield "initials", "." in name and fame < 1.5
        yield "fame of acronym", fame
    else:
        yield "one word as alias", not is_own and candidate.how != SURNAME
        yield "one word for a person", is_person
        yield (
            "given name",
            math.log1p(knowledge.bearers(name)) / 10 * (is_person or clues.label == types.PERSON),
        )
        yield "fame of a surname", fame * (candidate.how == SURNAME)
        # "Flint bought a farm. He loves it."
        if knowledge.is_ordinary(name) and not (clues.is_bare_subject and _has_its_pronoun(linked, clues)):
            yield "ordinary word", 1
            # A tesla is a unit, and a berlin a carriage.
            yield "rare word", knowledge.nouns.is_rare(name.lower())
            yield "ordinary word as bare subject", clues.is_bare_subject
            yield "used as ordinary word", _may_be_plain_word(name, candidate, linked, clues)


def _has_its_pronoun(linked: LinkedEntity, clues: Clues) -> bool:
    return linked.gender is not None and linked.gender.noun == clues.gender_after


def _may_be_plain_word(name: str, candidate: EntityCandidate, linked: LinkedEntity, clues: Clues) -> bool:
    """True of "the Crown" and "the Cabinet", but not of "Apple" or "the Guardian"."""
    if clues.has_article and f"The {name}" in candidate.record.values(*facts.NAME_KINDS):
        return linked.kind == types.WORK and _PERIODICALS.isdisjoint(linked.nouns)
    return clues.has_article or clues.is_modifier or candidate.how not in (*_OWN_NAMES, SURNAME)


def _signs_of_type(candidate: EntityCandidate, linked: LinkedEntity, clues: Clues) -> Signs:
    kind, is_country = linked.kind, "country" in linked.nouns
    # Newspapers and websites are labelled organisations.
    is_medium = clues.label == types.ORGANIZATION and kind in (types.WORK, types.PRODUCT)
    yield "label agrees", kind is not None and clues.label == kind
    yield "label differs", not (is_medium or kinds_fit(clues.label, kind))
    # The parser takes any surname that it does not know for a firm.
    yield "surname labelled a firm", candidate.how == SURNAME and clues.label == types.ORGANIZATION
    yield "no type", kind is None
    yield "fame of a firm", math.log(linked.popularity / _USUAL_POPULARITY) * (kind == types.ORGANIZATION)
    yield "country", kind == types.PLACE and is_country
    # Any words at all are the title of some film.
    yield "unmarked work", kind == types.WORK and clues.label not in (types.WORK, types.ORGANIZATION)
    if candidate.how == facts.LABEL and candidate.record.label.startswith("The "):
        yield "wrong article", not clues.has_article  # "The Sting" is not Sting
    else:
        yield (
            "wrong article",
            kind == types.PERSON and clues.has_article and candidate.how in (facts.LABEL, SURNAME),
        )
    if clues.nouns:
        yield "stated noun differs" if linked.nouns.keys().isdisjoint(clues.nouns) else "stated noun fits", 1
    fits = (linked.nouns[noun] for noun in clues.nouns_after if noun in linked.nouns)
    is_misplaced = clues.is_only_where and kind in (types.PERSON, types.ORGANIZATION)
    yield "later noun fits", not is_misplaced and any(f.steps <= 1 and not f.claim.is_sideline for f in fits)
    yield "topic nearby", not clues.words_around.isdisjoint(linked.topics - linked.nouns.keys())
    yield "place where one is due", clues.is_where and kind == types.PLACE
    yield "agent where a place is due", is_misplaced
    yield "its pronoun follows", _has_its_pronoun(linked, clues)
    if clues.is_firm:
        # Countries and capitals act too, as their governments.
        is_government = kind == types.PLACE and (is_country or "national capital" in linked.nouns)
        yield "firm acts as one", kind == types.ORGANIZATION
        yield "namesake of a firm", kind != types.ORGANIZATION and not is_government


def _is_present(
    name: str, candidate: EntityCandidate, linked: LinkedEntity, company: Company, knowledge: Knowledge
) -> bool:
    """A name that is doubtful alone is clear beside another name of the same thing: "Big Blue" and "IBM"."""
    # "Barry" is an alias of Barack Obama, but a Barry beside him is someone else.
    is_first_name = linked.kind == types.PERSON and candidate.how != SURNAME and knowledge.is_given_name(name)
    return not is_first_name and company.has_thing(linked.ids, name)


def _signs_of_place(name: str, linked: LinkedEntity, clues: Clues, company: Company) -> Signs:
    if clues.byname:
        known = [linked.entity.label, *(place.label for place in linked.places)]
        yield "other byname", not any(clues.byname in words for words in known)
    if linked.places and linked.kind != types.PERSON:
        near = [place for place in linked.places if company.has_place(place.key, name)]
        if linked.kind == types.PLACE and "country" in linked.nouns:
            near = []
        else:
            yield "far from the named places", not any(place.is_country for place in near)
        yield "its country is named", any(place.is_country for place in near)
        yield "its region is named", any(place.is_region for place in near)
    if linked.kind != types.PLACE:
        yield "no place in an address", clues.follows_place or bool(clues.address)
        return
    is_region = not linked.nouns.keys().isdisjoint(("state", "province", "country", "county", "region"))
    if clues.address and linked.places:
        yield "other address" if _is_elsewhere(linked, clues) else "its address", 1
    if clues.follows_place:
        yield "region after a place" if is_region else "town after a place", 1


def _is_elsewhere(linked: LinkedEntity, clues: Clues) -> bool:
    return {place.key for place in linked.places}.isdisjoint(place.key for place in clues.address)
