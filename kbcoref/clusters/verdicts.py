"""The sieves' verdicts on a document: all that the ranker is told of the rules.

A verdict gives its ground, never the rule's name or measured precision, so rules can be renamed and
measured again under the same weights. Trained weights depend on everything in `_STRENGTHS`.
"""

from __future__ import annotations

from typing import NamedTuple

from kbcoref.clusters.clustering import Ban, Match

# Raise this when a ground changes its meaning or its strength.
VERSION = 1

# For each family of grounds, how strong each one is, from 0 to `STRONGEST`.
STRONGEST = 5
_STRENGTHS = {
    "speaker": {
        "acting-speaker": 4,
        "addressee": 3,
        "alternating-speaker": 2,
        "audience": 3,
        "continuing-speaker": 4,
        "distant-we": 3,
        "labelled-speaker": 4,
        "last-speaker": 1,
        "named-speaker": 4,
        "narrator": 5,
        "nearby-we": 5,
        "quoted-addressee": 3,
        "quoted-speaker": 4,
        "reader": 5,
        "reflexive": 5,
        "salutation": 3,
        "same-addressee": 2,
        "same-hearer": 4,
        "same-speaker": 4,
        "same-speech": 5,
        "shared-we": 1,
        "speaker-label": 4,
        "speaker-name": 5,
        "told-hearer": 4,
        "vocative": 2,
    },
    "same-text": {
        "capitalised-word": 2,
        "distant-noun": 2,
        "name": 4,
        "name-as-modifier": 2,
        "noun": 3,
        "person": 4,
        "year": 0,
    },
    "same-name": {
        "name": 2,
        "noun": 2,
        "person": 2,
    },
    "construct": {
        "acronym": 2,
        "appositive": 3,
        "demonym": 2,
        "predicate": 2,
        "relative-pronoun": 2,
        "role": 2,
    },
    "same-head": {
        "distant-noun": 2,
        "name": 2,
        "noun": 3,
        "noun-for-name": 2,
    },
    "chain-head": {
        "words-of-chain": 3,
    },
    "loose-head": {
        "added-clause": 2,
        "demonstrative": 1,
    },
    "name-end": {
        "full-name": 1,
        "fuller-name": 2,
        "name": 2,
        "surname": 3,
    },
    "alias": {
        "lexicon": 5,
        "same-entity": 3,
        "stated": 3,
    },
    "name-start": {
        "first-words": 2,
        "given-name": 2,
        "given-name-first": 1,
    },
    "description": {
        "described-list": 2,
        "described-name": 2,
        "distant-name": 2,
        "hypernym": 3,
        "main-subject": 2,
        "possessed-name": 3,
        "synonym": 2,
        "typed-name": 2,
    },
    "pronoun": {
        "bound-possessive": 3,
        "cataphora": 2,
        "collective-they": 3,
        "he-she-clear": 5,
        "he-she-close": 2,
        "he-she-likely": 3,
        "it-clear": 4,
        "it-close": 1,
        "it-likely": 2,
        "reflexive": 3,
        "same-possessor": 3,
        "singular-they": 2,
        "they-clear": 5,
        "they-close": 1,
        "they-likely": 3,
    },
}


class Ground(NamedTuple):
    """A kind of reason for a link. Its name is "FAMILY/KIND"."""

    name: str
    family: str
    strength: int


FAMILIES = tuple(_STRENGTHS)
GROUNDS = {
    f"{family}/{kind}": Ground(f"{family}/{kind}", family, strength)
    for family, kinds in _STRENGTHS.items()
    for kind, strength in kinds.items()
}


class Verdict(NamedTuple):
    """A link that a sieve made. The match's rule and confidence are only for showing to the user."""

    match: Match
    ground: Ground


class Verdicts(NamedTuple):
    # Every link, in the order in which it was made.
    links: list[Verdict]
    # What stands whatever the ranker thinks, in the order in which it is applied.
    sure_speakers: list[Match]
    bans: list[Ban]
    sure_links: list[Match]
