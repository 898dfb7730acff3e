"""Mentions that call to the hearer: "Come in, Ann"."""

from __future__ import annotations

from kbcoref.dialogue.attribution import BREAKS, can_speak
from kbcoref.english.attributes import PARSER_LABEL
from kbcoref.english.people import TERMS_OF_ADDRESS
from kbcoref.mentions.candidate import NAME, PRONOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse, Token

_BEFORE_ADDRESS = frozenset("ah dear dearest good-bye goodbye hello hey hi o oh please thanks you".split())
_NEVER_ADDRESSED = frozenset("christ god gosh heaven heavens jesus lord".split())
_OPENINGS = frozenset({'"', "'", ".", "!", "?"})
_LONGEST = 5


def find_vocatives(parse: Parse, mentions: list[CandidateMention]) -> list[CandidateMention]:
    """Those among the mentions, which the caller has found to be speech."""
    return [mention for mention in mentions if _is_set_off(parse, mention) and _stands_apart(mention.head)]


def _is_set_off(parse: Parse, mention: CandidateMention) -> bool:
    """Whether it is a name or a term of address, between punctuation marks."""
    if (
        mention.kind == PRONOUN
        or mention.excluded
        or mention.members
        or mention.last - mention.first >= _LONGEST
    ):
        return False
    tokens, sentence = parse.tokens, parse.sentences[mention.sentence]
    before = tokens[mention.first - 1].lower if mention.first > sentence.first else "."
    after = tokens[mention.last + 1].lower if mention.last < sentence.last else "."
    opening = tokens[mention.first]
    is_opened = before in BREAKS or before in _BEFORE_ADDRESS or (before == "but" and opening.lower == "dear")
    if after not in BREAKS or after == ":" or not is_opened:
        return False
    if opening.tag == "DT" or opening.lower == "poor" or mention.text.lower() in _NEVER_ADDRESSED:
        return False
    if mention.head.lower in TERMS_OF_ADDRESS:
        return True
    if mention.kind != NAME or not mention.head.text[0].isupper():
        return False
    if before in _OPENINGS:
        # Any exclamation has a capital here, and a name on its own is as often an answer.
        return bool(mention.gender or mention.title) and after not in (".", "?", '"', "'")
    guessed = mention.animacy is not None and mention.animacy.rank == PARSER_LABEL
    return can_speak(mention) or (guessed and mention.head.dep == deps.ADVERBIAL_NOUN)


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
        return governor.lower not in TERMS_OF_ADDRESS
    if head.dep in deps.SUBJECTS:
        return governor.tag == "VB" or sum(child.dep in deps.SUBJECTS for child in governor.children) > 1
    return head.dep not in (deps.PREPOSITION_OBJECT, deps.POSSESSOR, deps.COMPOUND)
