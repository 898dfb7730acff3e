import json
import pickle

import numpy as np
import pytest

from kbcoref.errors import ModelError
from kbcoref.ranker import weights as stored
from kbcoref.ranker.weights import load_weights
from tests.released.observing import HERE as RELEASED


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
def test_shipped_weights_are_small_and_finite(engine):
    arrays = load_weights(engine).arrays.values()
    assert all(np.isfinite(array).all() for array in arrays)
    assert 2 * sum(array.size for array in arrays) < 5_000_000


def test_weights_read_back(tmp_path):
    weights = load_weights("hybrid")
    weights.save(tmp_path / "copy")
    copy = load_weights("hybrid", tmp_path / "copy")
    assert (copy.calibration, copy.vocabulary.fields) == (weights.calibration, weights.vocabulary.fields)
    assert all((copy.arrays[name] == array).all() for name, array in weights.arrays.items())
    assert copy.encoder.digest() == weights.encoder.digest()


def test_weights_keep_their_choice_of_priors(tmp_path):
    weights = load_weights("hybrid")
    assert weights.uses_priors
    weights.uses_priors = False
    weights.save(tmp_path / "w.npz")
    assert not load_weights("hybrid", tmp_path / "w.npz").uses_priors


def test_a_head_is_refused_beside_another_encoder_or_none(tmp_path):
    load_weights("hybrid").save(tmp_path / "head.npz", encoder_apart=True)
    load_weights("accurate").save(tmp_path / "other.npz", encoder_apart=True)
    (tmp_path / "other.encoder.npz").replace(tmp_path / "head.encoder.npz")
    with pytest.raises(ModelError, match="is not the encoder of"):
        load_weights("hybrid", tmp_path / "head.npz")
    with pytest.raises(ModelError, match=r"other\.encoder\.npz: No such file"):
        load_weights("accurate", tmp_path / "other.npz")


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
        (lambda inputs: inputs["pair"].pop("same noun"), "lack the pair column 'same noun'"),
        (lambda inputs: inputs["mention"].update(mood=["glad"]), "need a mention column 'mood'"),
        (lambda inputs: moved_last(inputs["pair"], "same noun"), "pair columns are in another order"),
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
    fields = load_weights("hybrid", with_header(saved, header)).vocabulary.fields
    assert fields["linked by"] == {"": 1, "speaker/narrator": 2, "same-head/noun": 3}
    assert fields["antecedent for"] == {"": 4, "description": 5}


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
def test_every_row_of_the_shipped_weights_is_for_a_listed_value(engine):
    fields = load_weights(engine).vocabulary.fields
    inputs = header_of(stored.shipped_path(engine))["inputs"]
    for name, values in {**inputs["word"], **inputs["mention"]}.items():
        # The heads descend from those of 0.1.0, which knew one rule more.
        assert values is None or {*values, "alias/name-with-noun"} >= fields[name].keys()
