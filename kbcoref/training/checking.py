"""Score a pipeline on held-out documents, and calibrate its confidences on them, just as users run it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.clusters.calibration import Calibration, Signs
from kbcoref.evaluation.assessment import Trial
from kbcoref.evaluation.metrics import CONLL_METRICS, Scores
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.priors import SUPPORTED, Priors, kind_of_link
from kbcoref.results import make_document
from kbcoref.rewriting.naming import Namer
from kbcoref.rewriting.trust import signs_of, ways_to_name
from kbcoref.training.alignment import Aligner

_FEWEST_OUTCOMES = 200
# How hard each weight is pulled towards its present value, in outcomes' worth.
_PULL = 3.0
_NEWTON_STEPS, _SCALING_STEPS = 25, 200
_NEW = "new"
# A corpus leaves many a repeated noun unlinked, so the sieves' links between such would be fitted too low.
_HELD = (SUPPORTED, _NEW)
# It replaces all that grammar allows.
_CREDULOUS = Calibration(replacements={"bias": 30})


class Outcome(NamedTuple):
    signs: Signs
    is_right: bool


class HeldOut(NamedTuple):
    trial: Trial
    # Its corpus follows another scheme, and so can judge only "he" and "she".
    is_partial: bool = False

    def judges(self, mention: CandidateMention) -> bool:
        is_gendered = mention.pronoun is not None and mention.pronoun.base in ("he", "she")
        return self.trial.document.question is None and (is_gendered or not self.is_partial)


def score(pipeline: Pipeline, documents: Iterable[HeldOut]) -> Scores:
    return sum((trial.score(trial.resolve(pipeline), CONLL_METRICS) for trial, _ in documents), Scores())


def fitted_priors(pipeline: Pipeline, documents: Sequence[HeldOut]) -> Priors:
    """The factors under which the labelled antecedents are likeliest."""
    assert pipeline.ranker is not None
    before = pipeline.ranker.weights.priors
    rows = [row for held in documents if not held.is_partial for row in _choices(pipeline, held)]
    if len(rows) < _FEWEST_OUTCOMES:
        return before
    kinds = sorted({kind for weights, _ in rows for kind in weights} - {_NEW})
    every, right = (
        np.array([[one.get(kind, 0) for kind in (*kinds, _NEW)] for one in side])
        for side in zip(*rows, strict=True)
    )
    factors, is_held = np.ones(len(kinds) + 1), np.isin([*kinds, _NEW], _HELD)
    for _ in range(_SCALING_STEPS):
        due, expected = ((side * factors / (side @ factors)[:, None]).sum(axis=0) for side in (right, every))
        factors *= np.where(is_held, 1, ((due + _PULL / factors) / (expected + _PULL)) ** 0.5)
    return {
        **before,
        **{
            kind: round(before.get(kind, 1) * factor, 2)
            for kind, factor in zip(kinds, factors.tolist(), strict=False)
        },
    }


def _choices(pipeline: Pipeline, held: HeldOut) -> Iterator[tuple[Signs, Signs]]:
    """For each ranked mention, the probability of each kind of link: in all, and of the right ones."""
    proposed = pipeline.propose(held.trial.parse)
    if proposed.opinion is None or held.trial.document.question:
        return
    aligner = Aligner(held.trial.parse, proposed.sieved.candidates)
    aligned = aligner.align(span for chain in held.trial.key.chains for span in chain)
    chain_of = {mention: held.trial.key.chain_of[span] for span, mention in aligned.items()}
    for mention, antecedents, new in proposed.engine[-1].rankings:
        every, right = defaultdict(float, {_NEW: new}), defaultdict[str, float](float)
        for antecedent, probability in antecedents:
            kind = kind_of_link(proposed.opinion.facts, mention, antecedent)
            every[kind] += probability
            if mention in chain_of and chain_of[mention] == chain_of.get(antecedent):
                right[kind] += probability
        yield every, right or {_NEW: new + 1e-9}


def calibrate(pipeline: Pipeline, documents: Sequence[HeldOut]) -> Calibration:
    """The links first, since a replacement rests on their confidences. The pipeline takes the result."""
    before = pipeline.calibration
    links = fitted([one for held in documents for one in link_outcomes(pipeline, held)], before.links)
    pipeline.calibration = Calibration(links, before.replacements)
    outcomes = [one for held in documents for one in replacement_outcomes(pipeline, held)]
    pipeline.calibration = Calibration(links, fitted(outcomes, before.replacements))
    return pipeline.calibration


def link_outcomes(pipeline: Pipeline, held: HeldOut) -> Iterator[Outcome]:
    """Whether each link that the network chose joins two heads of one gold chain."""
    context, chains, _ = pipeline.chains(held.trial.parse)
    result = make_document("", context, chains, pipeline.calibration)
    for chain, shown in zip(chains, result.chains, strict=True):
        as_shown = dict(zip(chain.mentions, shown.mentions, strict=True))
        for mention, match in chain.matches.items():
            if match.signs and held.judges(mention):
                tally = held.trial.key.judge(as_shown[mention], as_shown[match.antecedent])
                yield Outcome(match.signs, bool(tally.right_by_head))


def replacement_outcomes(pipeline: Pipeline, held: HeldOut) -> Iterator[Outcome]:
    """Whether the gold chain of each pronoun that can be replaced uses the head word of its new name."""
    parse, key = held.trial.parse, held.trial.key
    context, chains, _ = pipeline.chains(parse)
    edited = {edit.start for edit in make_document("", context, chains, _CREDULOUS).edits}
    namer = Namer(context)
    texts = [" | ".join(parse.text[start:end] for start, end in chain).lower() for chain in key.chains]
    for chain in chains:
        naming = namer.choose(chain.mentions)
        ways = ways_to_name(chain, naming)
        for mention in chain.mentions:
            if naming.mention and mention.pronoun and mention.head.start in edited and held.judges(mention):
                word = re.escape(parse.text[naming.mention.head.start : naming.mention.head.end].lower())
                gold = key.chain_of.get(parse.span(mention.first, mention.last))
                is_right = gold is not None and bool(re.search(rf"(?<!\w){word}(?!\w)", texts[gold]))
                yield Outcome(signs_of(mention, ways[mention], naming), is_right)


def fitted(outcomes: Sequence[Outcome], before: Signs) -> Signs:
    """A logistic regression, by Newton's method."""
    if len(outcomes) < _FEWEST_OUTCOMES:
        return before
    names = ["bias", *sorted({name for signs, _ in outcomes for name in signs})]
    x = np.array([[1, *(signs.get(name, 0) for name in names[1:])] for signs, _ in outcomes], float)
    right = np.array([outcome.is_right for outcome in outcomes])
    start = np.array([before.get(name, 0) for name in names], float)
    weights = np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-(x @ weights).clip(-30, 30)))
        curvature = (x.T * chances * (1 - chances)) @ x + _PULL * np.eye(len(names))
        weights += np.linalg.solve(curvature, x.T @ (right - chances) - _PULL * (weights - start))
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
