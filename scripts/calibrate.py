"""Fit the shipped engines' confidences, on documents that no network was trained on.

It prints the precision and recall of the replacements at each threshold, by cross-validation.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from shipped import written

import kbcoref.clusters
from kbcoref.clusters.calibration import Calibration, chance
from kbcoref.clusters.confidence import CALIBRATION_NAME
from kbcoref.evaluation.assessment import Trial
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument
from kbcoref.options import ENGINES, make_options
from kbcoref.pipeline import Pipeline
from kbcoref.ranker.weights import load_weights, shipped_path
from kbcoref.training.checking import HeldOut, calibrate, fitted, fitted_priors, replacement_outcomes

# Whether each follows another scheme. WikiCoref is left out, so that it can check the result.
CORPORA = {"ontogum": False, "litbank": True, "gicoref": True}
THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9)
FOLDS = 5


def documents(data: Path) -> Iterator[tuple[InputDocument, bool]]:
    for name, is_partial in CORPORA.items():
        yield from ((document, is_partial) for document in read_corpus(data / "corpora" / name / "dev.jsonl"))
    yield from ((text.document, False) for text in written.texts(held_out=True))


def report(pipeline: Pipeline, held: list[HeldOut]) -> None:
    folds = [
        [one for doc in held[n::FOLDS] for one in replacement_outcomes(pipeline, doc)] for n in range(FOLDS)
    ]
    judged = []
    for fold in folds:
        weights = fitted(
            [one for other in folds if other is not fold for one in other], Calibration().replacements
        )
        judged += [(chance(weights, signs), is_right) for signs, is_right in fold]
    for least in THRESHOLDS:
        kept = [is_right for likelihood, is_right in judged if likelihood >= least]
        share = sum(kept) / sum(is_right for _, is_right in judged)
        precision = sum(kept) / len(kept)
        print(f"  From {least}: {precision:.1%} of {len(kept)} are right, and {share:.1%} of those stay.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpora/")
    parser.add_argument("--engines", nargs="+", choices=ENGINES, default=ENGINES)
    arguments = parser.parse_args()
    for engine in arguments.engines:
        print(engine)
        pipeline = Pipeline(make_options(engine=engine, starter_only=True))
        pipeline.calibration = Calibration()
        if pipeline.ranker and pipeline.ranker.encoder and not pipeline.ranker.reads_parse:
            pipeline.ranker.encoder.remember(2000)
        held = [
            HeldOut(Trial(document, pipeline.parse(document), singletons=False), is_partial)
            for document, is_partial in documents(arguments.data)
        ]
        if pipeline.ranker:
            pipeline.ranker.weights.priors = {}
            pipeline.ranker.weights.priors = fitted_priors(pipeline, held)
            print(" ", pipeline.ranker.weights.priors)
        calibration = calibrate(pipeline, held)
        report(pipeline, held)
        if pipeline.ranker is None:
            path = Path(kbcoref.clusters.__file__).with_name(CALIBRATION_NAME)
            path.write_text(json.dumps(calibration.replacements, indent=1) + "\n", encoding="utf-8")
        else:
            weights = load_weights(engine)
            weights.priors, weights.calibration = pipeline.ranker.weights.priors, calibration
            weights.save(shipped_path(engine), encoder_apart=True)


if __name__ == "__main__":
    main()
