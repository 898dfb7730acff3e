"""Fit the weights that choose a quotation's speaker and addressee to LitBank's quotations.

Each document is seen twice, resolved by the sieves and by the default engine. The signs depend on the
choices for earlier speeches, so choosing and fitting take turns.
"""

from __future__ import annotations

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax
from shipped.corpora import Json, read_lines, write_lines

import kbcoref.story
from kbcoref.clusters.clustering import Cluster
from kbcoref.clusters.context import Context
from kbcoref.formats import read_corpus
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.options import Options
from kbcoref.pipeline import Pipeline
from kbcoref.sieves.verdicts import verdicts_of
from kbcoref.story.attributing import ADDRESSEE, SPEAKER, WEIGHTS, Attribution
from kbcoref.story.scenes import Signs
from kbcoref.story.untangling import untangled

ROUNDS, PULL = 3, 1.0


class Case(NamedTuple):
    role: str
    # The last option is nobody.
    options: list[Signs]
    right: list[bool]


def resolved(rows: list[Json]) -> Iterator[tuple[Json, Context]]:
    pipeline = Pipeline(Options())
    assert pipeline.ranker
    unrevised: list[Context] = []

    def keep(context: Context) -> Context:
        unrevised.append(context)
        return context

    with tempfile.TemporaryDirectory() as folder:
        documents = read_corpus(write_lines(Path(folder, "rows.jsonl"), rows), labels=False)
        for row, document in zip(rows, documents, strict=True):
            context = pipeline.run_sieves(pipeline.parse(document))
            pipeline.ranker.resolve(context, verdicts_of(context), pipeline.calibration, revise=keep)
            yield row, context
            yield row, unrevised.pop()


def cases(row: Json, context: Context) -> Iterator[Case]:
    # The smallest labelled mention that holds a token.
    character_at: dict[int, str] = {}
    for first, last, character in sorted(row["mentions"], key=lambda one: one[0] - one[1]):
        character_at |= dict.fromkeys(range(first, last + 1), character)

    def usual(mentions: list[CandidateMention]) -> str | None:
        votes = Counter(character_at[m.head.index] for m in mentions if m.head.index in character_at)
        return max(votes, key=votes.__getitem__, default=None)

    def case(role: str, options: dict[Cluster, Signs], character: str) -> Case:
        right = [usual(chain.mentions) == character for chain in options]
        return Case(role, [*options.values(), {"nobody": 1}], [*right, not any(right)])

    attribution = Attribution(untangled(context))
    attribution.attribute()
    for number, speech in enumerate(attribution.speeches):
        middle = sum(speech.parts[0]) // 2
        speaker = next((who for first, last, who in row["quotes"] if first <= middle <= last), None)
        if speaker and (speech.tag is None or speech.is_tag_doubtful):
            yield case(SPEAKER, attribution.scene.speakers(number), speaker)
        if speaker and (addressee := usual(speech.hearers + speech.vocatives)):
            yield case(ADDRESSEE, attribution.scene.addressees(number), addressee)


def fit(train: list[Case]) -> dict[str, float]:
    names = sorted({sign for case in train for signs in case.options for sign in signs})
    tables = [np.array([[signs.get(name, 0) for name in names] for signs in c.options], float) for c in train]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, gradient = PULL * (weights**2).sum(), 2 * PULL * weights
        for table, case in zip(tables, train, strict=True):
            scores = table @ weights
            total += logsumexp(scores) - logsumexp(scores[case.right])
            gradient += softmax(scores) @ table - softmax(scores[case.right]) @ table[case.right]
        return total, gradient

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", tol=1e-5).x
    return dict(zip(names, found.round(2).tolist(), strict=True))


def refit(documents: list[tuple[Json, Context]]) -> None:
    for _ in range(ROUNDS):
        found = [case for row, context in documents for case in cases(row, context)]
        for role in (SPEAKER, ADDRESSEE):
            WEIGHTS[role] = fit([case for case in found if case.role == role])
    Path(kbcoref.story.__file__).with_name("weights.json").write_text(json.dumps(WEIGHTS, indent=2) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the train part of litbank-quotes")
    refit(list(resolved(read_lines(parser.parse_args().corpus))))


if __name__ == "__main__":
    main()
