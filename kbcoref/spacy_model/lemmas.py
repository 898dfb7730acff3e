"""Dictionary forms, for any parser, from the default model's tables."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from kbcoref.spacy_model.loading import reading_default_model

_INFLECTED = {"NNS": "noun", **dict.fromkeys(("VBD", "VBG", "VBN", "VBZ"), "verb")}
_VERBS = {"'s": "be", "'m": "be", "'re": "be", "am": "be", "are": "be", "'ve": "have", "'d": "have"}
_MODALS = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}


class _Tables(NamedTuple):
    words: frozenset[str]
    exceptions: dict[str, list[str]]
    # Pairs of endings, inflected and plain.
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
    import srsly
    from spacy.strings import get_string_id

    keys = {part: get_string_id(part) for part in ("noun", "verb", "adj", "adv")}
    with reading_default_model() as folder:
        stored = srsly.read_msgpack(folder / "lemmatizer" / "lookups" / "lookups.bin")
        return {
            part: _Tables(
                frozenset(stored["lemma_index"][key]), stored["lemma_exc"][key], stored["lemma_rules"][key]
            )
            for part, key in keys.items()
        }
