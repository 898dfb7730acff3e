"""A speaker whom the input calls only "Customer" or "Speaker 2" may go on to give their name."""

from __future__ import annotations

import re

from kbcoref.dialogue.utterances import LABEL, Dialogue, Utterance
from kbcoref.english.titles import SPEAKER_ROLES
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing.tree import Parse

_NAMING_ONESELF = re.compile(r"(?:\bmy (?:\w+ )?name(?: is|'s)|\bi(?: am|'m)|\bcall me)$")
# On the telephone. Elsewhere these introduce another.
_GREETING = re.compile(r"(?:^|\b(?:hello|hi|yes|morning|afternoon|evening)[,.!] )(?:this is|it's)$")
_ASKING = re.compile(r"\byour (?:\w+ ){0,2}name\b|\bwho (?:am i|is) (?:speaking|calling|talking|this)\b")
_CUE_TOKENS = 5
# Tokens that a bare answer may have before the name: "Sure, it's Ann Hill."
_LONGEST_PREAMBLE = 4


def given_names(parse: Parse, dialogue: Dialogue) -> dict[int, CandidateMention]:
    """For each voice that has a role for a label, the first name that it gives itself."""
    found: dict[int, CandidateMention] = {}
    for turn in dialogue.utterances:
        if turn.basis == LABEL and turn.voice not in found and _is_role(dialogue.names[turn.voice]):
            names = (mention for mention in turn.mentions if mention.is_person_name)
            if name := next((one for one in names if _is_own_name(parse, one, turn)), None):
                found[turn.voice] = name
    return found


def _is_role(label: str) -> bool:
    return re.sub(r"[\s_#-]*\d+$", "", label.lower()).rpartition(" ")[2] in SPEAKER_ROLES


def _is_own_name(parse: Parse, name: CandidateMention, turn: Utterance) -> bool:
    if parse.tokens[name.last].tag == "POS":
        return False
    opening = parse.sentences[parse.tokens[turn.first].sentence]
    start = opening.last + 1 if opening.is_speaker_label else turn.first
    cue = parse.words(max(start, name.first - _CUE_TOKENS), name.first - 1).lower()
    if _NAMING_ONESELF.search(cue) or _GREETING.search(cue):
        return True
    asked = turn.previous and _ASKING.search(parse.words(turn.previous.first, turn.previous.last).lower())
    is_answer = name.first - start <= _LONGEST_PREAMBLE and not cue.endswith(("thanks", "thanks,", "you,"))
    following = parse.tokens[name.core_last + 1 : min(name.core_last + 2, turn.last + 1)]
    return bool(asked) and is_answer and all(word.text in ".,!" for word in following)
