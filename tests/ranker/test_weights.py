import json
import pickle
from dataclasses import replace

import numpy as np
import pytest

from kbcoref.errors import ModelError
from kbcoref.ranker import weights as stored
from kbcoref.ranker.vocabulary import UNKNOWN
from kbcoref.ranker.weights import load_weights
from tests.released.observing import HERE as RELEASED
from tests.support import resolve


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
def test_shipped_weights_are_small_and_finite(engine):
    arrays = load_weights(engine).arrays.values()
    assert all(np.isfinite(array).all() for array in arrays)
    assert 2 * sum(array.size for array in arrays) < 5_000_000


def test_weights_read_back(tmp_path):
    weights = load_weights("hybrid")
    weights.save(tmp_path / "copy")
    copy = load_weights("hybrid", tmp_path / "copy")
    assert (copy.calibration, copy.inputs.vocabulary.fields) == (
        weights.calibration,
        weights.inputs.vocabulary.fields,
    )
    assert all((copy.arrays[name] == array).all() for name, array in weights.arrays.items())
    assert copy.encoder.digest() == weights.encoder.digest()


def test_weights_keep_their_priors_and_their_encoders_shape(tmp_path):
    weights = load_weights("hybrid")
    base = replace(weights.encoder.base, window=64)
    replace(weights, priors={"contrast": 0.25}, encoder=replace(weights.encoder, base=base)).save(
        tmp_path / "w"
    )
    copy = load_weights("hybrid", tmp_path / "w")
    assert (copy.priors, copy.encoder.base, copy.shares_reader) == ({"contrast": 0.25}, base, False)


def test_a_users_weights_share_the_readers_pass_until_the_reader_changes(saved):
    assert load_weights("hybrid", saved).shares_reader
    text = "The ferry left the pier. It reached the island at noon."
    with_header(saved, header_of(saved) | {"encoder": "of an earlier reader"})
    assert not load_weights("hybrid", saved).shares_reader
    assert resolve(text, engine="hybrid", weights=saved).chains == resolve(text, engine="hybrid").chains != []


def test_a_network_is_refused_beside_another_encoder_or_none(tmp_path):
    load_weights("accurate").save(tmp_path / "w.npz", encoder_apart=True)
    np.savez(tmp_path / "w.encoder.npz", output=np.zeros(1))
    with pytest.raises(ModelError, match="is not the encoder of"):
        load_weights("accurate", tmp_path / "w.npz")
    (tmp_path / "w.encoder.npz").unlink()
    with pytest.raises(ModelError, match=r"w\.encoder\.npz: No such file"):
        load_weights("accurate", tmp_path / "w.npz")


@pytest.mark.parametrize("content", [b"", b"words", pickle.dumps({"a": 1}), b"PK\x03\x04 cut short"])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(ModelError, match=r"other is damaged or holds no weights"):
        load_weights("hybrid", tmp_path / "other")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ModelError, match=r"absent\.npz: No such file"):
        load_weights("hybrid", tmp_path / "absent.npz")


def test_the_other_engines_weights_are_refused(tmp_path):
    load_weights("accurate").save(tmp_path / "head")
    with pytest.raises(ModelError, match="for the engine 'accurate'"):
        load_weights("hybrid", tmp_path / "head")


def test_a_newer_format_is_refused(tmp_path, monkeypatch):
    weights = load_weights("hybrid")
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT_VERSION", stored.FORMAT_VERSION + 1)
        weights.save(tmp_path / "newer")
    with pytest.raises(ModelError, match="Upgrade kbcoref"):
        load_weights("hybrid", tmp_path / "newer")


def header_of(path):
    with np.load(path) as archive:
        return json.loads(archive["header"].tobytes())


def with_header(path, header):
    with np.load(path) as archive:
        arrays = {**archive, "header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    np.savez(path, **arrays)
    return path


@pytest.fixture
def saved(tmp_path):
    load_weights("hybrid").save(tmp_path / "saved.npz")
    return tmp_path / "saved.npz"


def moved_last(columns, name):
    columns[name] = columns.pop(name)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda inputs: inputs.update(verdicts=0), "version 0 of the sieves' verdicts"),
        (lambda inputs: inputs["mention"].update(mood=["glad"]), "need a mention column 'mood'"),
        (lambda inputs: moved_last(inputs["boundary"], "cuts a name"), "or in another order"),
        (lambda inputs: inputs["boundary"].update(commas=[1, 3]), "boundary column 'commas' has the values"),
        (
            lambda inputs: inputs["mention"]["linked by"].remove("alias/stated"),
            "lacks the value 'alias/stated'",
        ),
    ],
)
def test_weights_that_expect_other_inputs_are_refused(saved, change, message):
    header = header_of(saved)
    change(header["inputs"])
    with pytest.raises(ModelError, match=message):
        load_weights("hybrid", with_header(saved, header))


def test_a_value_that_the_code_no_longer_gives_is_no_mismatch(saved):
    header = header_of(saved)
    header["inputs"]["mention"]["linked by"].append("alias/retired")
    assert load_weights("hybrid", with_header(saved, header)).engine == "hybrid"


def test_format_1_keeps_its_rows_under_the_names_of_grounds(saved):
    saved.write_bytes((RELEASED / "weights/hybrid.npz").read_bytes())
    header = header_of(saved)
    header["vocabulary"]["linked by"] = {"": 1, "discourse narrator": 2, "strict-head-a noun": 3}
    header["vocabulary"]["antecedent for"] = {"": 4, "lexical-chain": 5}
    fields = load_weights("hybrid", with_header(saved, header)).inputs.vocabulary.fields
    assert fields["linked by"] == {"": 1, "speaker/narrator": 2, "same-head/noun": 3}
    assert fields["antecedent for"] == {"": 4, "description": 5}


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
def test_the_shipped_weights_have_learned_what_a_lexicon_says(engine):
    weights = load_weights(engine)
    for field, value in (("gender", "either 4"), ("type", "person 4"), ("type", "organization 4")):
        row = weights.inputs.vocabulary.fields[field][value]
        assert row != UNKNOWN
        assert np.abs(weights.arrays["phrases"][row]).max() > 0.01
