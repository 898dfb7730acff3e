"""What the sources say of a result's entity, each fact under the source that states it."""

from __future__ import annotations

from kbcoref.document import Entity, Evidence
from kbcoref.knowledge.claims import source_of
from kbcoref.knowledge.entities import with_article
from kbcoref.knowledge.lexicon_files.entries import SOURCE
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.record import Record


def identity_of(entity: Entity, words: str, knowledge: Knowledge) -> list[Evidence]:
    """That the words name it, where they lack its label, and what it is."""
    name = " ".join(words.removesuffix("'s").removesuffix("’s").split())
    if knowledge.lexicon and knowledge.lexicon.has(entity):
        naming = typing = SOURCE
    else:
        naming, typing = _sources(entity, name, knowledge)
    facts = [] if entity.label in name else [Evidence(naming, f"{name} is a name of {entity.label}")]
    facts += [Evidence(typing, f"{entity.label} is {with_article(noun)}") for noun in entity.types[:1]]
    return facts or [Evidence(naming, f"{entity.label} is listed")]


def _sources(entity: Entity, name: str, knowledge: Knowledge) -> tuple[str, str]:
    """A thing with Wikidata's id may owe its short name and its nouns to another source."""
    of_id = source_of(Record(entity.id))
    for catalogue in (knowledge.catalogue, knowledge.starter_catalogue):
        for candidate in (*catalogue.named(name), *catalogue.named(entity.label)):
            if (linked := catalogue.entity(candidate)).entity.id == entity.id:
                typing = (claim.source for claim in linked.claims if claim.noun in entity.types[:1])
                return source_of(candidate.record), next(typing, of_id)
    return of_id, of_id
