"""Read a lexicon's entry as the resolver sees a thing: its type, its nouns, and where it is from."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from kbcoref.document import Entity
from kbcoref.english import entity_types as types
from kbcoref.english.attributes import NEUTER
from kbcoref.knowledge.descriptions import opening_of, places_in, read_description, topics_of
from kbcoref.knowledge.entities import Claim, Fit, LinkedEntity, fitting_nouns
from kbcoref.knowledge.industries import nouns_of_industry
from kbcoref.knowledge.lexicon_files.entries import SOURCE, Entry
from kbcoref.knowledge.listed_types import kind_of_type, singular
from kbcoref.knowledge.nouns import ANIMAL, Nouns, kinds_fit
from kbcoref.knowledge.places import Gazetteer

_SENTENCE_END = re.compile(r"(?<=[a-z]{2})[.!?]\s")
_COPULA = re.compile(r"^.{0,60}?\b(?:is|was|are) (?=an? |the |our )(?:our )?|^Our ")
_INNER_ARTICLE = re.compile(r"\w(?<!\band) (?:an?|the|our|all) ")


def listed_entity(entry: Entry, nouns: Nouns, gazetteer: Gazetteer | None) -> LinkedEntity:
    listed = [singular(words, nouns) for words in entry.types]
    phrases = [phrase for text in entry.descriptions if (phrase := _defining_phrase(text, entry, nouns))]
    described = [nouns.head_noun(words) for phrase in phrases for words in read_description(phrase).nouns]
    kind = _kind(entry, listed, described, nouns)
    fitting = (noun for noun in described if _can_describe(noun, kind, nouns))
    claims = tuple(Claim(noun, SOURCE) for noun in dict.fromkeys([*listed, *fitting]))
    fits = fitting_nouns(claims, kind, nouns)
    topics = [word for phrase in (*phrases, *listed) for word in topics_of(phrase.lower())]
    if kind == types.ORGANIZATION:
        fits = {noun: Fit(Claim(noun, SOURCE), 0) for noun in nouns_of_industry(" ".join(topics))} | fits
    origins = list(_origins(phrases, gazetteer)) if gazetteer else []
    located = [name for text in entry.descriptions for name in places_in(text)]
    return LinkedEntity(
        Entity(entry.id, entry.name, entry.types),
        frozenset([entry.id]),
        SOURCE,
        kind,
        Claim(entry.gender, SOURCE) if entry.gender else None,
        claims,
        fits,
        {word.lower(): Claim(word, SOURCE) for word in origins},
        gazetteer.around([*origins, *located]) if gazetteer else frozenset(),
        frozenset(topics),
        descriptions=tuple(Claim(text, SOURCE) for text in entry.descriptions),
    )


def _kind(entry: Entry, listed: list[str], described: list[str], nouns: Nouns) -> str | None:
    kinds = (kind_of_type(words, nouns) for words in (*listed, *described[::-1]))
    kind = next(filter(None, kinds), None)
    if entry.gender in ("", NEUTER) or kind == ANIMAL:
        return kind
    # A "server" who is a woman is no machine, but a ship may be "she".
    may_be_a_job = not listed or any(nouns.facts(nouns.head_noun(words)).may_be_person for words in listed)
    return types.PERSON if kind is None or may_be_a_job else kind


def _defining_phrase(text: str, entry: Entry, nouns: Nouns) -> str:
    """The start of a description, if it says what the thing is. "Manages the warehouse" does not."""
    phrase = _COPULA.sub("", _SENTENCE_END.split(text, maxsplit=1)[0])
    # "Engineer, maintains the database"
    phrase = ", ".join(
        takewhile(lambda part: not _INNER_ARTICLE.search(opening_of(part)), phrase.split(", "))
    )
    opening = opening_of(phrase)
    first, _, rest = opening.partition(" ")
    if not first or opening.startswith(f"{entry.name} "):
        return ""
    if re.fullmatch(r"\w+(?:[^s]s|ed)", first) and not nouns.senses(first.lower()):
        # "Sales manager", but not "Makes software".
        head = nouns.kind(nouns.head_noun(rest.lower())) if rest.strip() else None
        return phrase if head in (types.PERSON, types.ORGANIZATION) else ""
    return phrase


def _can_describe(noun: str, kind: str | None, nouns: Nouns) -> bool:
    own = kind_of_type(noun, nouns)
    return nouns.sense_for(noun, kind) is not None or (own is not None and kinds_fit(kind, own))


def _origins(phrases: list[str], gazetteer: Gazetteer) -> Iterator[str]:
    for phrase in phrases:
        for origin in read_description(phrase).origins:
            yield from filter(gazetteer.is_demonym, origin.split("-"))
