"""A comparison as one web page, which needs no script and no other file."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from kbcoref.evaluation import labels
from kbcoref.evaluation.bootstrap import RESAMPLES, Gain
from kbcoref.evaluation.comparison import Comparison
from kbcoref.evaluation.examples import Example, spread
from kbcoref.evaluation.unlabelled import Changes

_FIRST_LINKS = 6
_MOST_LINKS = 500
_TICKS = 5
_SMALLEST_RANGE = 0.005


@dataclass(frozen=True, slots=True)
class Axis:
    """A scale that holds zero and some intervals, and ends on round numbers."""

    ticks: list[float]

    @classmethod
    def covering(cls, gains: Iterable[Gain]) -> Axis:
        values = [0.0, *(value for gain in gains for value in gain)]
        low, high = min(values), max(max(values), min(values) + _SMALLEST_RANGE)
        rough = (high - low) / _TICKS
        unit = 10 ** floor(log10(rough))
        step = next(unit * size for size in (1, 2, 5, 10, 20) if unit * size >= rough)
        return cls([number * step for number in range(floor(low / step), ceil(high / step) + 1)])

    def place(self, value: float) -> str:
        return f"{100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2f}%"


@dataclass(frozen=True, slots=True)
class _Listing:
    """Changed links: a few on show, and more behind a fold."""

    count: int
    kinds: list[tuple[str, int]]
    first: list[Example]
    more: list[Example]

    @classmethod
    def of(cls, links: list[Example]) -> _Listing:
        kept = spread(links, _MOST_LINKS)
        first = spread(kept, _FIRST_LINKS)
        kinds = Counter(link.kind for link in links).most_common()
        return cls(len(links), kinds, first, [link for link in kept if link not in first])


def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("kbcoref.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(percent=labels.percent, signed=labels.signed, counted=labels.counted)
    return environment.get_template(name, globals={"labels": labels})


def render_changes(found: Changes, corpus: str, settings: str) -> str:
    sections = {maker: [one.as_example() for one in listed] for maker, listed in found.sections().items()}
    return _template("changes.html").render(
        title="What knowledge changed", found=found, corpus=corpus, settings=settings, sections=sections
    )


def render_page(found: Comparison, corpus: str, settings: str) -> str:
    parts = [found.named_things, *found.by_source, *found.by_use]
    return _template("comparison.html").render(
        title="What knowledge adds",
        found=found,
        corpus=corpus,
        settings=settings,
        headline=labels.headline(found.informed),
        resamples=RESAMPLES,
        metric_axis=Axis.covering([found.gain, *found.gain_by_metric.values()]),
        part_axis=Axis.covering(part.gain for part in parts),
        changes={"mended": _Listing.of(found.mended), "broke": _Listing.of(found.broken)},
    )
