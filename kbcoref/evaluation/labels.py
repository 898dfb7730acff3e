"""How metrics and figures are written for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from kbcoref.evaluation.examples import Example
from kbcoref.evaluation.metrics import Scores

METRICS = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAF-m",
    "ceafe": "CEAF-e",
    "blanc": "BLANC",
    "lea": "LEA",
    "pairwise": "Pairwise",
    "bcub_0": "B³_0",
    "bcub_all": "B³_all",
    "bcub_rn": "B³_r&n",
    "bcub_sys": "B³_sys",
    "ceaf_rn": "CEAF_r&n",
    "ceaf_sys": "CEAF_sys",
    "gap": "GAP",
    "gap_feminine": "GAP feminine",
    "gap_masculine": "GAP masculine",
}
ONE_DOCUMENT = "The bootstrap resamples documents, so the intervals of a single document mean nothing."
NO_LABELS = "The documents have no labels, so nothing says whether a change is right."


def headline(scores: Scores) -> str:
    return "GAP F1" if scores.conll is None else "CoNLL F1"


def percent(fraction: float, places: int = 2) -> str:
    return f"{100 * fraction:.{places}f}"


def signed(fraction: float) -> str:
    points = round(100 * fraction, 2)
    return f"{points:+.2f}" if points else "0.00"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def changed(maker: str, changes: Iterable[Example]) -> str:
    kinds = Counter(change.kind for change in changes)
    links, names, ids = (counted(kinds[kind], kind) for kind in ("link", "name", "id"))
    return f"{maker} changed {links}, {names} and {ids}" if kinds else f"{maker} changed nothing"
