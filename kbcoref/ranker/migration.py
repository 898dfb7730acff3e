"""Convert weights of the older formats as they load. Nothing else knows of those formats."""

from __future__ import annotations

import json
from dataclasses import asdict, replace
from importlib.resources import files
from typing import Any

import numpy as np

from kbcoref.encoder.bases import E5_SMALL, ROBERTA
from kbcoref.encoder.joining import OUTPUT

Header = dict[str, Any]
Arrays = dict[str, np.ndarray]

# Format 2 named its encoder and its priors. These were their numbers.
_BASES = {
    ROBERTA.name: replace(
        ROBERTA,
        looking_back=(
            (2, 4), (3, 4), (4, 9), (4, 11), (5, 4), (5, 6), (6, 2), (6, 7), (6, 9), (6, 10), (7, 9), (8, 6),
        ),
        looking_ahead=((1, 6), (3, 8), (4, 8), (4, 9), (5, 0), (5, 6), (6, 8), (7, 4)),
        layers=9, window=320, context=56,
    ),
    E5_SMALL.name: replace(
        E5_SMALL,
        looking_back=(
            (5, 0), (5, 3), (5, 4), (6, 0), (6, 1), (6, 2), (7, 0), (7, 1), (7, 3), (7, 4), (7, 5), (7, 6),
        ),
        looking_ahead=((5, 1), (5, 2), (6, 0), (6, 2), (7, 0), (7, 1), (7, 2), (7, 6)),
        layers=8, heads=8, window=256, context=48,
    ),
}  # fmt: skip
_GENDER_ONLY = {"other_gender": 0.1}
_PRIORS = _GENDER_ONLY | {
    "other_pronoun": 0.7, "related": 0.5, "other_name": 0.5, "unrelated": 0.5, "contrast": 0.2,
    "filtered": 0.2,
}  # fmt: skip
_GUIDED_PRIORS = {
    "hybrid": {
        "supported": 3, "subject_after_subject": 100, "he_or_she": 2.2, "other_pronoun": 0.6, "related": 0.8,
        "other_name": 0.25, "unrelated": 0.03, "contrast": 0.03, "filtered": 0.5, "ruled_boundary": 3,
        "other_gender": 2.2, "supported_pronoun": 3,
    },
    "accurate": {
        "supported": 3, "subject_after_subject": 10, "he_or_she": 2.2, "other_pronoun": 0.7, "related": 0.9,
        "other_name": 0.9, "unrelated": 0.7, "contrast": 0.15, "other_gender": 2.2, "supported_pronoun": 3,
    },
}  # fmt: skip


def converted(header: Header, arrays: Arrays, encoder: Arrays) -> tuple[Header, Arrays, Arrays]:
    """The header, the network's arrays and the encoder's, in today's format."""
    if header["format"] == 1:
        header, arrays, encoder = _from_format_1(header, arrays)
    return _from_format_2(header) if header["format"] == 2 else header, arrays, encoder


def _from_format_2(header: Header) -> Header:
    priors = _GUIDED_PRIORS[header["engine"]] if header["guided"] else _PRIORS
    slope, intercept = header["calibration"]
    return header | {
        "format": 3,
        "sizes": [*header["sizes"], [1, 2]],
        "inputs": header["inputs"] | {"spacy": True},
        "base": header["base"] and asdict(_BASES[header["base"]]),
        "priors": priors if header.get("uses_priors", True) else _GENDER_ONLY,
        "calibration": {"links": {"odds": slope, "bias": intercept}},
    }


def _from_format_1(header: Header, arrays: Arrays) -> tuple[Header, Arrays, Arrays]:
    header = _with_inputs(header) | {"format": 2, "guided": True}
    if "encoded" not in arrays:
        return header | {"base": None}, arrays, {}
    # The network narrowed the states of an untuned RoBERTa itself. That step now ends the encoder.
    network = dict(arrays)
    encoder = {name: network.pop(name.replace("output", "encoded")) for name in OUTPUT}
    network["encoded"] = np.eye(len(encoder["output.bias"]), dtype=np.float32)
    network["encoded.bias"] = np.zeros_like(encoder["output.bias"])
    return header | {"base": ROBERTA.name}, network, encoder


def _with_inputs(header: Header) -> Header:
    """Format 1 named sieves and rules, and listed no inputs. `format_1.json` says what they were."""
    then = json.loads(files(__package__).joinpath("format_1.json").read_text(encoding="utf-8"))
    families = then["families"]

    def renamed(value: str) -> str:
        sieve, _, rule = value.partition(" ")
        return f"{families[sieve]}/{rule}" if rule else families[sieve]

    vocabulary = dict(header["vocabulary"])
    for field in ("linked by", "antecedent for"):
        vocabulary[field] = {value and renamed(value): row for value, row in vocabulary[field].items()}
    return {**header, "vocabulary": vocabulary, "inputs": then["inputs"]}
