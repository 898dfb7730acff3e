"""The nouns by which a text says what a named thing is: a dentist, a racehorse."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kbcoref.document import Chain, Mention
from kbcoref.english import entity_types as types
from kbcoref.english.titles import COURTESY_TITLES, TITLE_GENDERS
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.entities.background import closeness, knowledge

# What anyone may be called, whatever their work, and any thing, whatever its kind.
_VAGUE = frozenset(
    """man woman person boy girl child father mother son daughter brother sister husband wife friend
    member resident native citizen leader star winner head founder owner veteran expert victim suspect
    candidate thing one part name example success choice option way favourite favorite""".split()
)
_KIN, _LIKE_KIN = ("mother", "father", "daughter", "cousin", "grandmother", "girlfriend"), 0.55
# These titles say what work someone does. The others are a matter of courtesy or birth.
_COURTESIES = COURTESY_TITLES | {title for title, gender in TITLE_GENDERS.items() if gender}
# One firm or program goes by many of these, though their meanings lie far apart.
_ANY_FIRM = frozenset(
    """company firm business group startup corporation conglomerate organisation organization subsidiary
    vendor supplier provider maker manufacturer producer operator employer giant brand client customer
    partner rival competitor""".split()
)
_ANY_PROGRAM = frozenset(
    """software program app application tool toolkit utility library package module plugin extension
    framework platform engine system service project product implementation""".split()
)
_OF_COMPUTING, _LIKE_COMPUTING = ("software", "compiler", "language"), 0.35
_MOST_MENTIONS, _LONGEST_WORD = 12, 30
# A post after a name: "works as a pastry cook at", ", CFO of".
_POST = re.compile(
    r",? (?:who )?(?:has |had )?(?:work|serve)(?:s|e?d) as (?:an? |the )?(?:[a-z-]+ ){0,2}?([a-z]+)"
    r"(?= (?:at|for|in|of|with)\b|[.,])|, (?:the )?(?:[A-Z][a-z]+ ){0,2}([A-Z][A-Za-z]+) (?:of|at) "
)
_WORD_BEFORE = re.compile(r"\b([a-z]{3,}) \Z")


def nouns_of(chain: Chain, text: str) -> tuple[str, ...]:
    is_person = chain.type == types.PERSON
    attributes = (attribute for mention in chain.mentions for attribute in mention.attributes)
    said = {a.value for a in attributes if a.name == "category" and a.source == "text"}
    for mention in chain.mentions[:_MOST_MENTIONS] if is_person else ():
        said.update(_posts(chain, mention, text))
    # What later mentions call it is less sure than what the text says that it is.
    said = said or {text[slice(*m.head)] for m in chain.mentions if _is_description(m, text)}
    return tuple(sorted(noun for noun in said if _tells_what(noun, is_person)))


def _posts(chain: Chain, mention: Mention, text: str) -> Iterator[str]:
    if mention.kind != "name":
        return
    start = mention.start + max(0, mention.text.find(chain.name))
    before = _WORD_BEFORE.search(text, max(0, start - _LONGEST_WORD), start)
    after = _POST.match(text, mention.head.end)
    for word in (before and before[1], after and (after[1] or after[2]).lower()):
        if word and knowledge().noun(word).entity_type == types.PERSON:
            yield word


def _is_description(mention: Mention, text: str) -> bool:
    return mention.kind == "noun" and text[slice(*mention.head)].islower()


def _tells_what(noun: str, is_person: bool) -> bool:
    # The "up" of "a start-up" may be taken for its head.
    if noun in _VAGUE or noun in _COURTESIES or noun in FUNCTION_WORDS or len(noun) < 3:
        return False
    if not is_person:
        return True
    facts = knowledge().noun(noun)
    if facts.animacy is None and not facts.may_be_person and noun.startswith(("step", "grand", "ex-")):
        return False
    is_no_person = facts.animacy is not None and not facts.may_be_person
    return not is_no_person and closeness((noun,), _KIN) < _LIKE_KIN


def may_cover(broad: str, noun: str) -> bool:
    """Whether what is called `noun` may also be called by a word for any firm, or for any program."""
    if broad not in _ANY_FIRM and broad not in _ANY_PROGRAM:
        return False
    if noun in _ANY_FIRM or noun in _ANY_PROGRAM or closeness((noun,), _OF_COMPUTING) >= _LIKE_COMPUTING:
        return True
    # A firm is also "a lender" or "a hotel".
    kinds = (types.ORGANIZATION, types.PERSON, types.FACILITY)
    return broad in _ANY_FIRM and knowledge().nouns.kind(noun) in kinds
