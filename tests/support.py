"""Helpers for tests: a parser, a pipeline, and a short way to state who is who."""

import itertools
import os
import re
from functools import cache
from importlib.util import find_spec

import pytest

from kbcoref.document import Span
from kbcoref.inputs import InputDocument
from kbcoref.options import DEFAULT_ENGINE, make_options
from kbcoref.parsing.parser import Parser
from kbcoref.pipeline import Pipeline
from kbcoref.spacy_model.loading import MEDIUM_MODEL, find_model

_ASIDE = re.compile(r"'s|,| \(")


def require(present, reason):
    """Skip on a fresh clone, but never in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def medium_model():
    """What `spacy.load` needs for en_core_web_md, which a plain install lacks."""
    found = find_model(MEDIUM_MODEL)
    require(found != MEDIUM_MODEL or find_spec(MEDIUM_MODEL), f"needs spaCy's {MEDIUM_MODEL}")
    return found


@cache
def parser():
    return Parser()


def parse(text):
    return parser().parse(InputDocument("test", text))


def tokenised(*sentences):
    """A document with fixed tokens and sentences, from sentences with a space between their tokens."""
    text = " ".join(filter(None, sentences))
    tokens = [Span(*match.span()) for match in re.finditer("[^ ]+", text)]
    lengths = [len(re.findall("[^ ]+", sentence)) for sentence in sentences]
    return InputDocument("test", text, tokens, [0, *itertools.accumulate(lengths)][:-1])


def pipeline(**options):
    """With the sieves, unless another engine is named. A test of behaviour passes the fixture `engine`."""
    made = Pipeline(make_options(**{"engine": "sieves", **options}))
    if made.options.engine == DEFAULT_ENGINE and made.options.weights is None:
        made.ranker = _default_ranker()
    return made


@cache
def _default_ranker():
    return Pipeline(make_options()).ranker


def resolve(text, **options):
    return pipeline(**options)(InputDocument("test", text))


def unmark(marked):
    """Split "[Ann|1] left" into its text and its ((start, end), number) marks."""
    text, starts, marks = "", [], []
    for piece in re.split(r"(\[|\|\d+\])", marked):
        if piece == "[":
            starts.append(len(text))
        elif piece.startswith("|") and piece.endswith("]"):
            marks.append(((starts.pop(), len(text)), int(piece[1:-1])))
        else:
            text += piece
    return text, marks


def check(marked, *, exact=True, **options):
    """Assert that marks with equal numbers share a chain, that others do not, and that 0 is in none.

    Unless it is exact, a mention may go on past its mark, with a possessive or an aside.
    """
    text, marks = unmark(marked)
    result = resolve(text, **options)
    chains = [chain for chain in result.chains if len(chain.mentions) > 1]
    found = [[mention.text for mention in chain.mentions] for chain in chains]
    chain_of = {mention.span: number for number, chain in enumerate(chains) for mention in chain.mentions}
    for span, _ in () if exact else marks:
        longer = [(a, b) for a, b in chain_of if a == span[0] and b > span[1] and _ASIDE.match(text, span[1])]
        if longer:
            chain_of.setdefault(span, chain_of[min(longer)])
    for span, label in marks:
        assert label or span not in chain_of, f"{text[slice(*span)]!r} should be in no chain: {found}"
    for (one, label), (other, other_label) in itertools.combinations([m for m in marks if m[1]], 2):
        linked = one in chain_of and chain_of[one] == chain_of.get(other)
        assert linked == (label == other_label), f"{text[slice(*one)]!r}, {text[slice(*other)]!r}: {found}"
    return result
