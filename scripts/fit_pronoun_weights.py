"""Fit the default pronoun algorithm's weights, and rewrite them in kbcoref/pronouns/weights.py.

    python scripts/fit_pronoun_weights.py gap-development.tsv ontogum/train.jsonl --people litbank/train.jsonl

The texts are resolved with the present weights, so run it again after a large change.
"""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from scipy import optimize, sparse

from kbcoref.clusters.clustering import Clustering
from kbcoref.document import Mention, Span
from kbcoref.evaluation.key import Key, key_chains
from kbcoref.formats import read_corpus
from kbcoref.inputs import GapQuestion, InputDocument
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.options import make_options
from kbcoref.parsing.tree import Parse
from kbcoref.pipeline import Pipeline
from kbcoref.pronouns import weights
from kbcoref.pronouns.factors import Position
from kbcoref.pronouns.salience import Option, Salience, column_of

FACTORS = {factor: number for number, factor in enumerate(weights.WEIGHTS)}
COLUMNS = list(weights.COLUMNS)
POINTS = 10
# Each weight is a part that the columns share plus a part of its own, which is held closer to zero.
SHARED_PENALTY, OWN_PENALTY = 1.0, 4.0
# Fiction has so many pronouns that it would drown the other genres.
PEOPLE_ONLY_SHARE = 0.3
# No antecedent is one option against many, so the likeliest option declines too often for the best F1.
EAGERNESS = {weights.PEOPLE: 0, weights.THINGS: 7, weights.PLURALS: 5}


class Example(NamedTuple):
    column: int
    options: list[Option]
    right: list[bool]
    share: float


def gap_labels(
    question: GapQuestion, pronoun: CandidateMention, options: list[Option], chains: Clustering
) -> list[bool]:
    """A row whose answer is neither name says too little to learn from."""
    if pronoun.head.start != question.pronoun.start or not any(question.answers or ()):
        return []
    name = question.a if question.answers and question.answers[0] else question.b
    return [
        antecedent is not None
        and any(name.start <= p.head.start < name.end and not p.members for p in chains[antecedent].mentions)
        for antecedent, _ in options
    ]


def chain_labels(key: Key, parse: Parse, pronoun: CandidateMention, options: list[Option]) -> list[bool]:
    def twin(mention: CandidateMention) -> Span | None:
        head = Span(mention.head.start, mention.head.end)
        return key.twin(Mention(*parse.span(mention.first, mention.last), mention.text, mention.kind, head))

    own = twin(pronoun)
    right = [antecedent is not None and key.together(own, twin(antecedent)) for antecedent, _ in options]
    is_out_of_reach = own is not None and key.chains[key.chain_of[own]][0] != own
    if not any(right) and not (is_out_of_reach and column_of(pronoun) == weights.PEOPLE):
        right[-1] = True
    return right


def examples(pipeline: Pipeline, document: InputDocument, parse: Parse, people_only: bool) -> list[Example]:
    found = []
    key = Key(key_chains(document, singletons=False), parse)
    list_options = Salience.options

    def record(salience: Salience, position: Position) -> list[Option]:
        pronoun, options = position.pronoun, list_options(salience, position)
        if document.question is not None:
            right = gap_labels(document.question, pronoun, options, salience.clusters)
        else:
            right = chain_labels(key, parse, pronoun, options)
        column = column_of(pronoun)
        if any(right) and (column == weights.PEOPLE or not people_only):
            found.append(
                Example(COLUMNS.index(column), options, right, PEOPLE_ONLY_SHARE if people_only else 1)
            )
        return options

    with mock.patch.object(Salience, "options", record):
        pipeline.run_sieves(parse)
    return found


def fit(data: list[Example]) -> np.ndarray:
    """Maximise the probability of the right options under a softmax. A row a column, 0 where never seen."""
    size = len(FACTORS)
    options = [(example.column, option) for example in data for option in example.options]
    cells = [(i, column * size + FACTORS[f]) for i, (column, o) in enumerate(options) for f in o.factors]
    counts = sparse.csr_matrix((np.ones(len(cells)), np.array(cells).T), (len(options), len(COLUMNS) * size))
    right = np.array([label for example in data for label in example.right])
    owner = np.repeat(np.arange(len(data)), [len(example.options) for example in data])
    shares = np.array([example.share for example in data])
    penalties = np.repeat([SHARED_PENALTY] + [OWN_PENALTY] * len(COLUMNS), size)

    def by_column(parts: np.ndarray) -> np.ndarray:
        return parts[:size] + parts[size:].reshape(len(COLUMNS), size)

    def loss(parts: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(counts @ by_column(parts).ravel())
        of_all, of_right = np.bincount(owner, odds), np.bincount(owner, odds * right)
        slope = counts.T @ (shares[owner] * odds * (1 / of_all[owner] - right / of_right[owner]))
        slopes = np.concatenate([slope.reshape(len(COLUMNS), size).sum(axis=0), slope])
        return shares @ np.log(of_all / of_right) + penalties @ parts**2 / 2, slopes + penalties * parts

    best = optimize.minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B").x
    seen = np.asarray(counts.sum(axis=0)).reshape(len(COLUMNS), size) > 0
    table = np.rint(POINTS * by_column(best) * seen).astype(int)
    table[:, FACTORS["threshold"]] -= [EAGERNESS[column] for column in COLUMNS]
    return table


def rewrite(table: np.ndarray) -> None:
    def row(line: re.Match[str]) -> str:
        return f'    "{line[1]}": {tuple(table[:, FACTORS[line[1]]].tolist())},'

    path = Path(weights.__file__)
    path.write_text(re.sub(r'(?m)^    "(.+)": \(.+\),$', row, path.read_text("utf-8")), "utf-8")


def read(pipeline: Pipeline, paths: Iterable[str], people_only: bool) -> list[Example]:
    documents = (document for path in paths for document in read_corpus(path))
    return [e for d in documents for e in examples(pipeline, d, pipeline.parse(d), people_only)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the default pronoun algorithm's weights.")
    parser.add_argument("corpora", nargs="+", metavar="CORPUS")
    parser.add_argument("--people", nargs="*", default=[], help='corpora to use for "he" and "she" only')
    arguments = parser.parse_args()
    pipeline = Pipeline(make_options(pronouns="salience"))
    data = read(pipeline, arguments.corpora, False) + read(pipeline, arguments.people, True)
    rewrite(fit(data))
    print(f"Fitted {len(FACTORS)} factors to {len(data)} pronouns.")


if __name__ == "__main__":
    main()
