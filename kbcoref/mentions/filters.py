"""Which candidates are no mentions. Each filter is named, and the first that applies is recorded.

A filter sees a phrase and its host: the phrase of the word that it depends on, if that word has one.
"""

from __future__ import annotations

from collections.abc import Callable

from kbcoref import entity_types
from kbcoref.mentions.names import named_place
from kbcoref.mentions.phrase import BARE, INDEFINITE, NAME, PRONOUN, Phrase
from kbcoref.mentions.pleonastic import is_pleonastic
from kbcoref.mentions.titles import TITLE_GENDERS
from kbcoref.parsing import deps

Filter = Callable[[Phrase, Phrase | None], bool]

_STOP_WORDS = frozenset(
    "there etc etc. ltd. inc. mr. mrs. hmm mm mhm um uh ahem yeah ok okay oh thanks".split()
)
_QUANTIFIERS = frozenset("nothing none anything everything all enough any each either neither".split())
_PARTITIVES = frozenset("lot plenty couple hundred thousand million dozen".split())
_NUMERIC = (entity_types.TIME, entity_types.QUANTITY)


def _relative_pronoun(phrase: Phrase, host: Phrase | None) -> bool:
    return phrase.pronoun is not None and phrase.pronoun.relative


def _pleonastic(phrase: Phrase, host: Phrase | None) -> bool:
    return phrase.head.lower == "it" and is_pleonastic(phrase.head)


def _nationality(phrase: Phrase, host: Phrase | None) -> bool:
    head = phrase.head
    if head.entity is None or head.entity.type != entity_types.NATIONALITY:
        return False
    return head.dep in deps.PREMODIFIERS or (head.tag == "JJ" and head.dep not in deps.ARGUMENTS)


def _inside_name(phrase: Phrase, host: Phrase | None) -> bool:
    entity, above = phrase.head.entity, phrase.head.head
    if above is not None and above.head is not None and named_place(above.head) is phrase.head:
        return True
    if entity is None or above is None or above.entity is not entity or entity.type in _NUMERIC:
        return False
    if above.lower == "of" and above.head is not None and above.head.lower in TITLE_GENDERS:
        # "The King of Spain" is an office, and does speak of Spain.
        return False
    return phrase.head.dep not in (deps.POSSESSOR, deps.APPOSITIVE) and not (phrase.title or phrase.members)


def _modifier(phrase: Phrase, host: Phrase | None) -> bool:
    """Only a whole name can be referred to from before another noun: "[Boston] harbour"."""
    head = phrase.head
    if head.dep == deps.CONJUNCT and head.head is not None:
        head = head.head
    if head.dep not in deps.PREMODIFIERS:
        return False
    if phrase.kind != NAME:
        return True
    return head.entity is None and head.head is not None and head.head.tag in deps.PROPER_TAGS


def _appositive(phrase: Phrase, host: Phrase | None) -> bool:
    """Its host's span covers it. But the second place of "Austin, Texas" is another thing."""
    if phrase.head.dep != deps.APPOSITIVE or host is None:
        return False
    if not host.contains(phrase):
        return _opens_brackets_after_person(phrase, host)
    entity = phrase.head.entity
    return not (host.kind == NAME and entity is not None and entity.type == entity_types.PLACE)


def _opens_brackets_after_person(phrase: Phrase, host: Phrase) -> bool:
    """The second name of "Ann Hill (Ann Mary Dean; born 1950)"."""
    entity = host.head.entity
    if entity is None or entity.type != entity_types.PERSON or phrase.first != host.last + 2:
        return False
    marks = (*host.head.children, *phrase.head.children)
    return any(mark.text == "(" and mark.index == host.last + 1 for mark in marks)


def _quantity(phrase: Phrase, host: Phrase | None) -> bool:
    head = phrase.head
    if head.entity is not None and head.entity.type == entity_types.QUANTITY:
        return phrase.definiteness in (BARE, INDEFINITE) and not head.child(deps.PREPOSITION)
    return head.lower in ("%", "percent", "$")


def _quantifier(phrase: Phrase, host: Phrase | None) -> bool:
    return phrase.head.lower in _QUANTIFIERS and phrase.first == phrase.last


def _partitive(phrase: Phrase, host: Phrase | None) -> bool:
    """In "hundreds of people", the whole phrase is the mention."""
    of = phrase.head.head
    if of is None or of.lower != "of" or of.head is None or phrase.kind == NAME:
        return False
    return phrase.definiteness == BARE and of.head.lemma in _PARTITIVES


def _stop_word(phrase: Phrase, host: Phrase | None) -> bool:
    head = phrase.head
    if head.lower == "guys" and head.dep == deps.APPOSITIVE and phrase.text.lower() in ("guys", "you guys"):
        return True
    is_alone = phrase.first == phrase.last and not phrase.title
    return (is_alone and head.lower in _STOP_WORDS) or not any(map(str.isalnum, head.text))


_PRONOUN_FILTERS: dict[str, Filter] = {
    "relative-pronoun": _relative_pronoun,
    "pleonastic": _pleonastic,
    "appositive": _appositive,
}
_NOMINAL_FILTERS: dict[str, Filter] = {
    "nationality": _nationality,
    "inside-name": _inside_name,
    "modifier": _modifier,
    "appositive": _appositive,
    "quantity": _quantity,
    "quantifier": _quantifier,
    "partitive": _partitive,
    "stop-word": _stop_word,
}
FILTER_NAMES = tuple(_PRONOUN_FILTERS | _NOMINAL_FILTERS)


def exclusion(phrase: Phrase, host: Phrase | None) -> str | None:
    """The name of the first filter that rejects the phrase."""
    for name, applies in (_PRONOUN_FILTERS if phrase.kind == PRONOUN else _NOMINAL_FILTERS).items():
        if applies(phrase, host):
            return name
    return None
