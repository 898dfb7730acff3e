"""The proper name at the head of a phrase, and the parts of a person's name."""

from __future__ import annotations

from typing import NamedTuple

from kbcoref import entity_types
from kbcoref.mentions.titles import COURTESY_TITLES, TITLE_GENDERS
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

PARTICLES = frozenset("de du da di del della van von der den la le bin ibn al el y".split())
GENERATIONS = frozenset("jr sr ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi".split())
# "The city of Oslo" is a name for Oslo.
_KINDS_OF_PLACE = frozenset("city town village island state province county kingdom republic borough".split())
_LINKS = PARTICLES | {"-", "&"}
_NEVER_IN_NAME = frozenset({"DT", "POS", "PRP$", ",", "``", "''", "-LRB-", "-RRB-"})


class PersonName(NamedTuple):
    """In lower case and without full stops. A name of one word is in `last`, whichever kind it is."""

    title: str
    given: tuple[str, ...]
    last: str
    generation: str = ""
    # The text keeps this form for one member of a family: "Mr. Hill" beside "Mr. John Hill".
    reserved: bool = False


def bare(word: str) -> str:
    return word.lower().rstrip(".")


def named_place(head: Token) -> Token | None:
    """ "Oslo", if this is the "city" of "the city of Oslo"."""
    if head.text not in _KINDS_OF_PLACE or (of := head.child(deps.PREPOSITION)) is None:
        return None
    place = of.child(deps.PREPOSITION_OBJECT)
    if of.lower != "of" or place is None or place.tag != "NNP" or place.child(deps.CONJUNCT):
        return None
    article = head.child(deps.DETERMINER)
    return place if article and article.lower == "the" and not head.child(deps.ADJECTIVE) else None


def name_at(parse: Parse, head: Token, first: int, last: int) -> tuple[str, str]:
    """The title and the name around a head, within tokens `first` to `last`."""
    tokens, entity = parse.tokens, head.entity
    start = end = head.index
    if entity is not None and entity.type not in (entity_types.TIME, entity_types.QUANTITY):
        start, end = max(first, entity.first), min(last, entity.last)
    while start < head.index and tokens[start].tag in _NEVER_IN_NAME:
        start += 1
    while end > head.index and (tokens[end].tag in _NEVER_IN_NAME or tokens[end].lower == "of"):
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
    return title, parse.words(start, end)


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


def split_name(title: str, name: str) -> PersonName:
    words = [
        bare(word) for word in name.partition(" of ")[0].replace(",", " ").split() if word[0].isalpha()
    ] or [name.lower()]
    generation = words.pop() if len(words) > 1 and words[-1] in GENERATIONS else ""
    return PersonName(title, tuple([w for w in words[:-1] if w not in PARTICLES]), words[-1], generation)
