"""What one document says of one named thing: all that is kept of it for merging."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from kbcoref.document import DIFFERENT, Chain, Document, Entity
from kbcoref.english import entity_types as types
from kbcoref.english.attributes import FEMALE, MALE
from kbcoref.entities.background import knowledge
from kbcoref.entities.callings import nouns_of
from kbcoref.entities.model import LOCAL, Occurrence
from kbcoref.entities.moves import has_moved
from kbcoref.entities.names import keys_of
from kbcoref.entities.passages import Passages
from kbcoref.entities.profiles import BORN, Profile
from kbcoref.entities.ties import Ties
from kbcoref.named import is_named

_BIRTH = re.compile(r" ?\((?:born [^()]*?)?(\d{4})\b(?:\)| ?[-–—])")
_MOST_NEIGHBOURS = 24
_OF_ONE_DOCUMENT = ("parser", "text", "grammar")


class Sighting(NamedTuple):
    # The usual one first.
    names: tuple[str, ...]
    profile: Profile
    mentions: tuple[Occurrence, ...]
    known_label: str | None = None
    # Unlike the profile's, it may rest on a given name alone.
    likely_gender: str | None = None
    # What it says, each with the first mention of whom it is said to.
    quotations: tuple[tuple[Occurrence, Occurrence | None], ...] = ()

    def called(self, usual: str) -> Sighting:
        """The same, with that name first."""
        names = (usual, *(name for name in self.names if name != usual))
        aliases = _aliases(names, self.profile.is_person)
        return self._replace(names=names, profile=self.profile._replace(names=(usual,), aliases=aliases))


def sightings(result: Document) -> list[Sighting]:
    reader = _Reader(result)
    found = {n: reader.sighting(chain) for n, chain in enumerate(result.chains) if is_named(chain)}
    said = defaultdict(list)
    for quotation in result.quotations:
        speaker, addressee = (
            -1 if who is None or who.chain is None else who.chain
            for who in (quotation.speaker, quotation.addressee)
        )
        if speaker in found:
            words = storable(result.text[quotation.start : quotation.end])
            place = Occurrence(found[speaker].mentions[0].document, quotation.start, quotation.end, words)
            said[speaker].append((place, found[addressee].mentions[0] if addressee in found else None))
    return [one._replace(quotations=tuple(said[n])) if n in said else one for n, one in found.items()]


class _Reader:
    def __init__(self, result: Document) -> None:
        self._result, self._document = result, intern(storable(result.id))
        self._ties, self._passages = Ties(result), Passages(result.text)
        named = sorted(filter(is_named, result.chains), key=lambda chain: -len(chain.mentions))
        keyed = [
            (intern(keys_of(storable(chain.name), chain.type == types.PERSON).key), chain)
            for chain in named[:_MOST_NEIGHBOURS]
        ]
        self._neighbours = tuple(dict.fromkeys(key for key, _ in keyed))
        self._famous = tuple(dict.fromkeys(key for key, chain in keyed if _is_famous(chain)))

    def sighting(self, chain: Chain) -> Sighting:
        text = self._result.text
        attributes = [attribute for mention in chain.mentions for attribute in mention.attributes]
        genders = Counter(
            a.value
            for a in attributes
            if a.name == "gender" and a.value in (MALE, FEMALE) and a.source != "names"
        )
        nouns = tuple(map(storable, nouns_of(chain, text)))
        is_type_sure = any(
            a.name == "type" and a.value == chain.type and a.source != "parser"
            for mention in chain.mentions
            if mention.kind == "name"
            for a in mention.attributes
        )
        names = tuple([intern(storable(name)) for name in (chain.name, *chain.other_names)])
        known, is_person = _known(chain), chain.type == types.PERSON
        profile = Profile(
            names[:1],
            _aliases(names, is_person),
            type=_type(chain, known),
            is_type_sure=is_type_sure or (is_person and bool(genders)),
            known_id=intern(storable(known.id)) if known else None,
            gender=max(genders, key=genders.__getitem__, default=None),
            marks=tuple(dict.fromkeys(self._marks(chain))),
            nouns=nouns,
            known_nouns=tuple(map(storable, known.types)) if known else (),
            ties=tuple([(how, storable(name)) for how, name in self._ties.of(chain, nouns)]),
            has_moved=chain.type == types.PERSON and has_moved(chain, text),
            neighbours=self._neighbours,
            famous=self._famous,
            passages=self._passages.at(chain.mentions[0].start),
            last_document=self._document,
        )
        return Sighting(
            names,
            profile,
            tuple(
                [Occurrence(self._document, m.start, m.end, intern(storable(m.text))) for m in chain.mentions]
            ),
            intern(storable(known.label)) if known else None,
            chain.gender and intern(chain.gender),
        )

    def _marks(self, chain: Chain) -> Iterator[tuple[str, str]]:
        for mention in chain.mentions if chain.type == types.PERSON else ():
            if mention.kind == "name" and (birth := _BIRTH.match(self._result.text, mention.head.end)):
                yield BORN, birth[1]
                break
        for number, correction in enumerate(self._result.corrections):
            for side, excerpt in enumerate(correction.mentions if correction.kind == DIFFERENT else ()):
                if any(mention.span == excerpt.span for mention in chain.mentions):
                    yield f"correction {number} of {self._document}", str(side)


def _aliases(names: tuple[str, ...], is_person: bool) -> tuple[str, ...]:
    """A name that is unlike the usual one is as often a wrong link, which must not spread."""
    return tuple([name for name in names[1:] if is_alike(name, names[0], is_person)])


def is_alike(name: str, usual: str, is_person: bool) -> bool:
    ours, theirs = keys_of(name, is_person).words, keys_of(usual, is_person).words
    if is_person:  # a bare surname is not theirs alone
        return len(ours) > 1 and not set(ours).isdisjoint(theirs)
    short, long = sorted((name, usual), key=len)
    return (
        set(ours) <= set(theirs)
        or set(theirs) <= set(ours)
        or (short.replace(".", "").isupper() and short[0] in long)
    )


def _known(chain: Chain) -> Entity | None:
    """A local id in a saved result means nothing in another store, unless the user's lexicon gave it."""
    if chain.entity and chain.entity.id.startswith(LOCAL):
        sources = (attribute.source for mention in chain.mentions for attribute in mention.attributes)
        return chain.entity if "lexicon" in sources else None
    return chain.entity


def _type(chain: Chain, known: Entity | None) -> str | None:
    """An adjective such as "Dutch" is a nationality, but what it is linked to is a country."""
    if chain.type == types.NATIONALITY and known and knowledge().gazetteer.named(known.label):
        return types.PLACE
    return chain.type and intern(chain.type)


def _is_famous(chain: Chain) -> bool:
    """Even if it is not sure enough for an id."""
    attributes = chain.mentions[0].attributes
    return (
        chain.type == types.NATIONALITY
        or any(a.name == "type" and a.source not in (*_OF_ONE_DOCUMENT, "lexicon") for a in attributes)
        or (chain.entity is not None and chain.entity.id.startswith(("wiki", "wordnet", "well-known")))
    )


def storable(text: str) -> str:
    """No file format takes a lone surrogate."""
    return text if text.isascii() else text.encode(errors="replace").decode()
