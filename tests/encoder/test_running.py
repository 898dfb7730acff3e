from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from kbcoref.encoder.base_files import read_base
from kbcoref.encoder.quantising import DAMPING, quantised, unquantised
from kbcoref.encoder.running import Encoder
from tests.encoder import toy
from tests.support import require


@pytest.fixture
def model(tmp_path):
    base = toy.write_base(tmp_path / "base")
    return base, read_base(base, tmp_path / "base") | toy.changes()


def merged(arrays):
    whole = {name: array for name, array in arrays.items() if not name.endswith((".down", ".up"))}
    return whole | {"3.mix": arrays["3.mix"] + arrays["3.mix.down"] @ arrays["3.mix.up"]}


def error(found, expected):
    return np.std(found.astype(float) - expected) / np.std(expected.astype(float), axis=0).mean()


def test_bytes_give_nearly_what_floats_give(model):
    base, arrays = model
    arrays["2.widen" + DAMPING] = np.linspace(1, 2, toy.WIDTH, dtype=np.float32)
    exact = Encoder(base, merged(arrays))(toy.passage(), toy.pairs())
    for stored in (quantised(arrays), unquantised(quantised(arrays))):
        assert error(Encoder(base, stored)(toy.passage(), toy.pairs()).states, exact.states) < 0.15


def test_two_products_of_bytes_cannot_overflow_on_a_processor_without_vnni(model):
    matrices = [a for name, a in quantised(model[1]).items() if a.dtype == np.int8 and name != "pieces"]
    assert len(matrices) == 4 * toy.LAYERS
    assert all(2 * 255 * int(np.abs(matrix).max()) < 2**15 for matrix in matrices)


def test_remembering_changes_nothing(model):
    encoder = Encoder(model[0], quantised(model[1]))
    fresh = encoder(toy.passage(), toy.pairs())
    encoder.remember()
    for _ in range(2):
        assert all(map(np.array_equal, encoder(toy.passage(), toy.pairs()), fresh))


def test_floats_take_the_low_rank_changes_too(model):
    base, arrays = model
    unchanged = {name: array for name, array in arrays.items() if not name.endswith((".down", ".up"))}
    found, expected, plain = (
        Encoder(base, own)(toy.passage()).states for own in (arrays, merged(arrays), unchanged)
    )
    assert error(found, expected) < 0.01 < 0.3 < error(plain, expected)


def test_a_cue_changes_the_states(model):
    encoder = Encoder(*model)
    assert (
        error(
            encoder(toy.passage([word.title() for word in toy.WORDS])).states, encoder(toy.passage()).states
        )
        > 0.3
    )


def test_training_and_resolving_read_a_text_alike(model):
    require(find_spec("torch"), "needs the extra [train]")
    from scripts.shipped.transformer import Transformer

    transformer = Transformer(*model)
    states = transformer(transformer.pack([toy.passage(toy.WORDS[:3]), toy.passage(), toy.passage(["so"])]))
    assert error(states[3:-1].detach().numpy(), Encoder(*model)(toy.passage()).states) < 0.02


def test_slimming_drops_the_units_that_do_nothing(model):
    require(find_spec("torch"), "needs the extra [train]")
    from scripts.shipped.slimming import slimmed

    base = replace(model[0], looking_back=(), looking_ahead=())
    arrays = {name: array for name, array in model[1].items() if not name.endswith((".down", ".up"))}
    for layer in range(toy.LAYERS):
        arrays[f"{layer}.narrow"][::3] = arrays[f"{layer}.mix"][16:32] = 0
    narrow, slim = slimmed(base, arrays, 8, 64, [toy.passage(), toy.passage(toy.WORDS[::-1])])
    assert (slim["0.attend"].shape, slim["0.narrow"].shape) == ((48, 96), (64, 48))
    found, expected = (Encoder(*both)(toy.passage()) for both in ((narrow, slim), (base, arrays)))
    assert error(found.states, expected.states) < 0.02
