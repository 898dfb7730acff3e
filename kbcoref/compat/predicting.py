"""fastcoref's `predict`, and its result."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from kbcoref.document import Document, Mention, Span
from kbcoref.drafts import drafted
from kbcoref.errors import UsageError
from kbcoref.formats.json_lines import dump
from kbcoref.options import StrPath
from kbcoref.overwriting import check_replaceable
from kbcoref.resolver import Resolver

Place = tuple[int, int]

# The confidence of a link that is certain, and of one that was never thought of.
_SUREST, _FAINTEST = 0.999, 0.001


class CorefResult:
    """Places count characters, or words if the text was given as words. `document` is our own result."""

    def __init__(self, text: str | Sequence[str], document: Document) -> None:
        self.text, self.document = text, document
        self._ends = [] if isinstance(text, str) else list(accumulate(len(word) + 1 for word in text))

    def get_clusters(self, as_strings: bool = True) -> list[list[Any]]:
        chains = [chain.mentions for chain in self.document.chains]
        return [[m.text if as_strings else self._place(m.span) for m in chain] for chain in chains]

    def get_logit(self, span_i: Place, span_j: Place) -> float:
        """Above 0 for two mentions of one chain: the log-odds of the weakest link between them, at least."""
        chain_of = {self._place(m.span): (chain, m) for chain in self.document.chains for m in chain.mentions}
        for place in (span_i, span_j):
            if tuple(place) not in chain_of:
                raise UsageError(f"{place} is no mention. Take one from get_clusters(as_strings=False).")
        (chain, one), (other_chain, other) = chain_of[span_i[0], span_i[1]], chain_of[span_j[0], span_j[1]]
        if chain is not other_chain:
            seconds = [m.link.runner_up for m in (one, other) if m.link and m.link.runner_up]
            rivals = {mention.span for mention in (one, other)}
            return _logit(
                min(0.49, max((s.confidence for s in seconds if s.antecedent in rivals), default=0))
            )
        by_span = {mention.span: mention for mention in chain.mentions}
        between = _way_back(one, by_span).items() ^ _way_back(other, by_span).items()
        return _logit(max(0.51, min((confidence for _, confidence in between), default=1)))

    def __repr__(self) -> str:
        return f'CorefResult(text="{self.document.text[:50]}...", clusters={self.get_clusters()})'

    def _place(self, span: Span) -> Place:
        if isinstance(self.text, str):
            return span.start, span.end
        return bisect_right(self._ends, span.start), bisect_right(self._ends, span.end - 1) + 1


def _way_back(mention: Mention, by_span: dict[Span, Mention]) -> dict[Span, float]:
    """The confidence of each link from a mention to the first of its chain."""
    way = {}
    while mention.link and mention.span not in way:
        way[mention.span] = mention.link.confidence
        mention = by_span.get(mention.link.antecedent, mention)
    return way


def _logit(probability: float) -> float:
    probability = min(max(probability, _FAINTEST), _SUREST)
    return math.log(probability / (1 - probability))


class FCoref:
    """fastcoref's arguments are accepted and change nothing. Other keywords are `Resolver`'s."""

    def __init__(
        self,
        model_name_or_path: Any = None,
        device: Any = None,
        nlp: Any = None,
        enable_progress_bar: Any = None,
        **options: Any,
    ) -> None:
        self._resolver = Resolver(**options)

    def predict(
        self,
        texts: Any,
        is_split_into_words: bool = False,
        max_tokens_in_batch: Any = None,
        output_file: StrPath | None = None,
    ) -> Any:
        """One result for one text, and a list for a list."""
        given = texts if isinstance(texts, str) else list(texts)
        is_one = isinstance(given, str) or (is_split_into_words and bool(given) and isinstance(given[0], str))
        each: list[Any] = [given] if is_one else list(given)
        documents = self._resolver.pipe(text if isinstance(text, str) else " ".join(text) for text in each)
        results = [CorefResult(*pair) for pair in zip(each, documents, strict=True)]
        if output_file is not None:
            rows = (
                {"text": r.text, "clusters": r.get_clusters(False), "clusters_strings": r.get_clusters()}
                for r in results
            )
            check_replaceable(output_file)
            with drafted(output_file) as draft:
                draft.write_text("".join(map(dump, rows)), encoding="utf-8")
        return results[0] if is_one else results


class LingMessCoref(FCoref):
    """The same. For the accurate engine, pass `engine="accurate"`."""
