"""Match the names that an input gives its speakers to the names in its text."""

from __future__ import annotations

import re
from collections import defaultdict

from kbcoref.english import entity_types
from kbcoref.english.attributes import LINKED_ENTITY
from kbcoref.english.names import squeezed, without_honours
from kbcoref.english.short_forms import is_short_for_person
from kbcoref.english.titles import SPEAKER_TITLES
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.parsing import deps

# Corpora run names together: "AnneLane", "Anne_Lane", "DYChandrachud".
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_MOST_NAMESAKES = 8


def match_speaker_names(
    names: dict[int, str], mentions: list[CandidateMention]
) -> dict[int, list[CandidateMention]]:
    """The mentions that name each voice. A name that would fit two voices names neither."""
    words = {voice: _words(name) for voice, name in names.items()}
    by_word: defaultdict[str, list[int]] = defaultdict(list)
    for voice, parts in words.items():
        for word in dict.fromkeys(parts):
            by_word[word].append(voice)
    named: dict[int, list[CandidateMention]] = {}
    for mention in mentions if names else ():
        if mention.kind != NAME or mention.excluded or _is_no_speaker(mention):
            continue
        parts = _words(mention.name or mention.head.text)
        near = {voice for word in parts[:1] + parts[-1:] for voice in by_word.get(word, ())[:_MOST_NAMESAKES]}
        fitting = [voice for voice in near if is_short_for_person(*sorted((words[voice], parts), key=len))]
        if len(fitting) > 1:
            fitting = [voice for voice in fitting if words[voice] == parts]
        if len(fitting) == 1:
            named.setdefault(fitting[0], []).append(mention)
    return named


def _words(name: str) -> list[str]:
    words = [squeezed(word) for word in _WORD_BREAK.split(without_honours(name)) if word]
    return [word for word in words if len(word) > 1 and word not in SPEAKER_TITLES]


def _is_no_speaker(mention: CandidateMention) -> bool:
    if mention.head.dep == deps.PREDICATE_NOUN:
        # "I am Ann" is a precise construct, which a scheme may leave out.
        return True
    kind = mention.entity_type
    speaking = (entity_types.PERSON, entity_types.ORGANIZATION)
    return bool(kind and kind.value not in speaking and (kind.rank >= LINKED_ENTITY and " " in mention.name))
