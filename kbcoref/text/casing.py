"""Tell text whose capitals say nothing, and give it the few that the tokeniser relies on."""

from __future__ import annotations

import re

from kbcoref.english.titles import ABBREVIATED_TITLES, UNDOTTED_TITLES

_WORD = re.compile(r"(?<![\w@#/])(?<!\w['.])(?:(?:[^\W\d_]\.){2,}|[^\W\d_]\w*)(?![@/]|://)")
_LONE_I = re.compile(r"\bI\b")
# In a text with ordinary capitals, a shorter block without them is a heading, an acronym or a list item.
_FEWEST_WORDS = 4
_LOWER_ABBREVIATIONS = frozenset({"a.m.", "p.m.", "e.g.", "i.e."})


def is_caseless(text: str) -> bool:
    """Whether its capitals tell nothing. Those who type in lower case often still write "I"."""
    return text.isupper() or _LONE_I.sub("i", text).islower()


def needs_case(block: str, whole_text_caseless: bool) -> bool:
    if whole_text_caseless:
        return True
    if block.count(" ") + 1 < _FEWEST_WORDS:
        return False
    return block.isupper() or block.islower()


def lowered(text: str) -> str:
    """In lower case, but for "Mr." and "U.S.". It is as long as before, so offsets hold."""
    lower = "".join([small if len(small := letter.lower()) == 1 else letter for letter in text])
    return _WORD.sub(_abbreviation, lower)


def _abbreviation(word: re.Match[str]) -> str:
    text = word[0]
    if text.endswith(".") and text.isascii() and text not in _LOWER_ABBREVIATIONS:
        return text.upper()
    if text in ABBREVIATED_TITLES and (text in UNDOTTED_TITLES or word.string.startswith(".", word.end())):
        return text.title()
    return text
