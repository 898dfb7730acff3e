"""Make one name of words that the parser scatters: "Ann Hill OBE", "Annex 3 Edition 4"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from kbcoref.english import entity_types
from kbcoref.english.titles import AMBIGUOUS_HONOURS, HONOURS
from kbcoref.english.words import CALENDAR_NAMES, FUNCTION_WORDS
from kbcoref.parsing import deps
from kbcoref.parsing.tree import NamedEntity, Parse, Token
from kbcoref.parsing.whole_names import flatten

_NUMBERED = re.compile(r"[A-Z]*-?\d[\d./-]*[A-Z]?")
_LONGEST = 10


def repair_names(parse: Parse) -> None:
    for sentence in parse.sentences:
        words = parse.tokens[sentence.first : sentence.last + 1]
        if sentence.is_speaker_label:
            continue
        for name, letters, kind in [*_honoured(words), *_serial(words)]:
            flatten(words, name + letters, next(w for w in reversed(name) if w.text[0].isupper()))
            _label(parse, name, letters, kind)
            sentence.roots = [word for word in words if word.head is None]


def _is_capitalised(word: Token) -> bool:
    return word.text[0].isupper() and word.lower not in FUNCTION_WORDS and word.lower not in CALENDAR_NAMES


def _is_honour(word: Token) -> bool:
    return word.text in HONOURS or word.text in AMBIGUOUS_HONOURS


def _honoured(words: list[Token]) -> Iterator[tuple[list[Token], list[Token], str]]:
    """A person's name, and the letters after it."""
    for place in (place for place, word in enumerate(words[2:], 2) if _is_honour(word)):
        stop = place + 1
        # After a comma, only a person's name will do: "Baltimore, MD".
        is_set_off = words[place - 1].text == ","
        start = end = place - is_set_off
        while start and place - start < _LONGEST and _is_name_word(words[start - 1]):
            start -= 1
        while stop < len(words) and _is_honour(words[stop]):
            stop += 1
        name = words[start:end]
        people = [word.entity for word in name if word.entity and word.entity.type == entity_types.PERSON]
        # "The Scottish Labour MP" and "Leeds West MP Ann Hill" are offices.
        is_office = words[stop - 1].dep in deps.PREMODIFIERS or words[stop - 1].child(deps.DETERMINER)
        if len(name) > 1 and not is_office and (people or (words[place].text in HONOURS and not is_set_off)):
            first = max(people[-1].first, name[0].index) if people else name[0].index
            yield name[first - name[0].index :], words[end:stop], entity_types.PERSON


def _is_name_word(word: Token) -> bool:
    return _is_capitalised(word) and word.tag in deps.NOUN_TAGS and not _is_honour(word)


def _serial(words: list[Token]) -> Iterator[tuple[list[Token], list[Token], str]]:
    """Capitalised words with two or more numbers among them."""
    numbered = {word for word in words if not word.text.isalpha() and _NUMBERED.fullmatch(word.text)}
    run: list[Token] = []
    for word in (*words, None) if len(numbered) > 1 else ():
        is_dash = word is not None and word.text == "-" and bool(run) and not run[-1].space_after
        if word and (_is_name_word(word) or (run and word in numbered) or (is_dash and run[-1] in numbered)):
            run.append(word)
            continue
        while run and run[-1] not in numbered:
            run.pop()
        counted = [one.text for one in run if one in numbered]
        # "Euro 2004 2-1" and "Paris 1914-18" have a date or a score.
        is_range = len(run) > 2 and run[-2].text == "-" and run[-3].text.isdecimal()
        if len(counted) > 1 and len(run) <= _LONGEST and not is_range and _has_own_numbers(run, numbered):
            yield run, [], entity_types.WORK
        run = []


def _has_own_numbers(run: list[Token], numbered: set[Token]) -> bool:
    """Not a row of a table, nor the "Leeds 2 York 1" of a result."""
    is_of_others = any(w.entity and w.entity.type in (entity_types.PERSON, entity_types.PLACE) for w in run)
    in_a_row = any(a in numbered and b in numbered for a, b in pairwise(run))
    return not is_of_others and not in_a_row


def _label(parse: Parse, name: list[Token], letters: list[Token], kind: str) -> None:
    entity = NamedEntity(name[0].index, name[-1].index, kind)
    for old in {word.entity for word in name + letters if word.entity}:
        for word in parse.tokens[old.first : old.last + 1]:
            word.entity = None
    parse.entities.append(entity)
    for word in name:
        word.entity = entity
        word.tag = "NNP" if word.text[0].isupper() else "CD" if word.text[0].isdecimal() else word.tag
    for word in letters:
        word.tag = "SYM" if _is_honour(word) else word.tag
