"""Freebase's RDF: the N-Triples of its last dump, and the Turtle of its old API."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kbcoref.cache_build.sources.rdf import Triple, Vocabulary, rdf_formats
from kbcoref.cache_build.sources.tidying import tidy
from kbcoref.english import entity_types
from kbcoref.knowledge import record as kinds
from kbcoref.knowledge.record import Record

_NS = "http://rdf.freebase.com/ns/"
_NAME = _NS + "type.object.name"
_TYPE = _NS + "type.object.type"
_GENDER = _NS + "people.person.gender"
_KEY = _NS + "type.object.key"
_TITLE = "http://rdf.freebase.com/key/wikipedia.en_title"
_TEXTS = {
    _NAME: kinds.LABEL,
    _NS + "common.topic.alias": kinds.ALIAS,
    _NS + "base.schemastaging.context_name.nickname": kinds.NICKNAME,
    _NS + "base.schemastaging.context_name.official_name": kinds.FULL_NAME,
    _NS + "location.location.adjectival_form": kinds.DEMONYM,
}
_GENDERS = {_NS + "m.05zppz": "male", _NS + "m.02zsn": "female"}
_TOPIC = re.compile(re.escape(_NS) + r"([mg]\.\w+)")
_TITLE_KEY = re.compile(r".*wikipedia[./]en_title[./](.+)")

# A draft's note of a language in which the topic is named. Their number stands in for sitelinks.
_NAMED_IN = "named-in"

# Most types are roles ("book subject", "award winner"), and a country is even an "organization
# founder". These say what a thing is, in their last word or in the words after "=".
_TYPES = {
    entity_types.PERSON: "people.person",
    entity_types.PLACE: """location.country location.citytown=city location.us_state=state
        location.us_county=county location.continent location.region location.neighborhood geography.river
        geography.lake geography.island geography.mountain geography.mountain_range""",
    entity_types.ORGANIZATION: """business.business_operation=company aviation.airline education.university
        education.school government.political_party government.government_agency music.musical_group=band
        music.record_label sports.sports_team=team sports.sports_league=league tv.tv_network=network
        book.newspaper military.military_unit organization.organization""",
    entity_types.FACILITY: """architecture.building architecture.museum aviation.airport
        transportation.bridge transportation.road""",
    entity_types.WORK: """film.film tv.tv_program=television_program book.book music.album music.single
        music.recording music.composition cvg.computer_videogame=video_game theater.play
        visual_art.artwork""",
    entity_types.EVENT: "military.military_conflict=conflict government.election time.event",
    entity_types.PRODUCT: "computer.software automotive.model=car boats.ship",
    entity_types.LANGUAGE: "language.human_language=language",
    "": "fictional_universe.fictional_character=character location.location=place",
}
_OCCUPATIONS = """film.actor tv.tv_actor=actor film.director film.producer book.author music.artist=musician
    music.composer music.producer government.politician sports.pro_athlete=athlete royalty.monarch
    visual_art.visual_artist=artist architecture.architect spaceflight.astronaut"""


def _words_by_type(listing: str) -> dict[str, str]:
    entries = (entry.partition("=") for entry in listing.split())
    return {name: (words or name.partition(".")[2]).replace("_", " ") for name, _, words in entries}


_CLASS_WORDS = {entity_type: _words_by_type(listing) for entity_type, listing in _TYPES.items()}
_OCCUPATION_WORDS = _words_by_type(_OCCUPATIONS)


def drafts(triples: Iterable[Triple]) -> list[Record]:
    found: dict[str, Record] = {}
    for triple in triples:
        if topic := _TOPIC.fullmatch(triple.subject):
            _add(found.setdefault(topic[1], Record(f"freebase:{topic[1]}")), triple)
    return list(found.values())


def _add(draft: Record, triple: Triple) -> None:
    _, predicate, value, language = triple
    if predicate == _NAME:
        draft.add(_NAMED_IN, language or "")
    if predicate in _TEXTS and language == "en":
        draft.add(_TEXTS[predicate], value)
    elif predicate == _TYPE and not value.startswith((_NS + "base.", _NS + "user.", _NS + "common.")):
        draft.add(kinds.SOURCE_TYPE, value.removeprefix(_NS))
    elif predicate == _GENDER:
        draft.add(kinds.GENDER, _GENDERS.get(value, ""))
    elif predicate == _TITLE:
        draft.same_as.append(_page(value))
    elif predicate == _KEY and (key := _TITLE_KEY.fullmatch(value)):
        draft.same_as.append(_page(key[1]))


def _page(key: str) -> str:
    title = re.sub(r"\$([0-9A-F]{4})", lambda code: chr(int(code[1], 16)), key)
    return "wikipedia:" + title.replace("_", " ")


def finish(draft: Record) -> Record | None:
    facts = sorted(fact for fact in draft.facts if fact.kind != _NAMED_IN)
    record = Record(draft.id, facts, draft.same_as, len(set(draft.values(_NAMED_IN))) or None, draft.date)
    types = set(draft.values(kinds.SOURCE_TYPE))
    for entity_type, words in _CLASS_WORDS.items():
        if fitting := [word for name, word in words.items() if name in types]:
            record.add(kinds.ENTITY_TYPE, entity_type)
            record.add(kinds.CLASS, *fitting)
            break
    if "people.person" in types:
        record.add(kinds.OCCUPATION, *(word for name, word in _OCCUPATION_WORDS.items() if name in types))
    return tidy(record)


_PREDICATES = frozenset({*_TEXTS, _TYPE, _GENDER, _KEY, _TITLE})
FORMATS = rdf_formats(Vocabulary("Freebase", "//rdf.freebase.com/", _PREDICATES, drafts))
