"""The proper name at the head of a mention, and the parts of a person's name."""

from __future__ import annotations

from kbcoref.english import entity_types
from kbcoref.english.names import PARTICLES, bare
from kbcoref.english.titles import COURTESY_TITLES, TITLE_GENDERS
from kbcoref.parsing import deps
from kbcoref.parsing.tree import NamedEntity, Parse, Token

# "The city of Oslo" is a name for Oslo.
_KINDS_OF_PLACE = frozenset("city town village island state province county kingdom republic borough".split())
_LINKS = PARTICLES | {"-", "&"}
_NEVER_IN_NAME = frozenset({"DT", "POS", "PRP$", ",", "``", "''", "-LRB-", "-RRB-"})


def named_place(head: Token) -> Token | None:
    """ "Oslo", if this is the "city" of "the city of Oslo"."""
    if head.text not in _KINDS_OF_PLACE or (of := head.child(deps.PREPOSITION)) is None:
        return None
    place = of.child(deps.PREPOSITION_OBJECT)
    if of.lower != "of" or place is None or place.tag != "NNP" or place.child(deps.CONJUNCT):
        return None
    article = head.child(deps.DETERMINER)
    return place if article and article.lower == "the" and not head.child(deps.ADJECTIVE) else None


def whole_name(head: Token) -> NamedEntity | None:
    """The name that this word is the head of."""
    name = head.entity
    is_inside = head.head is not None and head.head.entity is name
    return None if name is None or is_inside or name.type in entity_types.NUMERIC else name


def name_at(parse: Parse, head: Token, first: int, last: int) -> tuple[str, str]:
    """The title and the name around a head, within tokens `first` to `last`."""
    tokens, entity = parse.tokens, head.entity
    start = end = head.index
    if entity is not None and entity.type not in (entity_types.TIME, entity_types.QUANTITY):
        start, end = max(first, entity.first), min(last, entity.last)
    while start < head.index and tokens[start].tag in _NEVER_IN_NAME:
        start += 1
    # The "'s" of "Macy's" is a part of the name.
    while end > head.index and (tokens[end].tag in _NEVER_IN_NAME - {"POS"} or tokens[end].lower == "of"):
        end -= 1
    is_person = entity is not None and entity.type == entity_types.PERSON
    while is_person and start < head.index and _is_epithet(tokens[start], head):
        start += 1
    while start > first and _continues(tokens, start - 1, head, is_person):
        start -= 1
    while end < last and (tokens[end + 1].tag in ("NNP", "CD") and tokens[end + 1].head is head):
        end += 1
    if not is_person and end + 1 < last and tokens[end + 1].lower == "of":
        end = _end_of_complement(tokens[end + 1], last) or end
    title = ""
    for index in range(head.index - 1, max(first, start - 1) - 1, -1):
        word = bare(tokens[index].lower)
        if word in COURTESY_TITLES or (word in TITLE_GENDERS and (is_person or entity is None)):
            title, start = word, index + 1
            break
    return title, parse.words(start, end).replace("_", " ").strip() or head.text


def _is_epithet(token: Token, head: Token) -> bool:
    """The parser takes the "dear" of "dear Ann" for part of her name."""
    if token.lower in ("dear", "poor", "dearest"):
        return True
    return (
        token.text.islower()
        and not head.text.islower()
        and token.lower not in PARTICLES
        and bare(token.lower) not in TITLE_GENDERS
    )


def _end_of_complement(of: Token, last: int) -> int | None:
    """Where "of Oslo" ends in "University of Oslo"."""
    word = of.child(deps.PREPOSITION_OBJECT)
    return word.index if word is not None and word.tag in deps.PROPER_TAGS and word.index <= last else None


def _continues(tokens: list[Token], index: int, head: Token, is_person: bool) -> bool:
    token = tokens[index]
    if token.entity is not None and head.entity is not None:
        return False
    if token.lower in _LINKS:
        return index > 0 and tokens[index - 1].tag in deps.PROPER_TAGS and not is_person
    return token.tag in deps.PROPER_TAGS and token.text[0].isupper() and not is_person
