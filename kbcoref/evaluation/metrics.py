"""The coreference metrics. A mention is anything hashable, and matches only its equal.

Each metric counts four numbers in a document. A corpus adds them up and divides once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from math import fsum
from typing import Any, NamedTuple

from kbcoref.evaluation.alignment import best_total
from kbcoref.evaluation.overlap import Chains, Overlap


class Score(NamedTuple):
    recall: float
    precision: float
    f1: float


class Counts(NamedTuple):
    """The two fractions of a metric."""

    recall_numerator: float = 0
    recall_denominator: float = 0
    precision_numerator: float = 0
    precision_denominator: float = 0

    def plus(self, other: Counts) -> Counts:
        return Counts(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))

    def score(self) -> Score:
        recall = ratio(self.recall_numerator, self.recall_denominator)
        precision = ratio(self.precision_numerator, self.precision_denominator)
        return Score(recall, precision, ratio(2 * precision * recall, precision + recall))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _mentions(overlap: Overlap) -> Counts:
    found = sum(overlap.shared.values())
    return Counts(found, sum(overlap.key), found, sum(overlap.response))


def _muc(overlap: Overlap) -> Counts:
    found = _spanning_links(overlap.shared.values())
    return Counts(found, _spanning_links(overlap.key), found, _spanning_links(overlap.response))


def _bcub(overlap: Overlap) -> Counts:
    key, response, shared = overlap.key, overlap.response, overlap.shared.items()
    recall = fsum(count * count / key[k] for (k, _), count in shared)
    precision = fsum(count * count / response[r] for (_, r), count in shared)
    return Counts(recall, sum(key), precision, sum(response))


def _ceafm(overlap: Overlap) -> Counts:
    total = best_total(overlap.shared)
    return Counts(total, sum(overlap.key), total, sum(overlap.response))


def _ceafe(overlap: Overlap) -> Counts:
    key, response = overlap.key, overlap.response
    total = best_total({(k, r): 2 * n / (key[k] + response[r]) for (k, r), n in overlap.shared.items()})
    return Counts(total, len(key) - key.count(0), total, len(response) - response.count(0))


def _pairwise(overlap: Overlap) -> Counts:
    found = _pairs(overlap.shared.values())
    return Counts(found, _pairs(overlap.key), found, _pairs(overlap.response))


def _non_links(overlap: Overlap) -> Counts:
    """Pairs of mentions in different chains: the other half of BLANC."""
    rows: Counter[int] = Counter()
    for (k, _), count in overlap.shared.items():
        rows[k] += count
    together = _pairs(rows.values()) + _pairs(overlap.twins()) - _pairs(overlap.shared.values())
    found = _pairs([rows.total()]) - together
    in_key, in_response = (_pairs([sum(sizes)]) - _pairs(sizes) for sizes in (overlap.key, overlap.response))
    return Counts(found, in_key, found, in_response)


def _lea(overlap: Overlap) -> Counts:
    def credit(count: int, size: int, other_size: int) -> float:
        return count * (count - 1) / (size - 1) if size > 1 else float(other_size == 1)

    key, response, shared = overlap.key, overlap.response, overlap.shared.items()
    recall = fsum(credit(count, key[k], response[r]) for (k, r), count in shared)
    precision = fsum(credit(count, response[r], key[k]) for (k, r), count in shared)
    return Counts(recall, sum(key), precision, sum(response))


def _bcub_all(overlap: Overlap) -> Counts:
    """Stoyanov and others (2009): a twinless mention is a singleton on the side that lacks it."""
    return _halves(_bcub(overlap.with_padded_response()), _bcub(overlap.with_padded_key()))


def _cai_and_strube(metric: Callable[[Overlap], Counts], overlap: Overlap) -> Counts:
    padded = overlap.pruned().with_padded_response()
    return _halves(metric(padded.restricted()), metric(padded.with_padded_key()))


def _halves(recall: Counts, precision: Counts) -> Counts:
    return Counts(*recall[:2], *precision[2:])


def _spanning_links(sizes: Iterable[int]) -> int:
    return sum(size - 1 for size in sizes if size)


def _pairs(sizes: Iterable[int]) -> int:
    return sum(size * (size - 1) // 2 for size in sizes)


# What "blanc" counts is only its non-coreference links. Its coreference links are "pairwise".
_COUNTERS: dict[str, Callable[[Overlap], Counts]] = {
    "mentions": _mentions,
    "muc": _muc,
    "bcub": _bcub,
    "ceafm": _ceafm,
    "ceafe": _ceafe,
    "blanc": _non_links,
    "lea": _lea,
    "pairwise": _pairwise,
    "bcub_0": lambda overlap: _bcub(overlap.restricted()),
    "bcub_all": _bcub_all,
    "bcub_rn": lambda overlap: _bcub_all(overlap.pruned()),
    "bcub_sys": lambda overlap: _cai_and_strube(_bcub, overlap),
    "ceaf_rn": lambda overlap: _ceafm(overlap.pruned()),
    "ceaf_sys": lambda overlap: _cai_and_strube(_ceafm, overlap),
}
ALL_METRICS = tuple(_COUNTERS)
CONLL_METRICS = ("muc", "bcub", "ceafe")


@dataclass(frozen=True, slots=True)
class Scores:
    """The counts of a document or a corpus. `scores["muc"].f1` and `scores.conll` are fractions."""

    counts: Mapping[str, Counts] = field(default_factory=dict)

    def __add__(self, other: Scores) -> Scores:
        names = {**self.counts, **other.counts}
        return Scores({n: self.counts.get(n, Counts()).plus(other.counts.get(n, Counts())) for n in names})

    def __getitem__(self, name: str) -> Score:
        if name == "blanc":
            return blanc(self.counts["pairwise"], self.counts["blanc"])
        return self.counts[name].score()

    @property
    def conll(self) -> float | None:
        """None for GAP, which has no chains."""
        return self.headline if "muc" in self.counts else None

    @property
    def headline_metrics(self) -> tuple[str, ...]:
        return ("gap",) if "gap" in self.counts else CONLL_METRICS

    @property
    def headline(self) -> float:
        """The one figure to go by: CoNLL F1, or GAP's F1."""
        return sum(self[name].f1 for name in self.headline_metrics) / len(self.headline_metrics)

    def as_json(self) -> dict[str, Any]:
        return {"conll": self.conll, "metrics": {name: self[name]._asdict() for name in self.counts}}

    def __str__(self) -> str:
        parts = [] if self.conll is None else [f"conll {100 * self.conll:.2f}"]
        for name in self.counts:
            recall, precision, f1 = (100 * value for value in self[name])
            parts.append(f"{name} R {recall:.1f} P {precision:.1f} F {f1:.2f}")
        return " | ".join(parts)


def blanc(links: Counts, non_links: Counts) -> Score:
    """The mean over the kinds of link that the key has, as in the reference scorer."""
    scores = [counts.score() for counts in (links, non_links) if counts.recall_denominator]
    return Score(*(ratio(sum(score[column] for score in scores), len(scores)) for column in range(3)))


def score_document(key: Chains, response: Chains, metrics: Iterable[str] = ALL_METRICS) -> Scores:
    names = list(metrics)
    if "blanc" in names and "pairwise" not in names:
        names.append("pairwise")
    overlap = Overlap.of(key, response)
    return Scores({name: _COUNTERS[name](overlap) for name in names})


def score_corpus(documents: Iterable[tuple[Chains, Chains]], metrics: Iterable[str] = ALL_METRICS) -> Scores:
    """Score pairs of key and response. Singletons count, if they are there."""
    names = tuple(metrics)
    return sum((score_document(*pair, names) for pair in documents), score_document([], [], names))
