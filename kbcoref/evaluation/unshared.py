"""Score the anaphors that share no word with what they refer to. Matching strings cannot link these."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from kbcoref.document import Document, Span
from kbcoref.english.pronouns import DEMONSTRATIVE, PERSONAL, RELATIVE
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.evaluation.key import Key
from kbcoref.evaluation.metrics import Counts, Scores

NOMINAL, PRONOMINAL = "names_and_nouns", "pronouns"
KINDS = {NOMINAL: "Names and nouns", PRONOMINAL: "Pronouns"}

_PRONOUNS = frozenset([*PERSONAL, *DEMONSTRATIVE, *RELATIVE])
_WORD = re.compile(r"[^\W_]{2,}|(?<!['’])\b\w\b")


def score_unshared(key: Key, result: Document) -> Scores:
    """Such an anaphor is right if its chain has an earlier mention of its gold chain. Heads are matched."""
    found: dict[Span, bool] = {}
    made: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    for chain in result.chains:
        seen: dict[int, Span] = {}
        is_right = {}
        for mention in chain.mentions:
            is_right[mention.span] = False
            if (twin := key.twin(mention)) is not None:
                is_right[mention.span] = seen.setdefault(key.chain_of[twin], twin) != twin
                found[twin] = found.get(twin, False) or is_right[mention.span]
        for span, kind in _anaphors(result.text, list(is_right)):
            made[kind].append(is_right[span])
    due: dict[str, list[bool]] = {kind: [] for kind in KINDS}
    for span, kind in (one for gold in key.chains for one in _anaphors(result.text, gold)):
        due[kind].append(found.get(span, False))
    return Scores({k: Counts(sum(due[k]), len(due[k]), sum(made[k]), len(made[k])) for k in KINDS})


def _anaphors(text: str, chain: Sequence[Span]) -> Iterator[tuple[Span, str]]:
    """Each mention after the first that has no word of any earlier one, and its kind."""
    earlier: set[str] = set()
    for number, span in enumerate(chain):
        said = text[span.start : span.end].lower()
        words = set(_content(_WORD.findall(said)))
        if number and earlier.isdisjoint(words):
            yield span, PRONOMINAL if said in _PRONOUNS else NOMINAL
        earlier |= words


def _content(words: Iterable[str]) -> Iterator[str]:
    return (word for word in words if word not in FUNCTION_WORDS and word not in _PRONOUNS)
