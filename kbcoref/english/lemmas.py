"""Dictionary forms, for any parser, from WordNet's lists of words and of irregular forms."""

from __future__ import annotations

import gzip
import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

# scripts/gather_word_forms.py writes it.
WORD_FORMS = Path(__file__).with_name("word_forms.json.gz")

_INFLECTED = {"NNS": "noun", **dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb")}
_VERBS = {"'s": "be", "'m": "be", "'re": "be", "am": "be", "are": "be", "'ve": "have", "'d": "have"}
_MODALS = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}

# Endings, inflected and plain.
_ENDINGS = {
    "noun": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


class _Tables(NamedTuple):
    words: frozenset[str]
    exceptions: dict[str, list[str]]
    rules: list[list[str]]


def lemma(lower: str, tag: str) -> str:
    """For plural nouns and inflected verbs. Any other word is its own lemma."""
    if tag.startswith("VB") and lower in _VERBS:
        return _VERBS[lower]
    if tag == "MD":
        return _MODALS.get(lower, lower)
    if tag not in _INFLECTED:
        return lower
    if stems := _stems(lower, _tables()[_INFLECTED[tag]]):
        return stems[0]
    is_new_plural = tag == "NNS" and len(lower) > 3 and lower[-1] == "s" and lower[-2] not in "sui'"
    return lower[:-1] if is_new_plural and not is_dictionary_word(lower) else lower


def is_dictionary_word(word: str) -> bool:
    """Whether it is a form of an English noun, verb, adjective or adverb."""
    lower = word.lower()
    return any(lower in tables.words or _stems(lower, tables) for tables in _tables().values())


def _stems(lower: str, tables: _Tables) -> list[str]:
    regular = (lower.removesuffix(old) + new for old, new in tables.rules if lower.endswith(old))
    return [*tables.exceptions.get(lower, ()), *(stem for stem in regular if stem in tables.words)]


@cache
def _tables() -> dict[str, _Tables]:
    stored = json.loads(gzip.decompress(WORD_FORMS.read_bytes()))
    return {
        part: _Tables(
            frozenset(stored[part]["words"].split()),
            stored[part]["exceptions"],
            [pair.split(":") for pair in endings.split()],
        )
        for part, endings in _ENDINGS.items()
    }
