"""Read older formats of weights as the current one."""

from __future__ import annotations

import json
from importlib.resources import files
from typing import Any

import numpy as np

from kbcoref.ranker.descriptions import DESCRIPTION_COLUMNS
from kbcoref.ranker.encoder.bases import ROBERTA
from kbcoref.ranker.encoder.joining import OUTPUT

Header = dict[str, Any]
Arrays = dict[str, np.ndarray]


def from_format_1(header: Header, arrays: Arrays) -> tuple[Header, Arrays, Arrays]:
    """Gives the header, the head and the encoder's changes."""
    header, arrays = _with_descriptions(_with_inputs(header) | {"guided": True}, arrays)
    if "encoded" not in arrays:
        return header | {"base": None}, arrays, {}
    # The head narrowed the states of an untuned RoBERTa itself. That step now ends the encoder.
    head = dict(arrays)
    encoder = {name: head.pop(name.replace("output", "encoded")) for name in OUTPUT}
    head["encoded"] = np.eye(len(encoder["output.bias"]), dtype=np.float32)
    head["encoded.bias"] = np.zeros_like(encoder["output.bias"])
    return header | {"base": ROBERTA.name}, head, encoder


def _with_descriptions(header: Header, arrays: Arrays) -> tuple[Header, Arrays]:
    """Format 1 was not told how descriptions fit names, so those inputs get no weight."""
    columns = {name: list(values) for name, values in DESCRIPTION_COLUMNS.items()}
    inputs = header["inputs"] | {"pair": header["inputs"]["pair"] | columns}
    rows = sum(len(values) - 1 for values in columns.values())
    return header | {"inputs": inputs}, arrays | {"pair": np.pad(arrays["pair"], ((0, rows), (0, 0)))}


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
    return {**header, "format": 2, "vocabulary": vocabulary, "inputs": then["inputs"]}
