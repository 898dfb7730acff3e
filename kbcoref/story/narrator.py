"""Find the name by which others know a first-person narrator."""

from __future__ import annotations

from collections import Counter

from kbcoref.clusters.context import Context
from kbcoref.dialogue.utterances import NARRATOR, TAG
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.story.characters import Character

# Of the narration's pronouns for people, at least this share are "I".
_OWN_SHARE = 0.15
# A narrator is the subject of at most this share of the uses of their own name, in the narration.
_NARRATED_SHARE = 0.15
_FEWEST_SIGNS = 2
_SELF_NAMINGS = (("call", "me"), ("name", "is"), ("name", "was"), ("called", "me"), ("i", ","))


def narrators_words(context: Context) -> list[CandidateMention]:
    """Each "I" outside speech, unless they are so few that they belong to letters and thoughts."""
    told = [
        mention
        for mention in context.mentions
        if mention.utterance is None and mention.base in ("i", "he", "she")
    ]
    own = [mention for mention in told if mention.base == "i" and mention.voice == NARRATOR]
    return own if len(own) >= _OWN_SHARE * len(told) else []


def named_narrator(context: Context, characters: list[Character]) -> Character | None:
    """They give the name, or are called by it when "I" is in the talk, and are never narrated by it."""
    talking = set()
    for speech in context.dialogue.utterances:
        if speech.previous and speech.voice == NARRATOR and speech.basis == TAG:
            talking.add(speech.previous)
        if speech.previous and speech.previous.voice == NARRATOR and speech.voice != NARRATOR:
            talking.add(speech)
    tokens = context.parse.tokens
    signs: Counter[Character] = Counter()
    for character in characters:
        narrated = sum(_is_told_of(context, m) for m in character.mentions)
        for mention in character.mentions if narrated <= _NARRATED_SHARE * len(character.mentions) else ():
            before = tuple(token.lower for token in tokens[max(0, mention.first - 2) : mention.first])
            is_own = before[:1] != ("name",) or tokens[mention.first - 3].lower == "my"
            if mention.voice == NARRATOR and before in _SELF_NAMINGS and is_own:
                signs[character] += _FEWEST_SIGNS
            elif mention in context.dialogue.vocatives:
                signs[character] += (
                    -1 if mention.voice == NARRATOR else context.dialogue.utterance(mention) in talking
                )
    return next((character for character, count in signs.most_common(1) if count >= _FEWEST_SIGNS), None)


def _is_told_of(context: Context, name: CandidateMention) -> bool:
    following = context.parse.tokens[name.head.index + 1 : name.head.index + 2]
    return name.utterance is None and name.head.dep in deps.SUBJECTS and all(t.text != "," for t in following)
