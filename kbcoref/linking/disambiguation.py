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
from kbcoref.knowledge.store import fold
from kbcoref.linking.clues import Clues, Company
from kbcoref.linking.exclusions import is_ruled_out
from kbcoref.linking.surroundings import words_for

WEIGHTS: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_text("utf-8"))

_MOST_CANDIDATES = 6
# Any name may be that of something which no cache has.
_SUREST = 0.99
_USUAL_POPULARITY = 40
_FAMOUS = 100
_OUTSHONE = math.log(1.5)
_SHORT_ACRONYM = 4
# Cosines between a context and the right thing's description.
_USUAL_LIKENESS, _USUAL_ECHO = 0.25, 0.5
_FULL_CONTEXT = 30
_PER_COSINE = 5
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
    if clues.is_firm:
        candidates = (*candidates, *catalogue.firms_called(name))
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
                **dict(_signs_of_name(name, candidate, linked, clues, knowledge)),
                **dict(_signs_of_type(candidate, linked, clues)),
                **dict(_signs_of_place(name, linked, clues, company)),
                **dict(_signs_of_meaning(linked, clues)),
                "named otherwise too": _is_present(name, candidate, linked, company, knowledge),
            },
        )
        for candidate, linked in found.values()
    ]
    _weigh_against_each_other(name, options)
    return [one for one in options if not is_ruled_out(name, one.linked, clues, company, knowledge)]


def _weigh_against_each_other(name: str, options: list[Reading]) -> None:
    # "Russia" stays itself beside "the Soviet Union", which once went by that name.
    is_taken = any(one.candidate.how == facts.LABEL and one.linked.popularity >= _FAMOUS for one in options)
    fitting = sum(one.signs["later noun fits"] for one in options)
    is_a_label = any(one.candidate.how == facts.LABEL and one.signs["fame"] > 0 for one in options)
    is_a_long_label = " " in name and any(one.candidate.how == facts.LABEL for one in options)
    fames = sorted((one.signs["fame"] for one in options), reverse=True)
    nearest = max((one.signs["context alike"] for one in options), default=0)
    for candidate, _, signs in options:
        signs["alias of a name that is taken"] = is_a_label and candidate.how not in (*_OWN_NAMES, SURNAME)
        is_second_best = is_a_long_label and candidate.how not in _OWN_NAMES
        signs["alias of a long name that is taken"] = is_second_best
        signs["lead in fame"] = min(2, max(0, signs["fame"] - fames[1])) if len(options) > 1 else 0
        signs["context nearer a rival"] = nearest - signs["context alike"]
        # A surname that comes before the full name of a lesser bearer is not short for it.
        is_outshone = candidate.how == SURNAME and fames[0] - signs["fame"] > _OUTSHONE
        signs["named otherwise too"] *= not (is_taken or is_outshone or is_second_best)
        if signs["named otherwise too"]:
            signs["ordinary word"] = 0
        signs["only bearer"] = len(options) == 1 and candidate.how == facts.LABEL
        is_distinct = signs["only bearer"] and signs["coined name"]
        signs["only bearer of a distinct name"] = is_distinct
        signs["only bearer of a long name"] = signs["only bearer"] and " " in name
        signs["fame of an only bearer"] = is_distinct * signs["fame"]
        signs["only bearer, named otherwise"] = len(options) == 1 and signs["named otherwise too"]
        signs["later noun fits no rival"] = len(options) > 1 and fitting == 1 and signs["later noun fits"]


def likeliest(found: list[Reading]) -> tuple[Reading, float] | None:
    """With the probability that it is right."""
    odds = [math.exp(sum(WEIGHTS[sign] * value for sign, value in one.signs.items())) for one in found]
    return (found[odds.index(max(odds))], min(_SUREST, max(odds) / (1 + sum(odds)))) if found else None


def _is_possible(name: str, candidate: EntityCandidate, clues: Clues, knowledge: Knowledge) -> bool:
    genders = candidate.record.values(facts.GENDER)
    if not kinds_fit(clues.kind, candidate.kind) or (
        clues.gender and genders and clues.gender not in genders
    ):
        return False
    if _is_anyones_given_name(name, candidate, knowledge):
        return False
    # "The Prime Minister" is one in any country.
    return " " not in name or candidate.how == facts.LABEL or knowledge.noun(name).entity_type != types.PERSON


def _is_anyones_given_name(name: str, candidate: EntityCandidate, knowledge: Knowledge) -> bool:
    """A source may list "Barry" as an alias of a famous man, but any Barry is likelier."""
    if candidate.kind != types.PERSON or candidate.how not in (facts.ALIAS, facts.NICKNAME):
        return False
    return knowledge.is_common_given_name(name) and _shares_nothing(name, candidate.record.label)


def _signs_of_name(
    name: str,
    candidate: EntityCandidate,
    linked: LinkedEntity,
    clues: Clues,
    knowledge: Knowledge,
) -> Signs:
    words, letters = name.split(), name.replace(".", "")
    is_own, is_person = candidate.how in _OWN_NAMES, linked.kind == types.PERSON
    fame = math.log(linked.popularity / _USUAL_POPULARITY)
    yield "any", 1
    yield "fame", fame
    yield "surname", candidate.how == SURNAME
    yield "alias", not is_own and candidate.how != SURNAME
    yield "alias with no word of its label", not is_own and _shares_nothing(name, linked.entity.label)
    yield "fame of such an alias", fame * (not is_own and _shares_nothing(name, linked.entity.label))
    yield "only in WordNet", linked.entity.id.startswith("wordnet:")
    yield "fame unknown", not candidate.record.popularity
    yield (
        "inner capital",
        any(not word.isupper() and not word[1:].islower() for word in words if word.isalpha()),
    )
    yield "scrap of a name", clues.is_scrap
    yield "also in lower case", name.lower() in clues.words_around
    yield "counted", clues.is_counted
    is_coined = any(
        w.istitle() and not (knowledge.is_ordinary(w) or knowledge.is_given_name(w)) for w in words
    )
    yield "coined name", is_coined and not is_person
    if len(words) > 1:
        yield "several words", 1
        yield "fame of several words", fame
        yield "several words for a person", is_person
        yield "several words for a firm", linked.kind == types.ORGANIZATION and is_own
        yield "its own noun", is_own and not is_person and words[-1].lower() in linked.nouns
        yield "three words", len(words) > 2
        is_phrase = all(map(knowledge.is_ordinary, words)) and not is_person
        yield "ordinary phrase", is_phrase
        yield "fame of an ordinary phrase", is_phrase * fame
        yield "ordinary phrase as alias", is_phrase and not is_own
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
        is_shown = clues.is_bare_subject and _has_its_pronoun(linked, clues)
        if knowledge.is_ordinary(name) and not (
            is_shown or (clues.is_firm and linked.kind == types.ORGANIZATION)
        ):
            yield "ordinary word", 1
            is_brand = is_own and linked.kind in (types.ORGANIZATION, types.PRODUCT)
            yield "ordinary word as a brand", is_brand and clues.is_marked_as_name
            # A tesla is a unit, and a berlin a carriage.
            yield "rare word", knowledge.nouns.is_rare(name.lower())
            yield "ordinary word as bare subject", clues.is_bare_subject
            yield "used as ordinary word", _may_be_plain_word(name, candidate, linked, clues)


def _shares_nothing(name: str, label: str) -> bool:
    return not name.isupper() and set(fold(name).split()).isdisjoint(fold(label).split())


def _signs_of_meaning(linked: LinkedEntity, clues: Clues) -> Signs:
    """A thing that fits its context worse than most do loses to "none of them"."""
    words = words_for(linked)
    # A few words cannot be expected to recall much.
    fullness = min(1, len(clues.surroundings.words) / _FULL_CONTEXT)
    alike = _PER_COSINE * (clues.surroundings.likeness(words) - _USUAL_LIKENESS * fullness) if words else 0
    echoes = clues.surroundings.echoes(words)[:2]
    yield "context alike", alike
    yield "context alike, for a person", alike * (linked.kind == types.PERSON)
    yield "context alike, for a place", alike * (linked.kind == types.PLACE)
    yield "description echoed", 2 * (sum(echoes) / len(echoes) - _USUAL_ECHO * fullness**0.5) if echoes else 0
    if linked.kind == types.PERSON:
        yield "capital article for a person", clues.has_capital_article
    if linked.kind in (types.PERSON, types.ORGANIZATION):
        yield "other home", clues.introduction.gives_another_home(linked)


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
    yield "label agrees on a place", clues.label == kind == types.PLACE
    yield "label agrees on a firm", clues.label == kind == types.ORGANIZATION
    yield "country by its own name", kind == types.PLACE and is_country and candidate.how == facts.LABEL
    yield "quoted work", clues.is_quoted and kind == types.WORK
    yield "quoted, but no work", clues.is_quoted and kind != types.WORK
    yield "river with no article", "river" in linked.nouns and not (clues.has_article or clues.is_modifier)
    yield "label agrees on a language", clues.label == kind == types.LANGUAGE
    yield "product", kind == types.PRODUCT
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
        elif company.has_any_place(name):
            is_far = not any(place.is_country for place in near)
            yield "far from the named places", is_far
            # Few things share a long name, and the famous are spoken of anywhere.
            yield "far, but distinct", is_far and (" " in name or linked.popularity >= _FAMOUS)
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
