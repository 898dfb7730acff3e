"""What is kept of a Wikidata item, whether it comes as JSON, as RDF or over SPARQL."""

from __future__ import annotations

import re

from kbcoref.cache_build.sources import wikidata_classes as classes
from kbcoref.cache_build.sources.tidying import tidy
from kbcoref.english.entity_types import PERSON
from kbcoref.knowledge import record as kinds
from kbcoref.knowledge.record import Fact, Record

LANGUAGES = ("en", "mul")
ITEM_ID = re.compile(r"Q[1-9]\d*")

# The default label for all languages. Many people have no other.
DEFAULT_LABEL = "default-label"
# The item that a duplicate was merged with. That one lists the old id among its own.
MERGED_INTO = "merged-into"

FREEBASE_ID = "P646"
POSITION_HELD = "P39"
ITEM_PROPERTIES = {
    "P31": kinds.CLASS,
    "P279": kinds.SUPERCLASS,
    "P106": kinds.OCCUPATION,
    POSITION_HELD: kinds.POSITION,
    "P27": kinds.CITIZENSHIP,
    "P17": kinds.LOCATION,
    "P159": kinds.LOCATION,
    "P452": kinds.INDUSTRY,
    "P21": kinds.GENDER,
}
NAME_PROPERTIES = {
    "P1813": kinds.SHORT_NAME,
    "P1449": kinds.NICKNAME,
    "P1448": kinds.FULL_NAME,
    "P1477": kinds.FULL_NAME,
    "P742": kinds.ALIAS,
}
TEXT_PROPERTIES = NAME_PROPERTIES | {"P1549": kinds.DEMONYM}
PROPERTIES = (*ITEM_PROPERTIES, *TEXT_PROPERTIES, FREEBASE_ID)


def add_label(draft: Record, label: str, language: str | None) -> None:
    if language in LANGUAGES:
        draft.add(kinds.LABEL if language == "en" else DEFAULT_LABEL, label)


def add_claim(draft: Record, property_id: str, value: str, language: str | None = None) -> None:
    """`value` is an item's bare id or a text. Unknown values and other languages are ignored."""
    if property_id in ITEM_PROPERTIES:
        if ITEM_ID.fullmatch(value):
            draft.add(ITEM_PROPERTIES[property_id], f"wikidata:{value}")
    elif "/.well-known/genid/" in value:
        return
    elif property_id == FREEBASE_ID:
        draft.same_as.append("freebase:" + value.strip("/").replace("/", "."))
    elif language is None or language in LANGUAGES:
        draft.add(TEXT_PROPERTIES[property_id], value)


def finish(draft: Record) -> Record | None:
    """None for what is no entity. Facts are sorted, as RDF has no order and every route must agree."""
    its_classes = {value.removeprefix("wikidata:") for value in draft.values(kinds.CLASS)}
    if its_classes & classes.NOT_ENTITIES and not draft.values(kinds.SUPERCLASS):
        return None
    default_label_kind = kinds.ALIAS if draft.values(kinds.LABEL) else kinds.LABEL
    facts = {
        Fact(default_label_kind, fact.value) if fact.kind == DEFAULT_LABEL else fact
        for fact in draft.facts
        if fact.kind not in (kinds.GENDER, MERGED_INTO)
    }
    entity_type = _entity_type(draft, its_classes)
    if entity_type:
        facts.add(Fact(kinds.ENTITY_TYPE, entity_type))
    # A few countries, firms and bands have been given a gender.
    if entity_type == PERSON or not (entity_type or draft.values(kinds.SUPERCLASS)):
        stated = (
            classes.GENDERS.get(value.removeprefix("wikidata:")) for value in draft.values(kinds.GENDER)
        )
        facts.update(Fact(kinds.GENDER, gender) for gender in stated if gender)
    return tidy(Record(draft.id, sorted(facts), draft.same_as, draft.popularity, draft.date))


def references(record: Record, *fact_kinds: str) -> list[str]:
    return [value for value in record.values(*fact_kinds) if value.startswith("wikidata:")]


def is_never_a_class(draft: Record) -> bool:
    """True of most of Wikidata, which a filtered build then need not set aside in case it is referred to."""
    return not draft.values(kinds.SUPERCLASS) and any(
        value.removeprefix("wikidata:") in classes.MULTITUDES for value in draft.values(kinds.CLASS)
    )


def _entity_type(draft: Record, its_classes: set[str]) -> str | None:
    for entity_type, members in classes.ENTITY_TYPES.items():
        if its_classes & members:
            return entity_type
    if not its_classes and draft.values(kinds.GENDER) and not draft.values(kinds.SUPERCLASS):
        return PERSON
    return None
