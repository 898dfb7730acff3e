import hashlib
import pickle

import numpy as np
import pytest

from kbcoref.errors import ModelError
from kbcoref.ranker import weights as stored
from kbcoref.ranker.boundaries import describe_boundaries
from kbcoref.ranker.weights import load_weights
from tests.ranker.support import STORY, described


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
def test_shipped_weights_are_small_and_finite(engine):
    arrays = load_weights(engine).arrays.values()
    assert all(np.isfinite(array).all() for array in arrays)
    assert 2 * sum(array.size for array in arrays) < 5_000_000


def test_the_columns_are_those_of_this_format_version():
    """If this fails, users' weights would be misread: raise the version, and keep a way to read the old."""
    facts, features = described(STORY)
    boundaries = describe_boundaries(facts.context.parse, features.words, facts.mentions)["end"]
    layout = hashlib.sha256(bytes(features.pairs.sizes + boundaries.codes.sizes)).hexdigest()[:12]
    assert (stored.FORMAT_VERSION, layout) == (1, "d468cb4a27b9")


def test_weights_read_back(tmp_path):
    weights = load_weights("hybrid")
    weights.save(tmp_path / "copy")
    copy = load_weights("hybrid", tmp_path / "copy")
    assert (copy.calibration, copy.vocabulary.fields) == (weights.calibration, weights.vocabulary.fields)
    assert all((copy.arrays[name] == array).all() for name, array in weights.arrays.items())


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
