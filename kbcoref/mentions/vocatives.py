"""Phrases that call to the hearer: "Come in, Ann"."""

from __future__ import annotations

from kbcoref.mentions.attribution import BREAKS, is_person
from kbcoref.mentions.phrase import NAME, PARSER_LABEL, PRONOUN, Phrase
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_TERMS_OF_ADDRESS = frozenset(
    """aunt auntie babe baby boss boy boys bro brother buddy captain child children colleagues comrades dad
    daddy darling dear doctor dude everybody everyone father fellow folks friend friends gentlemen girl girls
    grandma grandpa guys honey kid kids lad ladies lady lord lords love ma'am madam madame mama mamma master
    mate miss mister mom mommy monsieur mother mum mummy officer papa professor sir sister son sweetheart
    sweetie uncle""".split()
)
_BEFORE_ADDRESS = frozenset("ah dear dearest good-bye goodbye hello hey hi o oh please thanks you".split())
_NEVER_ADDRESSED = frozenset("christ god gosh heaven heavens jesus lord".split())
_OPENINGS = frozenset({'"', "'", ".", "!", "?"})
_LONGEST = 5


def find_vocatives(parse: Parse, phrases: list[Phrase]) -> list[Phrase]:
    """Those among the phrases, which the caller has found to be speech."""
    return [phrase for phrase in phrases if _is_set_off(parse, phrase) and _stands_apart(phrase.head)]


def _is_set_off(parse: Parse, phrase: Phrase) -> bool:
    """Whether it is a name or a term of address, between punctuation marks."""
    if phrase.kind == PRONOUN or phrase.excluded or phrase.members or phrase.last - phrase.first >= _LONGEST:
        return False
    tokens, sentence = parse.tokens, parse.sentences[phrase.sentence]
    before = tokens[phrase.first - 1].lower if phrase.first > sentence.first else "."
    after = tokens[phrase.last + 1].lower if phrase.last < sentence.last else "."
    if after not in BREAKS or after == ":" or not (before in BREAKS or before in _BEFORE_ADDRESS):
        return False
    opening = tokens[phrase.first]
    if opening.tag == "DT" or opening.lower == "poor" or phrase.text.lower() in _NEVER_ADDRESSED:
        return False
    if phrase.head.lower in _TERMS_OF_ADDRESS:
        return True
    if phrase.kind != NAME or not phrase.head.text[0].isupper():
        return False
    if before in _OPENINGS:
        # Any exclamation has a capital here, and a name on its own is as often an answer.
        return bool(phrase.gender or phrase.title) and after not in (".", "?", '"', "'")
    guessed = phrase.animacy is not None and phrase.animacy.rank == PARSER_LABEL
    return is_person(phrase) or (guessed and phrase.head.dep == deps.ADVERBIAL_NOUN)


def _stands_apart(head: Token) -> bool:
    """Whether it has no other part to play in its sentence."""
    governor = head.head
    if head.child(deps.CONJUNCT):
        return False
    if governor is None:
        return True
    if head.dep == deps.CONJUNCT:
        return governor.tag[0] != "N"
    if head.dep == deps.APPOSITIVE:
        # "Meet my brother, Tom" names the brother; "Shut the door, Tom" does not name the door.
        return governor.lower not in _TERMS_OF_ADDRESS
    if head.dep in deps.SUBJECTS:
        return governor.tag == "VB" or sum(child.dep in deps.SUBJECTS for child in governor.children) > 1
    return head.dep not in (deps.PREPOSITION_OBJECT, deps.POSSESSOR, deps.COMPOUND)
