from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from kbcoref.encoder.base_files import read_base
from kbcoref.encoder.quantising import DAMPING, quantised, unquantised
from kbcoref.encoder.running import Encoder
from kbcoref.encoder.session import graph_path
from kbcoref.errors import ModelError
from kbcoref.reader.weights import load_reader_weights
from kbcoref.threads import at_most
from tests.encoder import toy
from tests.support import require


@pytest.fixture
def model(tmp_path):
    require(find_spec("peft") and find_spec("onnx"), "needs the extra [scripts]")
    base = toy.write_base(tmp_path / "base")
    return base, read_base(base, tmp_path / "base") | toy.changes()


def in_bytes(base, arrays):
    from scripts.shipped.graphs import graph_of

    arrays = quantised(arrays)
    return Encoder(base, arrays, graph_of(base, arrays))


def transformer_of(*model, **how):
    from scripts.shipped.transformer import Transformer

    return Transformer(*model, **how)


def in_floats(*model, **how):
    """The states of the toy passage, between two others in one batch."""
    transformer = transformer_of(*model, **how)
    batch = transformer.pack([toy.passage(toy.WORDS[:3]), toy.passage(), toy.passage(["so"])])
    return transformer(batch)[3:-1].detach().numpy()


def unchanged(arrays):
    return {name: array for name, array in arrays.items() if not name.endswith((".down", ".up"))}


def error(found, expected):
    return np.std(found.astype(float) - expected) / np.std(expected.astype(float), axis=0).mean()


def test_resolving_in_bytes_reads_a_text_as_training_does_in_floats(model):
    base, arrays = model
    exact = in_floats(base, arrays)
    arrays["2.widen" + DAMPING] = np.linspace(1, 2, toy.WIDTH, dtype=np.float32)
    assert error(in_bytes(base, arrays)(toy.passage()).states, exact) < 0.15
    assert error(in_floats(base, unquantised(quantised(arrays))), exact) < 0.15
    assert error(in_bytes(base, unchanged(arrays))(toy.passage()).states, exact) > 0.3


def test_two_products_of_bytes_cannot_overflow_on_a_processor_without_vnni(model):
    matrices = [a for name, a in quantised(model[1]).items() if a.dtype == np.int8 and name != "pieces"]
    assert len(matrices) == 4 * toy.LAYERS
    assert all(2 * 255 * int(np.abs(matrix).max()) < 2**15 for matrix in matrices)


def test_remembering_changes_nothing(model):
    encoder = in_bytes(*model)
    fresh = encoder(toy.passage(), toy.pairs())
    encoder.remember()
    for _ in range(2):
        assert all(map(np.array_equal, encoder(toy.passage(), toy.pairs()), fresh))


def test_states_and_attention_are_the_same_whatever_the_threads(model):
    encoder = in_bytes(*model)
    with at_most(1):
        alone = encoder(toy.passage(), toy.pairs())
    assert alone.attention.any()
    assert all(map(np.array_equal, encoder(toy.passage(), toy.pairs()), alone))


def test_a_shape_with_no_graph_is_refused(model):
    with pytest.raises(ModelError, match="cannot run an encoder of that shape"):
        Encoder(model[0], quantised(model[1]))


def test_the_readers_graph_is_what_the_script_writes(model):
    from scripts.shipped.graphs import graph_of

    encoder = load_reader_weights()[0].encoder
    assert graph_path(encoder.base, encoder.arrays).read_bytes() == graph_of(encoder.base, encoder.arrays)


def test_a_cue_changes_the_states(model):
    encoder = in_bytes(*model)
    assert (
        error(
            encoder(toy.passage([word.title() for word in toy.WORDS])).states, encoder(toy.passage()).states
        )
        > 0.3
    )


@pytest.mark.parametrize("how", [{}, {"frozen": 2}, {"rank": 2}], ids=["whole", "upper layers", "LoRA"])
def test_the_arrays_of_a_tuned_encoder_hold_all_that_it_learned(model, how):
    import torch

    base, arrays = model[0], unchanged(model[1])
    transformer = transformer_of(base, arrays, **how)
    batch, optimizer = transformer.pack([toy.passage()]), torch.optim.Adam(transformer.parameters(), 0.01)
    for _ in range(3):
        transformer(batch).square().mean().backward()
        optimizer.step()
    tuned, expected = transformer.arrays(), transformer(batch).detach().numpy()
    assert ("0.attend" in tuned, "3.attend" in tuned) == (not how, "rank" not in how)
    assert error(in_floats(base, arrays), expected) > 0.3
    assert error(in_floats(base, arrays | tuned), expected) < 0.001
    assert error(in_floats(base, arrays | tuned, **how), expected) < 0.001


def test_slimming_drops_the_units_that_do_nothing(model):
    from scripts.shipped.slimming import slimmed

    base = replace(model[0], looking_back=(), looking_ahead=())
    arrays = unchanged(model[1])
    for layer in range(toy.LAYERS):
        arrays[f"{layer}.narrow"][::3] = arrays[f"{layer}.mix"][16:32] = 0
    narrow, slim = slimmed(base, arrays, 8, 64, [toy.passage(), toy.passage(toy.WORDS[::-1])])
    assert (slim["0.attend"].shape, slim["0.narrow"].shape) == ((48, 96), (64, 48))
    assert error(in_floats(narrow, slim), in_floats(base, arrays)) < 0.02
