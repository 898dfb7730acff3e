from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from kbcoref.ranker.encoder.base_files import read_base
from kbcoref.ranker.encoder.quantising import DAMPING, quantised, unquantised
from kbcoref.ranker.encoder.running import Encoder
from tests.ranker.encoder import toy
from tests.support import require


@pytest.fixture
def model(tmp_path):
    base = toy.write_base(tmp_path / "base")
    return base, read_base(base, tmp_path / "base") | toy.changes()


def merged(arrays):
    return arrays | {"3.mix": arrays["3.mix"] + arrays["3.mix.down"] @ arrays["3.mix.up"]}


def error(found, expected):
    return np.std(found.astype(float) - expected) / np.std(expected.astype(float), axis=0).mean()


def test_bytes_give_nearly_what_floats_give(model):
    base, arrays = model
    arrays["2.widen" + DAMPING] = np.linspace(1, 2, toy.WIDTH, dtype=np.float32)
    exact = Encoder(base, merged(arrays))(toy.WORDS, toy.pairs())
    for stored in (quantised(arrays), unquantised(quantised(arrays))):
        assert error(Encoder(base, stored)(toy.WORDS, toy.pairs()).states, exact.states) < 0.1
    assert error(Encoder(base, arrays)(toy.WORDS, toy.pairs()).states, exact.states) > 0.3


def test_two_products_of_bytes_cannot_overflow_on_a_processor_without_vnni(model):
    matrices = [a for name, a in quantised(model[1]).items() if a.dtype == np.int8 and name != "pieces"]
    assert len(matrices) == 4 * toy.LAYERS
    assert all(2 * 255 * int(np.abs(matrix).max()) < 2**15 for matrix in matrices)


def test_remembering_changes_nothing(model):
    encoder = Encoder(model[0], quantised(model[1]))
    fresh = encoder(toy.WORDS, toy.pairs())
    encoder.remember()
    for _ in range(2):
        assert all(map(np.array_equal, encoder(toy.WORDS, toy.pairs()), fresh))


def test_training_and_resolving_read_a_text_alike(model):
    require(find_spec("torch"), "needs the extra [train]")
    import torch

    from kbcoref.training.transformer import Transformer

    base, arrays = model
    with torch.no_grad():
        states, attention = Transformer(base, arrays, 2, 0)(
            [toy.WORDS[:9], toy.WORDS], [toy.pairs(9), toy.pairs()]
        )
    expected = Encoder(base, merged(arrays))(toy.WORDS, toy.pairs())
    assert error(states[9:].numpy(), expected.states) < 0.05
    assert expected.attention.std() > 5
    assert np.abs(attention[18:].numpy() - expected.attention).max() < 3


def test_slimming_drops_the_units_that_do_nothing_and_keeps_the_watched_heads(model):
    require(find_spec("torch"), "needs the extra [train]")
    from kbcoref.training.slimming import slimmed

    base, arrays = model[0], {n: a for n, a in model[1].items() if not n.endswith((".down", ".up"))}
    for layer in range(toy.LAYERS):
        arrays[f"{layer}.narrow"][::3] = arrays[f"{layer}.mix"][16:32] = 0
    narrow = replace(base, slimmed=(8, 64))
    slim = slimmed(narrow, arrays, [toy.WORDS, toy.WORDS[::-1]])
    assert (slim["0.attend"].shape, slim["0.narrow"].shape) == ((48, 96), (64, 48))
    found, expected = (Encoder(*both)(toy.WORDS, toy.pairs()) for both in ((narrow, slim), (base, arrays)))
    assert error(found.states, expected.states) < 0.02
    assert np.abs(found.attention.astype(int) - expected.attention).max() <= 1
