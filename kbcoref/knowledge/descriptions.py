"""Read what a short description says that its subject is."""

from __future__ import annotations

import re
from typing import NamedTuple

# What follows one of these describes something else: "capital of France", "film directed by ...".
_END = re.compile(
    r"\s(?:of|in|on|at|for|from|by|to|with|within|between|near|off|under|over|during|since|about|as|into|"
    r"across|along|around|through|against|after|before|that|which|who|whose|whom|where|when|known|born|"
    r"based|located|situated|owned|founded|formed|held|written|made|built|set|used|best|serving|"
    r"operating|lying|comprising|consisting|occupying|including|starring|featuring|specializing|"
    r"\w{3,}ed(?=\s(?:in|on|at|by|for|to|as|from|with)\b))\b|[(:]"
)
_CONJUNCTION = re.compile(r",? and |, |/| & ")
_PROPER_NAME = r"[A-Z][\w.'-]*(?: (?:of )?[A-Z][\w.'-]*)*"
_WHERE = re.compile(
    rf"\b(?:in|of|from) (?:the )?(?:[a-z]+(?:ern|al) )?({_PROPER_NAME}(?:, (?:the )?{_PROPER_NAME})*)"
)
_PLAIN_WORD = re.compile(r"\b[a-z][a-z-]+")
_ARTICLES = ("a", "an", "the")
_LONGEST_NOUN = 3


class Description(NamedTuple):
    # The last few words of each noun phrase, in lower case: "theoretical physicist".
    nouns: tuple[str, ...]
    # Its capitalised modifiers: "British", "United States".
    origins: tuple[str, ...]


def read_description(text: str) -> Description:
    """Split "British theoretical physicist and author (1942–2018)" into its nouns and its origin."""
    nouns: list[str] = []
    origins: list[str] = []
    for clause in text.split(";"):
        for part in _CONJUNCTION.split(opening_of(clause.strip())):
            words = [word for word in part.strip(" .").split() if word.lower() not in _ARTICLES]
            if not words:
                continue
            if origin := " ".join(word for word in words[:-1] if word[0].isupper()):
                origins.append(origin)
            if words[-1].replace("-", "").isalpha() and (words[-1].islower() or not nouns):
                nouns.append(" ".join(words[-_LONGEST_NOUN:]).lower())
    return Description(tuple(nouns), tuple(origins))


def opening_of(text: str) -> str:
    """What stands before its first preposition or clause."""
    return _END.split(text, maxsplit=1)[0]


def places_in(text: str) -> list[str]:
    """Where a description puts its subject: "Ontario" and "Canada" of "city in Ontario, Canada"."""
    return [name for found in _WHERE.findall(text) for name in re.split(", (?:the )?", found)]


def topics_of(text: str) -> list[str]:
    """The lower-case words before its first preposition: "software" and "company"."""
    return _PLAIN_WORD.findall(opening_of(text))
