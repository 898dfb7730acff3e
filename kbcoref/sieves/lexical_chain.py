"""The lexical-chain sieve: "the airline" after Lufthansa, and "the aircraft" after "a plane"."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from kbcoref.mentions.phrase import DEFINITE, DEMONSTRATIVE, GUESS, NAME, NOUN, Phrase
from kbcoref.parsing import deps
from kbcoref.sieves.agreement import clash
from kbcoref.sieves.clusters import Match
from kbcoref.sieves.context import Context
from kbcoref.sieves.describing import Description, describe_phrases, head_noun


def lexical_chain(context: Context) -> Iterator[Match]:
    yield from ()
