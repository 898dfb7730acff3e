"""Scores, assessments and comparisons, laid out for the terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from kbcoref.evaluation import labels
from kbcoref.evaluation.examples import Example, spread
from kbcoref.evaluation.labels import METRICS, counted, percent, signed
from kbcoref.evaluation.metrics import Scores, ratio
from kbcoref.rendering.terminal import printable

if TYPE_CHECKING:
    from kbcoref.evaluation.assessment import Assessment
    from kbcoref.evaluation.bootstrap import Gain
    from kbcoref.evaluation.comparison import Comparison, Contribution
    from kbcoref.evaluation.unlabelled import Changes

_TABLE_WIDTH = 120
_DETAILS = 8


def show(console: Console, parts: Iterable[RenderableType]) -> None:
    """Figures are never cut to fit a narrow terminal: their lines wrap instead."""
    console.width = max(console.width, _TABLE_WIDTH)
    for part in parts:
        console.print(part, soft_wrap=not isinstance(part, Table))


def _table(name: str, *figures: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(name, no_wrap=True)
    for header in figures:
        table.add_column(header, justify="right", no_wrap=True)
    return table


def _heading(words: str) -> Text:
    return Text(f"\n{words}", style="bold")


def scores_report(scores: Scores) -> Iterator[RenderableType]:
    table = _table("Metric", "Recall", "Precision", "F1")
    for name in scores.counts:
        table.add_row(METRICS[name], *map(percent, scores[name]))
    if scores.conll is not None:
        table.add_row("CoNLL", "", "", percent(scores.conll), style="bold")
    yield table
    if scores.conll is None and (bias := ratio(scores["gap_feminine"].f1, scores["gap_masculine"].f1)):
        yield f"\nBias (feminine F1 / masculine F1): {bias:.2f}"


def assessment_report(found: Assessment, examples: int | None = None) -> Iterator[RenderableType]:
    """With the mistakes, if a number of examples is given."""
    if found.scores.counts:
        yield from scores_report(found.scores)
    data = found.as_json()
    if linking := data.get("linking"):
        yield _heading(f"Names with a Wikidata id: {linking['names']:,}; ids given: {linking['given']:,}")
        table = _table("Metric", "Recall", "Precision", "F1")
        table.add_row("Entity linking", *(percent(linking[name]) for name in ("recall", "precision", "f1")))
        yield table
    if found.pronouns.total:
        yield from _pronouns(data["pronouns"])
    if found.cumulative:
        yield _heading("As each sieve is added")
        yield _cumulative(found.cumulative)
        yield _heading("The links in the result")
        yield _rules(data["by_sieve"])
    if examples is not None:
        yield from _mistakes(found, examples)


def _pronouns(figures: dict[str, Any]) -> Iterator[RenderableType]:
    yield _heading(f"Third-person pronouns: {figures['total']:,}, of which {figures['answered']:,} answered")
    table = _table("Antecedent in the gold chain", "Correct", "Of all", "Of answered")
    for name, row in (("by its span", figures), ("by its head", figures["by_head"])):
        table.add_row(
            name, f"{row['correct']:,}", percent(row["accuracy"]), percent(row["accuracy_answered"])
        )
    yield table


def _cumulative(stages: dict[str, Scores]) -> Table:
    first = next(iter(stages.values()))
    names = list(first.counts) if first.conll is None else ["muc", "bcub", "pairwise"]
    headers = [header for name in names for header in (f"{METRICS[name].split()[-1]}\nP", "R", "F1")]
    table = _table("Sieve", *headers, labels.headline(first).replace(" ", "\n"))
    for sieve, scores in stages.items():
        figures = [value for n in names for value in (scores[n].precision, scores[n].recall, scores[n].f1)]
        table.add_row(sieve, *(percent(value, 1) for value in figures), percent(scores.headline))
    return table


def _rules(sieves: list[dict[str, Any]]) -> Table:
    def cells(row: dict[str, Any]) -> list[str]:
        shares = (row["precision"], row["precision_by_head"])
        return [f"{row['links']:,}", *(percent(share, 1) if row["links"] else "-" for share in shares)]

    table = _table("Sieve and rule", "Links", "Precision", "By head")
    for sieve in sieves:
        table.add_row(sieve["sieve"], *cells(sieve), style="bold")
        for rule in sieve["rules"]:
            table.add_row(f"  {rule['rule']}", *cells(rule))
    return table


def _mistakes(found: Assessment, examples: int) -> Iterator[RenderableType]:
    kinds = found.mistake_kinds()
    yield _heading(counted(len(found.mistakes), "mistake"))
    table = _table("Kind", "Count", "Share")
    for kind in kinds:
        table.add_row(
            kind.name, f"{len(kind.mistakes):,}", percent(len(kind.mistakes) / len(found.mistakes), 1)
        )
    yield table
    for kind in kinds:
        yield _heading(f"{kind.name}: {len(kind.mistakes):,}")
        yield Text(printable(_tallied(kind.details[:_DETAILS])))
        yield from map(_example, spread(kind.mistakes, examples))


def _tallied(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts)


def _example(example: Example) -> Text:
    line = Text("  ")
    for words, marked in example.excerpt:
        line.append(printable(f"[{words}]" if marked else words), style="bold cyan" if marked else "")
    about = (f"{example.document}:{example.span.start}", example.detail, example.note)
    return line.append("\n      " + printable(" · ".join(filter(None, about))), style="dim")


def comparison_report(found: Comparison, examples: int) -> Iterator[RenderableType]:
    headline = labels.headline(found.informed)
    table = _table("F1", "Without", "With", "Gain", "95% interval")
    for name, gain in found.gain_by_metric.items():
        table.add_row(
            METRICS[name], percent(found.plain[name].f1), percent(found.informed[name].f1), *_gain(gain)
        )
    if found.informed.conll is not None:
        figures = percent(found.plain.headline), percent(found.informed.headline)
        table.add_row("CoNLL", *figures, *_gain(found.gain), style="bold")
    yield table
    value, interval = _gain(found.gain)
    yield _heading(
        f"Knowledge changes {headline} by {value} ({interval}) on {counted(found.documents, 'document')}."
    )
    if found.user_cache is not None:
        value, interval = _gain(found.user_cache.gain)
        yield f"Your cache changes it by {value} ({interval}), against the starter cache alone."
    if found.documents == 1:
        yield labels.ONE_DOCUMENT
    if found.unshared:
        yield _heading("F1 on the anaphors that share no word with their antecedent")
        table = _table("Kind", "Anaphors", "Without", "With", "Gain", "95% interval")
        for part in found.unshared:
            figures = percent(part.plain.f1), percent(part.informed.f1)
            table.add_row(part.label, f"{part.anaphors:,}", *figures, *_gain(part.gain))
        yield table
    yield _heading(f"{headline}, against a baseline that knows common nouns")
    yield _contributions("Knowledge of", [found.named_things])
    yield _heading(f"{headline}, with one part left out at a time")
    yield _contributions("Source", found.by_source)
    if found.empty_sources:
        yield f"The caches hold nothing from: {', '.join(found.empty_sources)}."
    yield ""
    yield _contributions("Use", found.by_use)
    for verb, changes in (("mended", found.mended), ("broke", found.broken)):
        yield _heading(f"Knowledge {verb} {counted(len(changes), 'link')}")
        yield _tallied(Counter(change.kind for change in changes).most_common())
        yield from map(_example, spread(changes, examples))


def changes_report(found: Changes, examples: int | None) -> Iterator[RenderableType]:
    """All of them, or some examples of each kind."""
    yield f"Compared {counted(found.documents, 'document')}. {labels.NO_LABELS}"
    for maker, changes in found.sections().items():
        listed = [change.as_example() for change in changes]
        yield _heading(labels.changed(maker, listed))
        if examples is not None:
            kinds = dict.fromkeys(one.kind for one in listed)
            listed = [e for kind in kinds for e in spread([e for e in listed if e.kind == kind], examples)]
        yield from map(_example, listed)


def _gain(gain: Gain) -> tuple[str, str]:
    return signed(gain.value), f"{signed(gain.low)} to {signed(gain.high)}"


def _contributions(group: str, parts: list[Contribution]) -> Table:
    table = _table(group, "Without it", "Its gain", "95% interval")
    for part in parts:
        table.add_row(part.name, percent(part.without.headline), *_gain(part.gain))
    return table
