"""Mentions as brackets on words, which CoNLL-2012 and CoNLL-U share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from kbcoref.formats.records import Record
from kbcoref.formats.tokens import TokenSpan


@dataclass(slots=True)
class Marked:
    """A mention of a chain, with whatever else its opening bracket says."""

    chain: str
    first: int
    last: int
    line: int
    fields: list[str] = field(default_factory=list)


class Brackets:
    """Pairs opening and closing brackets, with a stack for each chain."""

    def __init__(self, record: Record) -> None:
        self._record = record
        self._mentions: list[Marked] = []
        self._open: dict[str, list[Marked]] = defaultdict(list)

    def open(self, mention: Marked) -> None:
        self._mentions.append(mention)
        self._open[mention.chain].append(mention)

    def is_open(self, chain: str) -> bool:
        return bool(self._open.get(chain))

    def close(self, chain: str, token: int, line: int) -> None:
        if not self._open[chain]:
            raise self._record.error(f"a mention of chain {chain} ends here, but none has begun.", line)
        self._open[chain].pop().last = token

    def finish(self) -> list[Marked]:
        for chain, unclosed in self._open.items():
            if unclosed:
                problem = f"a mention of chain {chain} begins here and never ends. Add `{chain})`."
                raise self._record.error(problem, unclosed[0].line)
        return self._mentions


@dataclass(slots=True)
class WordBrackets:
    """The mentions that end on a word, are that word alone, and begin on it, each as (chain, span)."""

    closing: list[tuple[int, TokenSpan]] = field(default_factory=list)
    alone: list[tuple[int, TokenSpan]] = field(default_factory=list)
    opening: list[tuple[int, TokenSpan]] = field(default_factory=list)

    def in_order(self) -> Iterator[tuple[int, TokenSpan, bool, bool]]:
        """Each with whether it opens and whether it closes, in the order that nests properly."""
        closing = [(*mention, False, True) for mention in reversed(self.closing)]
        alone = [(*mention, True, True) for mention in self.alone]
        opening = [(*mention, True, False) for mention in self.opening]
        yield from [*closing, *opening, *alone] if opening else [*alone, *closing]


def brackets_by_word(chains: list[list[TokenSpan]]) -> dict[int, WordBrackets]:
    mentions = [(number, span) for number, chain in enumerate(chains) for span in _nested(chain)]
    words: dict[int, WordBrackets] = defaultdict(WordBrackets)
    for mention in sorted(mentions, key=lambda mention: (mention[1][0], -mention[1][1])):
        first, last = mention[1]
        if first == last:
            words[first].alone.append(mention)
        else:
            words[first].opening.append(mention)
            words[last].closing.append(mention)
    return dict(words)


def _nested(chain: list[TokenSpan]) -> Iterator[TokenSpan]:
    """Brackets cannot show two mentions of one chain that cross, so the later of them is left out."""
    ends: list[int] = []
    for first, last in sorted(set(chain), key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] < first:
            ends.pop()
        if not ends or last <= ends[-1]:
            ends.append(last)
            yield first, last
