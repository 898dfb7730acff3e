"""Which candidates are no mentions. Each filter is named, and the first that applies is recorded.

A filter sees a mention and its host: the mention of the word that it depends on, if that word has one.
"""

from __future__ import annotations

from collections.abc import Callable

from kbcoref.english import entity_types
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.mentions.candidate import BARE, INDEFINITE, NAME, PRONOUN, CandidateMention
from kbcoref.mentions.idioms import is_idiomatic_it
from kbcoref.mentions.names import named_place
from kbcoref.mentions.pleonastic import is_pleonastic
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

Filter = Callable[[CandidateMention, CandidateMention | None], bool]

_STOP_WORDS = frozenset(
    "there etc etc. ltd. inc. mr. mrs. hmm mm mhm um uh ahem yeah ok okay oh thanks".split()
)
_QUANTIFIERS = frozenset("nothing none anything everything all enough any each either neither".split())
_PARTITIVES = frozenset("lot plenty couple hundred thousand million dozen".split())
_NUMERIC = (entity_types.TIME, entity_types.QUANTITY)


def _relative_pronoun(mention: CandidateMention, host: CandidateMention | None) -> bool:
    return mention.pronoun is not None and mention.pronoun.relative


def _pleonastic(mention: CandidateMention, host: CandidateMention | None) -> bool:
    return mention.head.lower == "it" and is_pleonastic(mention.head)


def _nationality(mention: CandidateMention, host: CandidateMention | None) -> bool:
    head = mention.head
    if head.entity is None or head.entity.type != entity_types.NATIONALITY:
        return False
    return head.dep in deps.PREMODIFIERS or (head.tag == "JJ" and head.dep not in deps.ARGUMENTS)


def _inside_name(mention: CandidateMention, host: CandidateMention | None) -> bool:
    entity, above = mention.head.entity, mention.head.head
    if above is not None and above.head is not None and named_place(above.head) is mention.head:
        return True
    if entity is None or above is None or above.entity is not entity or entity.type in _NUMERIC:
        return False
    # "The King of Spain" is an office, and does speak of Spain.
    return not (above.lower == "of" and above.head is not None and above.head.lower in TITLE_GENDERS)


def _modifier(mention: CandidateMention, host: CandidateMention | None) -> bool:
    """Only a whole name can be referred to from before another noun: "[Boston] harbour"."""
    head = mention.head
    if head.dep == deps.CONJUNCT and head.head is not None:
        head = head.head
    if head.dep not in deps.PREMODIFIERS:
        return False
    if mention.kind != NAME:
        return True
    return head.entity is None and head.head is not None and head.head.tag in deps.PROPER_TAGS


def _appositive(mention: CandidateMention, host: CandidateMention | None) -> bool:
    """Its host's span covers it. But the second place of "Austin, Texas" is another thing."""
    if mention.head.dep != deps.APPOSITIVE or host is None:
        return False
    if not host.contains(mention):
        return _opens_brackets_after_name(mention, host)
    entity = mention.head.entity
    return not (host.kind == NAME and entity is not None and entity.type == entity_types.PLACE)


def _opens_brackets_after_name(mention: CandidateMention, host: CandidateMention) -> bool:
    """Brackets after a name gloss it: "Ann Hill (born Ann Dean)", "Mumbai (Bombay)"."""
    if host.kind != NAME or mention.first != host.last + 2:
        return False
    marks = (*host.head.children, *mention.head.children)
    return any(mark.text == "(" and mark.index == host.last + 1 for mark in marks)


def _quantity(mention: CandidateMention, host: CandidateMention | None) -> bool:
    head = mention.head
    if head.entity is not None and head.entity.type == entity_types.QUANTITY:
        return mention.definiteness in (BARE, INDEFINITE) and not head.child(deps.PREPOSITION)
    return head.lower in ("%", "percent", "$")


def _quantifier(mention: CandidateMention, host: CandidateMention | None) -> bool:
    return mention.head.lower in _QUANTIFIERS and mention.first == mention.last


def _partitive(mention: CandidateMention, host: CandidateMention | None) -> bool:
    """In "hundreds of people", the whole phrase is the mention."""
    of = mention.head.head
    if of is None or of.lower != "of" or of.head is None or mention.kind == NAME:
        return False
    return mention.definiteness == BARE and of.head.lemma in _PARTITIVES


def _stop_word(mention: CandidateMention, host: CandidateMention | None) -> bool:
    head = mention.head
    if head.lower == "guys" and head.dep == deps.APPOSITIVE and mention.text.lower() in ("guys", "you guys"):
        return True
    is_alone = mention.first == mention.last and not mention.title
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


def exclusion(parse: Parse, mention: CandidateMention, host: CandidateMention | None) -> str | None:
    """The name of the first filter that rejects the mention."""
    if mention.head.lower == "it" and is_idiomatic_it(parse.tokens, mention.head):
        return "pleonastic"
    for name, applies in (_PRONOUN_FILTERS if mention.kind == PRONOUN else _NOMINAL_FILTERS).items():
        if applies(mention, host):
            return name
    return None
