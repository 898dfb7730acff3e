"""Which candidates are no mentions. Each filter is named, and the first that applies is recorded."""

from __future__ import annotations

from collections.abc import Callable

from kbcoref import entity_types
from kbcoref.mentions.phrase import NAME, NOUN, PRONOUN, QUANTIFIED, Phrase
from kbcoref.mentions.pleonastic import is_pleonastic
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

Filter = Callable[[Parse, Phrase], bool]

_STOP_WORDS = frozenset("there etc etc. ltd. inc. hmm mm um uh ahem yeah ok okay oh".split())
_QUANTIFIERS = frozenset(
    "nothing none nobody anything everything all enough any each both either neither".split()
)
_PARTITIVES = frozenset("lot lots plenty kind sort bit couple hundreds thousands millions dozens".split())


def _relative_pronoun(parse: Parse, phrase: Phrase) -> bool:
    return phrase.pronoun is not None and phrase.pronoun.relative


def _pleonastic(parse: Parse, phrase: Phrase) -> bool:
    return phrase.head.lower == "it" and is_pleonastic(phrase.head)


def _filler(parse: Parse, phrase: Phrase) -> bool:
    """The "you" of "you know"."""
    verb = phrase.head.head
    if phrase.head.lower != "you" or verb is None or verb.lower != "know":
        return False
    return verb.dep in (deps.PARATAXIS, deps.INTERJECTION)


def _nationality(parse: Parse, phrase: Phrase) -> bool:
    head = phrase.head
    if head.entity is None or head.entity.type != entity_types.NATIONALITY:
        return False
    return head.dep in deps.PREMODIFIERS or (head.tag == "JJ" and head.dep not in deps.ARGUMENTS)


def _inside_name(parse: Parse, phrase: Phrase) -> bool:
    entity, above = phrase.head.entity, phrase.head.head
    if entity is None or entity.type in (entity_types.TIME, entity_types.QUANTITY):
        return False
    if phrase.first <= entity.first + 1 and entity.last <= phrase.last and phrase.first <= entity.first:
        return False
    return above is not None and above.entity is entity


def _modifier(parse: Parse, phrase: Phrase) -> bool:
    head = phrase.head
    while head.dep == deps.CONJUNCT and head.head is not None and phrase.head.index - head.index < 8:
        head = head.head
    if head.dep not in deps.PREMODIFIERS:
        return False
    if phrase.kind != NAME:
        return True
    return head.entity is None and head.head is not None and head.head.tag in deps.PROPER_TAGS


def _appositive(parse: Parse, phrase: Phrase) -> bool:
    """The phrase that it stands beside covers it."""
    return phrase.head.dep == deps.APPOSITIVE


def _quantity(parse: Parse, phrase: Phrase) -> bool:
    head = phrase.head
    if head.entity is not None and head.entity.type == entity_types.QUANTITY:
        return phrase.definiteness != "definite"
    return head.lower in ("%", "percent", "$")


def _quantifier(parse: Parse, phrase: Phrase) -> bool:
    return phrase.head.lower in _QUANTIFIERS or (
        phrase.definiteness == QUANTIFIED and phrase.head.tag == "XX"
    )


def _stop_word(parse: Parse, phrase: Phrase) -> bool:
    return phrase.head.lower in _STOP_WORDS or not any(map(str.isalnum, phrase.head.text))


_PRONOUN_FILTERS: dict[str, Filter] = {
    "relative-pronoun": _relative_pronoun,
    "pleonastic": _pleonastic,
    "stop-word": _filler,
    "appositive": _appositive,
}
_NOMINAL_FILTERS: dict[str, Filter] = {
    "nationality": _nationality,
    "inside-name": _inside_name,
    "modifier": _modifier,
    "appositive": _appositive,
    "quantity": _quantity,
    "quantifier": _quantifier,
    "stop-word": _stop_word,
}
_FILTERS = {PRONOUN: _PRONOUN_FILTERS, NAME: _NOMINAL_FILTERS, NOUN: _NOMINAL_FILTERS}


def exclusion(parse: Parse, phrase: Phrase) -> str | None:
    """The name of the first filter that rejects the phrase."""
    for name, applies in _FILTERS[phrase.kind].items():
        if applies(parse, phrase):
            return name
    return None
