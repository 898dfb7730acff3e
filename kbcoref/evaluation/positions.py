"""Give the mentions of a key and of a response places that can be compared, whatever their formats."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, zip_longest

from kbcoref.document import Span
from kbcoref.errors import InputError
from kbcoref.evaluation.corpus import Warn
from kbcoref.inputs import InputDocument

Ruler = Callable[[Span], Span]


def letters(document: InputDocument) -> str:
    """The text without its spacing, which formats do not agree on."""
    return "".join(document.text.split())


def rulers(key: InputDocument, response: InputDocument, warn: Warn) -> tuple[Ruler, Ruler]:
    """Count in letters where the two texts are the same, and in tokens where only their number is."""
    if (key.text, key.tokens) == (response.text, response.tokens):
        return _unchanged, _unchanged
    key_words, response_words = _words(key), _words(response)
    both_tokenised = key.tokens is not None and response.tokens is not None
    if letters(key) == letters(response):
        if both_tokenised and key_words != response_words:
            difference = _first_difference(key_words, response_words)
            warn(f"document {key.id!r} is tokenised differently: {difference}. Spans are matched by letters.")
        return _in_letters(key.text), _in_letters(response.text)
    if both_tokenised and len(key_words) == len(response_words):
        count = sum(one != other for one, other in zip(key_words, response_words, strict=True))
        difference = _first_difference(key_words, response_words)
        warn(
            f"document {key.id!r} differs in {count:,} of its tokens: {difference}. "
            "Tokens are paired by position."
        )
        return _in_tokens(key.tokens or []), _in_tokens(response.tokens or [])
    if both_tokenised:
        sizes = f"{len(key_words):,} tokens in the key and {len(response_words):,} in the response"
        problem = f"has {sizes}: {_first_difference(key_words, response_words)}"
    else:
        problem = f"has two different texts: {_first_different_letters(letters(key), letters(response))}"
    raise InputError(f"document {key.id!r} {problem}. Give both the same words.")


def _unchanged(span: Span) -> Span:
    return span


def _words(document: InputDocument) -> list[str]:
    return [document.text[start:end] for start, end in document.tokens or ()]


def _first_difference(key: list[str], response: list[str]) -> str:
    number, pair = next((n, pair) for n, pair in enumerate(zip_longest(key, response)) if pair[0] != pair[1])
    one, other = ("missing" if word is None else repr(word) for word in pair)
    place = f"after {' '.join(key[max(0, number - 4) : number])!r}" if number else "the first"
    return f"token {number} ({place}) is {one} in the key and {other} in the response"


def _first_different_letters(key: str, response: str) -> str:
    place = next(n for n, (one, other) in enumerate(zip_longest(key, response)) if one != other)
    near = slice(max(0, place - 20), place + 20)
    return f"spaces aside, the key has {key[near]!r} where the response has {response[near]!r}"


def _in_tokens(tokens: list[Span]) -> Ruler:
    starts = [token.start for token in tokens]
    return lambda span: Span(bisect_right(starts, span.start) - 1, bisect_left(starts, span.end))


def _in_letters(text: str) -> Ruler:
    runs = [match.span() for match in re.finditer(r"\S+", text)]
    starts = [start for start, _ in runs]
    before = list(accumulate((end - start for start, end in runs), initial=0))

    def place(offset: int) -> int:
        run = bisect_right(starts, offset) - 1
        return min(before[run] + offset - starts[run], before[run + 1]) if run >= 0 else 0

    return lambda span: Span(place(span.start), place(span.end))
