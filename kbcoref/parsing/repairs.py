"""Mend the kinds of mistake that the parser makes again and again.

Each repair looks at one token, and says whether it changed the shape of the tree.
"""

from __future__ import annotations

import re
from collections import Counter

from kbcoref.english import entity_types
from kbcoref.english.titles import WIFE_TITLES
from kbcoref.parsing import deps
from kbcoref.parsing.name_repairs import repair_names
from kbcoref.parsing.tree import Parse, Sentence, Token, connect
from kbcoref.parsing.whole_names import make_names_whole

NOUNS_FOR_WORDS = frozenset("name word term phrase nickname surname".split())
_SHORT_SENTENCE = 8
_JOINED_NAME = re.compile(r"[A-Z][^\W\d_]+(?:_[A-Z][^\W\d_]+){1,2}")
_NUMERIC = (entity_types.TIME, entity_types.QUANTITY)


def repair(parse: Parse) -> None:
    """Change the parse in place."""
    tokens = parse.tokens
    make_names_whole(parse)
    _retag_names(parse)
    _retag_final_i(parse)
    repair_names(parse)
    for sentence in parse.sentences:
        _restore_verb(tokens[sentence.first : sentence.last + 1], sentence)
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


def _restore_verb(words: list[Token], sentence: Sentence) -> None:
    """ "Ghana exports cocoa." is a sentence, and not a kind of cocoa."""
    if len(words) > _SHORT_SENTENCE or words[-1].text != "." or len(sentence.roots) != 1:
        return
    root = sentence.roots[0]
    length = next(i for i, word in enumerate(words) if word.tag != "NNP" or word is words[-1])
    is_definite = words[0].lower == "the" and words[1].tag == "NN"
    length = 2 if is_definite else length
    if root.tag not in deps.NOUN_TAGS or not 0 < length < len(words) - 2:
        return
    name, verb, rest = words[length - 1], words[length], words[length + 1 :]
    if name.dep not in deps.PREMODIFIERS or verb.tag not in ("NNS", "VBD", "VBN"):
        return
    if name.entity is None and not (is_definite and root is not verb):
        return
    if not verb.text.islower() or root.index < verb.index or any(w.tag[0] == "V" for w in rest):
        return
    for word in rest:
        if word.head is not None and word.head.index < verb.index:
            word.head = verb
    for word in words[: length - 1]:
        _attach(word, name, deps.DETERMINER if is_definite else deps.COMPOUND)
    if root is not verb:
        _attach(root, verb, deps.OBJECT)
    _attach(words[-1], verb, deps.PUNCTUATION)
    _attach(name, verb, deps.SUBJECT)
    _attach(verb, None, deps.ROOT)
    verb.tag = "VBZ" if verb.tag == "NNS" else "VBD"
    connect(words)
    sentence.roots = [verb]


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


def _name_with_ampersand(tokens: list[Token], last: Token) -> bool:
    """ "Hale & Finch" is one firm, and not two people."""
    first = last.head
    if first is None or first.entity is None or first.entity is not last.entity:
        return False
    mark = tokens[first.index + 1]
    if mark.text != "&" or mark.head is not first or first.entity.type == entity_types.PERSON:
        return False
    for child in first.children:
        is_outer = child.index > first.index or child.dep not in deps.PREMODIFIERS
        if child is not last and child.head is first and is_outer:
            child.head = last
    _attach(last, first.head, first.dep)
    _attach(mark, last, deps.PUNCTUATION)
    return _attach(first, last, deps.COMPOUND)


def _role_beside_name(tokens: list[Token], role: Token) -> bool:
    """In "they hired architect Ann Hill", the verb has one object and not two."""
    if role.tag != "NN" or role.right_edge != role.index or role.index + 1 == len(tokens):
        return False
    entity = tokens[role.index + 1].entity
    if entity is None or entity.type != entity_types.PERSON or role.child(deps.DETERMINER, deps.POSSESSOR):
        return False
    name = tokens[entity.last]
    if name.head is not role.head or name.left_edge != role.index + 1 or name.dep in deps.PREMODIFIERS:
        return False
    if role.entity is not None or name.dep == deps.CONJUNCT:
        return False
    name.dep = deps.OBJECT if role.dep == deps.INDIRECT_OBJECT else role.dep
    return _attach(role, name, deps.COMPOUND)


def _two_roles(tokens: list[Token], name: Token) -> bool:
    """ "Founder and chairman Tom Hill" is one man."""
    role, second = name.head, tokens[name.left_edge]
    if role is None or name.entity is None or name.entity.type != entity_types.PERSON or second.entity:
        return False
    if role.index != second.index - 2 or role.entity or role.tag not in ("NN", "NNP"):
        return False
    is_name = role.tag == "NNP" and not role.text.isupper()
    if is_name or role.child(deps.DETERMINER, deps.POSSESSOR) or second.tag not in ("NN", "JJ"):
        return False
    for child in role.children:
        if child.index > name.index:
            child.head = name
    _attach(name, role.head, role.dep)
    return _attach(role, name, deps.NOUN_MODIFIER)


def _subject_as_modifier(tokens: list[Token], noun: Token) -> bool:
    """In "the bakery grew", a finite verb cannot be what "the" and "bakery" modify."""
    verb = noun.head
    if verb is None or verb.tag not in ("VBZ", "VBD", "VBP") or verb.index != noun.index + 1:
        return False
    if noun.tag not in deps.NOUN_TAGS or verb.head is not None or verb.child(*deps.SUBJECTS):
        return False
    for child in verb.children:
        if child.index < noun.index and child.dep in deps.PREMODIFIERS | {deps.DETERMINER, deps.POSSESSOR}:
            child.head = noun
    return _attach(noun, verb, deps.SUBJECT)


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


def _list_as_apposition(tokens: list[Token], token: Token) -> bool:
    """In "Oslo, Bergen and Tromsø", Bergen is no other name for Oslo."""
    host = token.head
    if host is None or host.index > token.index or tokens[token.left_edge - 1].text != ",":
        return False
    if (host.tag in deps.PROPER_TAGS) != (token.tag in deps.PROPER_TAGS) or not token.child(deps.CONJUNCT):
        return False
    is_summary = host.tag == "NNS" and host.child(deps.NUMBER) is not None
    return not is_summary and _attach(token, host, deps.CONJUNCT)


def _apposition_as_list(tokens: list[Token], token: Token) -> bool:
    """In "Ann Hill, a lawyer, left", nothing is coordinated."""
    host = token.head
    if host is None or host.dep == deps.CONJUNCT or {host.tag, token.tag} != {"NN", "NNP"}:
        return False
    if any(word.child(deps.CONJUNCTION) for word in (host, token)) or token.child(deps.CONJUNCT):
        return False
    noun = host if host.tag == "NN" else token
    is_described = noun.child(deps.DETERMINER, deps.POSSESSOR) is not None
    return is_described and tokens[token.left_edge - 1].text == "," and _attach(token, host, deps.APPOSITIVE)


def _appositive_too_low(tokens: list[Token], name: Token) -> bool:
    """In "the mayor of Leeds, Ann Hill", she is the mayor and not the city."""
    host = name.head
    if host is None or host.entity is None or name.entity is None or host.dep != deps.PREPOSITION_OBJECT:
        return False
    noun = host.head.head if host.head is not None and host.head.lower in ("of", "for", "at") else None
    if noun is None or noun.tag not in ("NN", "NNP") or host.entity.type == entity_types.PERSON:
        return False
    if name.entity.type != entity_types.PERSON:
        return False
    is_description = noun.child(deps.DETERMINER, deps.POSSESSOR) is not None
    return is_description and tokens[name.left_edge - 1].text == "," and _attach(name, noun, deps.APPOSITIVE)


def _shared_surname(tokens: list[Token], title: Token) -> bool:
    """In "Mr. and Mrs. Hill", the two are coordinated; "Mr. and Mrs." is no modifier of one Hill."""
    name, second = title.head, title.child(deps.CONJUNCT)
    if name is None or second is None or second.lower.rstrip(".") not in WIFE_TITLES:
        return False
    if second.index != title.index + 2 or name.index < second.index or name.tag not in deps.PROPER_TAGS:
        return False
    _attach(second, name, deps.COMPOUND)
    _attach(title, name.head, name.dep)
    return _attach(name, title, deps.CONJUNCT)


def _word_as_word(tokens: list[Token], token: Token) -> bool:
    """In 'the name "Peru"', the head is "name": the phrase is about a word and not a country."""
    word = token.head
    if word is None or token.lemma not in NOUNS_FOR_WORDS or token.index > word.index:
        return False
    if token.tag != "NN" or not (word.tag in deps.PROPER_TAGS or tokens[token.index + 1].text == '"'):
        return False
    for child in word.children:
        if child.index < token.index and child.head is word:
            child.head = token
    _attach(token, word.head, word.dep)
    return _attach(word, token, deps.APPOSITIVE)


def _position_as_adverb(tokens: list[Token], word: Token) -> bool:
    """No adverb of direction stands between a subject and its verb: "the Leeds forward scored"."""
    name = tokens[word.index - 1]
    if word.lower not in ("forward", "back") or name.dep != deps.SUBJECT or not name.text.istitle():
        return False
    after = tokens[word.index + 1 : word.index + 2]
    article = name.child(deps.DETERMINER)
    if not (article and after and after[0].tag in ("VBD", "VBZ", "MD")) or name.sentence != word.sentence:
        return False
    word.tag = "NN"
    _attach(word, name.head, deps.SUBJECT)
    _attach(article, word, deps.DETERMINER)
    return _attach(name, word, deps.COMPOUND)


_REPAIRS = (
    (_position_as_adverb, {deps.ADVERB}),
    (_subject_as_modifier, deps.PREMODIFIERS),
    (_shared_surname, deps.PREMODIFIERS),
    (_word_as_word, deps.PREMODIFIERS),
    (_hyphenated_name, {deps.PUNCTUATION}),
    (_name_with_ampersand, {deps.CONJUNCT}),
    (_split_name, deps.PREMODIFIERS),
    (_list_as_apposition, {deps.APPOSITIVE}),
    (_apposition_as_list, {deps.CONJUNCT}),
    (_appositive_too_low, {deps.APPOSITIVE}),
    (_role_beside_name, {deps.OBJECT, deps.INDIRECT_OBJECT, deps.PREPOSITION_OBJECT, deps.SUBJECT}),
    (_name_after_role, {deps.APPOSITIVE}),
    (_two_roles, {deps.CONJUNCT}),
)
