"""Letters, whose "I" is whoever signs them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing.tree import Parse

# What stands just before a signature.
_CLOSING = re.compile(
    r"""(?:^|[\n.!?,"“‘'—-])\s*(?:
        (?:(?:ever|always|very|most)\s+)*yours
            (?:\s+(?:very|most|ever|always|truly|in\s+haste|\w+ly))*(?:,?\s*(?:&c|etc)\.?)*
        | (?:very\s+)?(?:sincerely|faithfully|affectionately|respectfully)(?:\s+yours)?
        | your\s+(?:(?:most|very|ever|own|and)\s+)*
            (?:affectionate|loving|devoted|obedient|humble|faithful|dutiful|sincere|obliged|attached)
            (?:\s+\w+){1,4}
        | (?:(?:kind|kindest|best|warm|warmest|with)\s+)*regards
        | best\s+wishes | (?:with|much|all\s+my)\s+love
    )[\s,.:—"“‘'-]+$""",
    re.IGNORECASE | re.VERBOSE,
)
_GREETING = re.compile(r"(?:my )?dear(?:est)? (?:\S+ ){0,3}?\S+ ?[,:—-]", re.IGNORECASE)
_LINE_END = re.compile(r"""[ \t.,"”’']*(?:[\r\n]|$|(?<=["”’']))""")
_CLOSING_CHARACTERS = 90
# In sentences.
_LONGEST = 150


class Letter(NamedTuple):
    # Its first token. Without a greeting, that is unknown.
    first: int | None
    signature: CandidateMention


def find_letters(parse: Parse, mentions: list[CandidateMention]) -> Iterator[Letter]:
    floor = -1
    for mention in mentions:
        if mention.person_name and mention.sentence > floor and _is_signature(parse, mention):
            earlier = parse.sentences[max(floor + 1, mention.sentence - _LONGEST) : mention.sentence + 1]
            firsts = (one.first + (not parse.tokens[one.first].text.isalpha()) for one in reversed(earlier))
            yield Letter(next((first for first in firsts if _greets(parse, first)), None), mention)
            floor = mention.sentence


def _is_signature(parse: Parse, name: CandidateMention) -> bool:
    start, end = parse.tokens[name.first].start, name.head.end
    if not _LINE_END.match(parse.text, end):
        return False
    return bool(_CLOSING.search(parse.text[max(0, start - _CLOSING_CHARACTERS) : start]))


def _greets(parse: Parse, first: int) -> bool:
    opens_line = (
        "\n" in parse.text[parse.tokens[max(0, first - 2)].end : parse.tokens[first].start] or first < 2
    )
    return opens_line and bool(_GREETING.match(parse.words(first, first + 7)))
