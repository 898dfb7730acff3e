"""Make the tags and the tree agree with the names, which are read apart from them."""

from __future__ import annotations

from kbcoref.english import entity_types
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.parsing import deps
from kbcoref.parsing.tree import NamedEntity, Parse, Token, connect

# "French" is a name of this kind, and stays an adjective.
_MAY_BE_ADJECTIVES = (entity_types.NATIONALITY, entity_types.LANGUAGE)


def make_names_whole(parse: Parse) -> None:
    """Each becomes one phrase with a proper noun at its head, and no coordination in it."""
    for entity in parse.entities:
        name = parse.tokens[entity.first : entity.last + 1]
        if entity.type in entity_types.NUMERIC or name[0].sentence != name[-1].sentence:
            continue
        tops = [word for word in name if word.head is None or word.head.entity is not entity]
        head = tops[0]
        if len(name) > 1 and (len(tops) > 1 or _is_misread(head, name, entity)):
            sentence = parse.sentences[head.sentence]
            words = parse.tokens[sentence.first : sentence.last + 1]
            flatten(words, name, head := _natural_head(name))
            sentence.roots = [word for word in words if word.head is None]
        if entity.type not in _MAY_BE_ADJECTIVES:
            _retag(name, head)


def flatten(sentence: list[Token], phrase: list[Token], head: Token) -> None:
    """The phrase's other words hang from its head, which takes the place of the highest of them."""
    top = min(reversed(phrase), key=lambda word: sum(1 for _ in word.ancestors()))
    place = top.head, top.dep
    for word in sentence:
        if word in phrase:
            word.head, word.dep = head, _label_in_name(word, head)
        elif word.head in phrase:
            word.head = head
    head.head, head.dep = place
    connect(sentence)


def _is_misread(head: Token, name: list[Token], entity: NamedEntity) -> bool:
    if any(word.dep == deps.CONJUNCT for word in name if word is not head):
        return True
    return head.tag not in deps.NOUN_TAGS and entity.type not in _MAY_BE_ADJECTIVES


def _natural_head(name: list[Token]) -> Token:
    """The last word before any preposition, but for numbers and marks."""
    end = next((place for place, word in enumerate(name) if place and word.tag == "IN"), len(name))
    return next((word for word in reversed(name[:end]) if word.text[0].isalpha()), name[0])


def _label_in_name(word: Token, head: Token) -> str:
    if word.tag == "POS" and word.index > head.index:
        return deps.POSSESSIVE_MARK
    if word.text in (",", "-"):
        return deps.PUNCTUATION
    return (
        deps.COMPOUND if word.index < head.index else deps.NUMBER if word.tag == "CD" else deps.NOUN_MODIFIER
    )


def _retag(name: list[Token], head: Token) -> None:
    if len(name) == 1 and head.tag.startswith("PRP") and head.lower in FUNCTION_WORDS:
        return
    for word in name:
        is_plain = word.tag in deps.COMMON_TAGS or word.tag.startswith("PRP")
        if word.tag not in deps.PROPER_TAGS and (word is head or (is_plain and not word.text.islower())):
            word.tag, word.lemma = "NNPS" if word.tag == "NNS" else "NNP", word.lower
