"""Find the phrase that stands for a labelled span."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from kbcoref.document import Span
from kbcoref.mentions.phrase import Phrase
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

Bounds = tuple[int, int]


class Aligner:
    def __init__(self, parse: Parse, phrases: list[Phrase]) -> None:
        self._starts = [token.start for token in parse.tokens]
        self._ends = [token.end for token in parse.tokens]
        self._exact = {(phrase.first, phrase.last): phrase for phrase in phrases}
        self._by_head: defaultdict[int, list[Phrase]] = defaultdict(list)
        for phrase in phrases:
            self._by_head[phrase.head.index].append(phrase)

    def bounds(self, span: Span) -> Bounds:
        """Its first and last token."""
        return bisect_right(self._ends, span.start), bisect_left(self._starts, span.end) - 1

    def inside(self, span: Span) -> list[Phrase]:
        """The phrases whose heads it covers."""
        first, last = self.bounds(span)
        return [phrase for head in range(first, last + 1) for phrase in self._by_head.get(head, ())]

    def align(self, spans: Iterable[Span]) -> dict[Span, Phrase]:
        """No phrase serves two spans. A span with no noun at its top, such as a verb, gets none."""
        distinct = sorted(set(spans), key=lambda span: (span.end - span.start, span))
        found: dict[Span, Phrase] = {}
        taken: set[Phrase] = set()
        for choose in (self._same_words, self._same_head):
            for span in distinct:
                if span not in found and (phrase := choose(span, taken)):
                    found[span] = phrase
                    taken.add(phrase)
        return found

    def _same_words(self, span: Span, taken: set[Phrase]) -> Phrase | None:
        phrase = self._exact.get(self.bounds(span))
        return None if phrase in taken else phrase

    def _same_head(self, span: Span, taken: set[Phrase]) -> Phrase | None:
        first, last = self.bounds(span)

        def misfit(phrase: Phrase) -> tuple[int, bool, bool, int]:
            depth = sum(first <= token.index <= last for token in phrase.head.ancestors())
            spills = bool(phrase.members) and phrase.members[-1].head.index > last
            distance = abs(phrase.first - first) + abs(phrase.last - last)
            return depth, spills, phrase.head.dep in deps.PREMODIFIERS, distance

        free = [phrase for phrase in self.inside(span) if phrase not in taken]
        best = min(free, key=misfit, default=None)
        return best if best is not None and misfit(best)[0] <= 1 else None
