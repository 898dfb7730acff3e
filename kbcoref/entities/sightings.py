"""What one document says of one named thing: all that is kept of it for merging."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from kbcoref.document import Chain, Document, is_named
from kbcoref.english import entity_types as types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.entities.model import Occurrence
from kbcoref.entities.names import keys_of

_BIRTH = re.compile(r" ?\((?:born [^()]*?)?(\d{4})\b(?:\)| ?[-–—])")
_MOST_NEIGHBOURS = 24
# What anyone may be called, whatever their work.
_NO_OCCUPATIONS = frozenset(
    """man woman person boy girl child father mother son daughter brother sister husband wife friend
    member resident native citizen leader star winner""".split()
)


class Sighting(NamedTuple):
    # The fullest first.
    names: tuple[str, ...]
    type: str | None
    # Whether more than the parser's label says so.
    is_type_sure: bool
    known_id: str | None
    known_label: str | None
    gender: str | None
    born: str | None
    # What the text says that it is.
    nouns: tuple[str, ...]
    # The keys of its document's most mentioned names, its own too.
    neighbours: frozenset[str]
    mentions: tuple[Occurrence, ...]
    # Unlike `gender`, it may rest on a given name alone.
    likely_gender: str | None = None
    # What it says, each with the first mention of whom it is said to.
    quotations: tuple[tuple[Occurrence, Occurrence | None], ...] = ()

    @property
    def is_person(self) -> bool:
        return self.type == types.PERSON


def sightings(result: Document) -> list[Sighting]:
    named = list(filter(is_named, result.chains))
    largest = sorted(named, key=lambda chain: -len(chain.mentions))[:_MOST_NEIGHBOURS]
    neighbours = frozenset(intern(keys_of(chain.name, chain.type == types.PERSON).key) for chain in largest)
    found = {
        n: _sighting(result, chain, neighbours) for n, chain in enumerate(result.chains) if is_named(chain)
    }
    said = defaultdict(list)
    for quotation in result.quotations:
        speaker, addressee = (
            -1 if who is None or who.chain is None else who.chain
            for who in (quotation.speaker, quotation.addressee)
        )
        if speaker in found:
            words = _storable(result.text[quotation.start : quotation.end])
            place = Occurrence(found[speaker].mentions[0].document, quotation.start, quotation.end, words)
            said[speaker].append((place, found[addressee].mentions[0] if addressee in found else None))
    return [one._replace(quotations=tuple(said[n])) if n in said else one for n, one in found.items()]


def _sighting(result: Document, chain: Chain, neighbours: frozenset[str]) -> Sighting:
    attributes = [attribute for mention in chain.mentions for attribute in mention.attributes]
    genders = Counter(
        a.value
        for a in attributes
        if a.name == "gender" and a.value in (MALE, FEMALE) and a.source != "names"
    )
    nouns = {a.value for a in attributes if a.name == "category" and a.source == "text"}
    is_type_sure = any(
        a.name == "type" and a.value == chain.type and a.source != "parser" for a in attributes
    )
    document = intern(_storable(result.id))
    return Sighting(
        tuple([intern(_storable(name)) for name in (chain.name, *chain.other_names)]),
        chain.type and intern(chain.type),
        is_type_sure or (chain.type == types.PERSON and bool(genders)),
        intern(chain.entity.id) if chain.entity else None,
        intern(chain.entity.label) if chain.entity else None,
        max(genders, key=genders.__getitem__, default=None),
        next(_births(result.text, chain), None),
        tuple(sorted(nouns - _NO_OCCUPATIONS - TITLE_GENDERS.keys())),
        neighbours,
        tuple([Occurrence(document, m.start, m.end, intern(_storable(m.text))) for m in chain.mentions]),
        chain.gender and intern(chain.gender),
    )


def _births(text: str, chain: Chain) -> Iterator[str]:
    if chain.type == types.PERSON:
        found = (_BIRTH.match(text, mention.head.end) for mention in chain.mentions if mention.kind == "name")
        yield from (birth[1] for birth in found if birth)


def _storable(text: str) -> str:
    """No file format takes a lone surrogate."""
    return text if text.isascii() else text.encode(errors="replace").decode()
