"""Whether a text says that someone has changed their job or home. Opening a new bridge is no such change."""

from __future__ import annotations

import re

from kbcoref.document import Chain, Mention
from kbcoref.english import entity_types as types
from kbcoref.entities.background import knowledge

_MOST_MENTIONS = 12
_BEFORE, _AFTER = 60, 120
_HELPERS = r"(?: (?:who|has|had|have|is|was|will|would|be|been|to|also|just|recently|later|then|set))*"
# They do this, or it is done to them. An aside may come first.
_AS_SUBJECT = re.compile(
    rf"(?:,[^,]*,|,)?{_HELPERS} (?:join(?:s|ed|ing)?|becomes?|became|moved?|moves|relocated|leav(?:es?|ing)"
    r"|left|quits?|resign(?:s|ed)?|retire[sd]?|step(?:s|ped)? down|signed (?:for|with)|transferred"
    r"|succeed(?:s|ed)?|t(?:akes?|ook) over|now|used to|(?:is|was|been|be) (?:named|elected|traded)"
    r"|(?<=[sne] )(?:hired|appointed|named|promoted|recruited))\b"
)
_AS_OBJECT = re.compile(
    r"\b(?:hire[sd]?|appoint(?:s|ed)?|name[sd]|promote[sd]|recruit(?:s|ed)|sign(?:s|ed)|welcomes) "
    r"(?:[\w.-]+ ){0,3}\Z",
    re.IGNORECASE,
)
_EARLIER = re.compile(r"\b(?:formerly|previously|until recently|newly \w+ed|before joining)\b", re.IGNORECASE)
_OF_A_POST = re.compile(r"\b(?:[Ff]ormer|[Ee]x|new|incoming|outgoing|then)[ -](?=((?:[\w-]+ ?){1,4}))")


def has_moved(chain: Chain, text: str) -> bool:
    return any(_tells_of_a_move(mention, text) for mention in chain.mentions[:_MOST_MENTIONS])


def _tells_of_a_move(mention: Mention, text: str) -> bool:
    before = text[max(0, mention.start - _BEFORE) : mention.start].rpartition(". ")[2]
    after = text[mention.end : mention.end + _AFTER].partition(". ")[0]
    sentence = before + mention.text + after
    if _AS_SUBJECT.match(after) or _AS_OBJECT.search(before) or _EARLIER.search(sentence):
        return True
    words = (word.lower() for found in _OF_A_POST.findall(sentence) for word in found.split())
    return any(knowledge().noun(word).entity_type == types.PERSON for word in words)
