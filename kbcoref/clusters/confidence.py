"""A link's confidence: the precision of its rule, as `scripts/measure_rules.py` measured it."""

from __future__ import annotations

import json
from functools import cache
from importlib.resources import files

from kbcoref.clusters.calibration import Calibration

TABLE_NAME = "precision.json"
CALIBRATION_NAME = "calibration.json"
FORMAT = 1
# For a sieve that made no link in the corpora.
UNMEASURED = 0.5


@cache
def confidence(sieve: str, rule: str) -> float:
    """A rule that made no link in the corpora has its sieve's precision."""
    if rule == "lexicon":
        return 1.0  # the user said so
    row = _table().get(sieve)
    if row is None:
        return UNMEASURED
    return float(row["rules"].get(rule, row)["precision"])


@cache
def sieves_calibration() -> Calibration:
    """For replacements, as `scripts/calibrate.py` fitted it."""
    text = files(__package__).joinpath(CALIBRATION_NAME).read_text(encoding="utf-8")
    return Calibration(replacements=json.loads(text))


@cache
def _table() -> dict[str, dict]:
    text = files(__package__).joinpath(TABLE_NAME).read_text(encoding="utf-8")
    return dict(json.loads(text)["sieves"])
