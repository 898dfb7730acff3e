"""Score a ranker on held-out documents, and calibrate its confidence on them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from kbcoref.document import Document
from kbcoref.evaluation.assessment import Trial
from kbcoref.evaluation.key import links
from kbcoref.evaluation.metrics import CONLL_METRICS, Scores
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.ranker.engine import Ranker
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, encoded
from kbcoref.ranker.weights import Weights
from kbcoref.results import make_document

_UNCALIBRATED = (1.0, 0.0)
_FEWEST_LINKS = 200


@dataclass(slots=True)
class HeldOut:
    trial: Trial
    facts: Facts
    features: Features

    def encoded(self, encoder: Encoder | None) -> HeldOut:
        return replace(self, features=encoded(self.features, encoder))


def score(weights: Weights, documents: Sequence[HeldOut]) -> Scores:
    return sum(
        (trial.score(result, CONLL_METRICS) for trial, result in _results(weights, documents)), Scores()
    )


def calibration(weights: Weights, documents: Sequence[HeldOut]) -> tuple[float, float]:
    """A logistic fit of whether a link joins two heads of one gold chain to the ranker's own odds."""
    judged = [
        (mention.link.confidence, trial.key.judge(mention, antecedent).right_by_head)
        for trial, result in _results(replace(weights, calibration=_UNCALIBRATED), documents)
        if trial.document.question is None
        for mention, antecedent in links(result)
        if mention.link and mention.link.runner_up
    ]
    if len(judged) < _FEWEST_LINKS:
        return weights.calibration
    confidence, right = np.array(judged).T
    odds = logit(confidence.clip(1e-3, 1 - 1e-3))

    def surprise(line: np.ndarray) -> float:
        return float(-np.log(expit((line[0] * odds + line[1]) * (2 * right - 1)) + 1e-9).mean())

    slope, intercept = minimize(surprise, _UNCALIBRATED, bounds=[(0.05, 5), (-5, 5)]).x
    return round(float(slope), 3), round(float(intercept), 3)


def _results(weights: Weights, documents: Sequence[HeldOut]) -> Iterator[tuple[Trial, Document]]:
    ranker = Ranker(weights)
    for held in documents:
        chains = ranker.link(held.facts, held.features)
        yield held.trial, make_document(held.trial.document.id, held.facts.context, chains)
