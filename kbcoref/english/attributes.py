"""The values of a mention's attributes, and how far each can be trusted."""

from __future__ import annotations

from typing import NamedTuple

SINGULAR, PLURAL = "singular", "plural"
MALE, FEMALE, NONBINARY, NEUTER = "male", "female", "non-binary", "neuter"
ANIMATE, INANIMATE = "animate", "inanimate"
FIRST, SECOND, THIRD = "first", "second", "third"

# How far an attribute can be trusted. In a chain, a higher rank overrules a lower one.
PARSER_LABEL, GUESS, LINKED_ENTITY, STATED, LEXICON = range(5)


class AttributeValue(NamedTuple):
    """A value of an attribute. `source` is "grammar", "text", "parser", "lexicon" or a knowledge source."""

    value: str
    rank: int
    source: str
    # For explanations: "Helen is a woman's name".
    fact: str = ""
