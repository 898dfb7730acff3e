"""Mend what the reader gets wrong again and again, or parses by a convention that hides a name.

Each repair of the tree looks at one token, and says whether it changed the tree's shape.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from kbcoref.english import entity_types
from kbcoref.english.short_forms import acronyms_of
from kbcoref.parsing import deps
from kbcoref.parsing.name_repairs import repair_names
from kbcoref.parsing.tree import NamedEntity, Parse, Token, connect
from kbcoref.parsing.whole_names import make_names_whole

NOUNS_FOR_WORDS = frozenset("name word term phrase nickname surname".split())
_JOINED_NAME = re.compile(r"[A-Z][^\W\d_]+(?:_[A-Z][^\W\d_]+){1,2}")
_NUMERIC = (entity_types.TIME, entity_types.QUANTITY)


def repair(parse: Parse) -> None:
    """Change the parse in place."""
    tokens = parse.tokens
    make_names_whole(parse)
    _retag_names(parse)
    _retag_final_i(parse)
    _retag_acronyms(parse)
    repair_names(parse)
    for mend, labels in _REPAIRS:
        changed = {token.sentence for token in tokens if token.dep in labels and mend(tokens, token)}
        for number in changed:
            sentence = parse.sentences[number]
            own = tokens[sentence.first : sentence.last + 1]
            connect(own)
            sentence.roots = [token for token in own if token.head is None]


def _retag_final_i(parse: Parse) -> None:
    """Tokenised input may have the end of '"No," said I.' as one token."""
    tokens = parse.tokens
    for token in tokens[2:]:
        if token.text == "I." and tokens[token.index - 2].text in ('"', "'", "''", ","):
            verb = tokens[token.index - 1]
            following = tokens[min(token.index + 1, len(tokens) - 1)]
            if verb.text.islower() and verb.tag[0] == "V" and (token.head is not following):
                token.lower, token.lemma, token.tag, token.entity = "i", "I", "PRP", None


def _retag_acronyms(parse: Parse) -> None:
    """Capitals that spell the initials of a name in the text are that name, even if they spell "WHO"."""
    spelt = {
        letters: entity.type
        for entity in parse.entities
        if entity.last > entity.first and entity.type not in (*_NUMERIC, entity_types.PERSON)
        for letters in acronyms_of(parse.words(entity.first, entity.last))
        if len(letters) > 2
    }
    for before, token in pairwise(parse.tokens):
        if token.text in spelt and token.entity is None and before.text in ("The", "the"):
            token.tag, token.entity = "NNP", NamedEntity(token.index, token.index, spelt[token.text])
            parse.entities.append(token.entity)


def _retag_names(parse: Parse) -> None:
    """Mend the tag of a word whose spelling, here or elsewhere in the text, says whether it is a name."""
    spellings = Counter([token.text for token in parse.tokens])
    names = Counter([token.text for token in parse.tokens if token.tag == "NNP"])
    for token in parse.tokens:
        text = token.text
        if text == token.lower:
            if token.tag == "NNP" and _is_plain_noun(token):
                token.tag = "NN"
            elif token.tag == "NN" and _ends_full_name(token):
                token.tag = "NNP"
        elif token.tag not in deps.PROPER_TAGS and not token.tag.startswith("PRP"):
            is_brand = text[0].islower() and text.isalpha() and len(text) > 3  # "eBay"
            is_usually_name = token.lower not in spellings and 2 * names[text] >= spellings[text]
            # No adjective but a nationality has a capital in the middle of a sentence.
            is_inner = token.index > parse.sentences[token.sentence].first and token.entity is None
            may_be_name = token.tag in deps.COMMON_TAGS or token.dep in deps.ARGUMENTS
            may_be_name = may_be_name or (token.tag == "JJ" and is_inner and _is_lone_capital(parse, token))
            if is_brand or (is_usually_name and may_be_name) or _JOINED_NAME.fullmatch(text):
                token.tag, token.lemma = "NNP", token.lower


def _ends_full_name(token: Token) -> bool:
    """ "Ask maria lopez"."""
    entity = token.entity
    return (
        entity is not None
        and entity.type == entity_types.PERSON
        and entity.first < token.index == entity.last
    )


def _is_lone_capital(parse: Parse, token: Token) -> bool:
    return all(word.text.islower() for word in parse.tokens[token.index - 1 : token.index + 2 : 2])


def _is_plain_noun(token: Token) -> bool:
    """A lower-case word after an article, and in no longer name: "the van"."""
    if token.entity is not None and token.entity.first < token.entity.last:
        return False
    return token.child(deps.DETERMINER, deps.POSSESSOR) is not None


def _attach(token: Token, head: Token | None, dep: str) -> bool:
    token.head, token.dep = head, dep
    return True


def _split_name(tokens: list[Token], token: Token) -> bool:
    """In "the Red Cross appeal", "Red" belongs to "Cross" and not to "appeal"."""
    head = token.head
    if head is None or head.index <= token.index + 1 or not token.text[0].isupper():
        return False
    following = tokens[token.index + 1]
    if following.head is not head or following.tag not in deps.PROPER_TAGS:
        return False
    if following.entity is not token.entity or (token.entity is None and token.tag != "NNP"):
        return False
    is_inside_heads_name = head.tag in deps.PROPER_TAGS and head.entity is token.entity
    return not is_inside_heads_name and _attach(token, following, deps.COMPOUND)


def _hyphenated_name(tokens: list[Token], token: Token) -> bool:
    """The parts of "Smith-Jones" are one name, headed by the last."""
    index = token.index
    if token.text != "-" or token.space_after or not 0 < index < len(tokens) - 1:
        return False
    before, after = tokens[index - 1], tokens[index + 1]
    if before.space_after or before.sentence != after.sentence or not before.tag == after.tag == "NNP":
        return False
    if before.dep not in deps.PREMODIFIERS or before.head is not after.head or token.children:
        return False
    _attach(token, after, deps.PUNCTUATION)
    return _attach(before, after, deps.COMPOUND)


def _name_after_role(tokens: list[Token], name: Token) -> bool:
    """In "her brother Tom", the name is the head, as it is in "President Lincoln"."""
    role = name.head
    if role is None or name.tag not in deps.PROPER_TAGS or role.tag not in deps.NOUN_TAGS:
        return False
    if name.left_edge != role.index + 1 or role.lemma in NOUNS_FOR_WORDS or role.tag in deps.PLURAL_TAGS:
        return False
    if tokens[name.left_edge].tag not in deps.PROPER_TAGS or (name.entity and name.entity.type in _NUMERIC):
        return False
    for child in role.children:
        is_outer = child.dep not in deps.PREMODIFIERS or child.index > role.index
        if child is not name and child.head is role and is_outer:
            child.head = name
    _attach(name, role.head, role.dep)
    return _attach(role, name, deps.COMPOUND)


_REPAIRS = (
    (_hyphenated_name, {deps.PUNCTUATION}),
    (_split_name, deps.PREMODIFIERS),
    (_name_after_role, {deps.APPOSITIVE}),
)
