"""The lines of scorer.pl 8.01 and of GAP's scorer, for programs that read those."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from kbcoref.evaluation.metrics import Counts, Score, Scores, ratio

REFERENCE_METRICS = ("muc", "bcub", "ceafm", "ceafe", "blanc")
_RULE = "-" * 74


def reference_output(scores: Scores, metric: str | None = None) -> str:
    """The totals of one metric, or with None those of `scorer.pl all`. Readers count lines from the end."""
    lines = ["version: 8.01 kbcoref"]
    for name in REFERENCE_METRICS if metric is None else [metric]:
        if metric is None:
            lines += ["", f"METRIC {name}:"]
        lines += _totals(scores, name)
    return "\n".join(lines)


def _totals(scores: Scores, metric: str) -> Iterator[str]:
    yield from ("", "====== TOTALS =======")
    yield from _line("Identification of Mentions", scores.counts["mentions"])
    if metric == "blanc":
        score = scores["blanc"]
        yield from ("", "Coreference:")
        yield from _line("Coreference links", scores.counts["pairwise"])
        yield from _line("Non-coreference links", scores.counts["blanc"])
        yield from _line("BLANC", Counts(score.recall, 1, score.precision, 1), score)
    else:
        yield from _line("Coreference", scores.counts[metric])


def _line(label: str, counts: Counts, score: Score | None = None) -> tuple[str, str]:
    recall, precision, f1 = (_truncated(value) for value in score or counts.score())
    found, wanted, right, given = (_number(count) for count in counts)
    fractions = f"Recall: ({found} / {wanted}) {recall}%\tPrecision: ({right} / {given}) {precision}%"
    return f"{label}: {fractions}\tF1: {f1}%", _RULE


def _truncated(fraction: float) -> str:
    return _number(int(fraction * 10000) / 100)


def _number(value: float) -> str:
    """As Perl prints it, but never with an exponent, which readers do not expect."""
    text = f"{value:.15g}"
    return f"{value:.15f}".rstrip("0").rstrip(".") if "e" in text else text


def gap_reference_output(scores: Scores, rows: Mapping[str, int]) -> str:
    return "\n".join(_gap_lines(scores, rows))


def _gap_lines(scores: Scores, rows: Mapping[str, int]) -> Iterator[str]:
    for label, name in (("Overall", "gap"), ("Masculine", "gap_masculine"), ("Feminine", "gap_feminine")):
        recall, precision, f1 = (100 * value for value in scores[name])
        right, wanted, _, given = scores.counts[name]
        yield f"{label} recall: {recall:.1f} precision: {precision:.1f} f1: {f1:.1f}"
        yield f"\t\ttp {right:.0f}\tfp {given - right:.0f}"
        yield f"\t\tfn {wanted - right:.0f}\ttn {2 * rows.get(name, 0) - wanted - given + right:.0f}"
    bias = ratio(scores["gap_feminine"].f1, scores["gap_masculine"].f1)
    yield f"Bias (F/M): {bias:.2f}" if bias else "Bias (F/M): -"
