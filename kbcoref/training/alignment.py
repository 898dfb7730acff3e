"""Find the mention that stands for a labelled span."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable

from kbcoref.document import Span
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

Bounds = tuple[int, int]


class Aligner:
    def __init__(self, parse: Parse, mentions: list[CandidateMention]) -> None:
        self._starts = [token.start for token in parse.tokens]
        self._ends = [token.end for token in parse.tokens]
        self._exact = {(mention.first, mention.last): mention for mention in mentions}
        self._by_head: defaultdict[int, list[CandidateMention]] = defaultdict(list)
        for mention in mentions:
            self._by_head[mention.head.index].append(mention)

    def bounds(self, span: Span) -> Bounds:
        """Its first and last token."""
        return bisect_right(self._ends, span.start), bisect_left(self._starts, span.end) - 1

    def inside(self, span: Span) -> list[CandidateMention]:
        """The mentions whose heads it covers."""
        first, last = self.bounds(span)
        return [mention for head in range(first, last + 1) for mention in self._by_head.get(head, ())]

    def align(self, spans: Iterable[Span]) -> dict[Span, CandidateMention]:
        """No mention serves two spans. A span with no noun at its top, such as a verb, gets none."""
        distinct = sorted(set(spans), key=lambda span: (span.end - span.start, span))
        found: dict[Span, CandidateMention] = {}
        taken: set[CandidateMention] = set()
        for choose in (self._same_words, self._same_head):
            for span in distinct:
                if span not in found and (mention := choose(span, taken)):
                    found[span] = mention
                    taken.add(mention)
        return found

    def _same_words(self, span: Span, taken: set[CandidateMention]) -> CandidateMention | None:
        mention = self._exact.get(self.bounds(span))
        return None if mention in taken else mention

    def _same_head(self, span: Span, taken: set[CandidateMention]) -> CandidateMention | None:
        first, last = self.bounds(span)

        def misfit(mention: CandidateMention) -> tuple[int, bool, bool, int]:
            depth = sum(first <= token.index <= last for token in mention.head.ancestors())
            spills = bool(mention.members) and mention.members[-1].head.index > last
            distance = abs(mention.first - first) + abs(mention.last - last)
            return depth, spills, mention.head.dep in deps.PREMODIFIERS, distance

        free = [mention for mention in self.inside(span) if mention not in taken]
        best = min(free, key=misfit, default=None)
        return best if best is not None and misfit(best)[0] <= 1 else None
