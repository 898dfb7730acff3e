"""Keep what a trained network has learned, when the columns that it reads have changed."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from kbcoref.encoder.joining import OUTPUT, StoredEncoder
from kbcoref.encoder.running import output_layer
from kbcoref.ranker.columns import code_count
from kbcoref.ranker.inputs import Inputs, new_inputs
from kbcoref.ranker.weights import Weights

_OF_SPACY = ("vectors", "vectors.bias", "states", "states.bias")


def carried_over(weights: Weights) -> Weights:
    """The same network on today's inputs. New ones start at zero, so it needs some training again."""
    old, new = weights.inputs, new_inputs()
    arrays = {name: array for name, array in weights.arrays.items() if name not in _OF_SPACY}
    for table in ("words", "phrases"):
        arrays[table] = _moved(arrays[table], _value_rows(old), _value_rows(new), new.vocabulary.size)
    pair_rows = _pair_rows(new)
    arrays["pair"] = _moved(arrays["pair"], _pair_rows(old), pair_rows, len(pair_rows))
    return replace(weights, inputs=new, arrays=arrays)


def on_bare_states(weights: Weights) -> Weights:
    """For tuning together with its encoder, which then has no last layer and gives out no attention."""
    assert weights.encoder is not None
    base = weights.encoder.base
    encoder = {name: array for name, array in weights.encoder.arrays.items() if name not in OUTPUT}
    arrays = {name: array for name, array in weights.arrays.items() if not name.startswith("attention")}
    if output := output_layer(weights.encoder.arrays):
        mean, matrix, bias = output
        arrays["encoded.bias"] = arrays["encoded.bias"] + (bias - mean @ matrix) @ arrays["encoded"]
        arrays["encoded"] = matrix @ arrays["encoded"]
    base = replace(base, looking_back=(), looking_ahead=())
    return replace(weights, arrays=arrays, encoder=StoredEncoder(base, encoder))


def _value_rows(inputs: Inputs) -> dict[tuple, int]:
    fields = inputs.vocabulary.fields
    return {(name, value): row for name, rows in fields.items() for value, row in rows.items()}


def _pair_rows(inputs: Inputs) -> dict[tuple, int]:
    """Code 0 has no row."""
    codes = (
        (name, code) for name, labels in inputs.pair_columns.items() for code in range(1, code_count(labels))
    )
    return {code: row for row, code in enumerate(codes)}


def _moved(table: np.ndarray, old: dict[tuple, int], new: dict[tuple, int], size: int) -> np.ndarray:
    moved = np.zeros((size, table.shape[1]), np.float32)
    for key in old.keys() & new.keys():
        moved[new[key]] = table[old[key]]
    return moved
