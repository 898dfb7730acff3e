import os
import shutil

import numpy as np
import pytest
import spacy

from kbcoref.errors import ModelError
from kbcoref.inputs import InputDocument
from kbcoref.parsing.parser import Parser
from kbcoref.spacy_model import lemmas, loading
from kbcoref.spacy_model.loading import default_model_folder
from tests.support import parse


def test_another_model_gets_the_default_models_lemmas_and_states(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("tagger").add_label("NNS")
    nlp.add_pipe("parser").add_label("dep")
    nlp.add_pipe("merge_subtokens")
    nlp.initialize()
    nlp.to_disk(tmp_path)
    text = "Mice can't swim"
    parser = Parser(tmp_path)
    assert parser.nlp.pipe_names == ["tagger", "parser"]
    parsed = parser.parse(InputDocument("test", text))
    assert parsed.tokens[0].lemma == "mouse"
    assert np.allclose(parsed.states, parse(text).states, atol=0.01)


def test_a_model_without_a_parser(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(ModelError, match="has no dependency parser and no part-of-speech tagger"):
        Parser(tmp_path)


def test_an_unknown_name():
    with pytest.raises(ModelError, match=r"Cannot load the spaCy model en_no_such_model.*spacy download"):
        Parser("en_no_such_model")


def test_a_damaged_model(tmp_path):
    (tmp_path / "meta.json").write_bytes((default_model_folder() / "meta.json").read_bytes()[:100])
    with pytest.raises(ModelError, match="Cannot load the spaCy model"):
        Parser(tmp_path)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("vocab/vectors", None),
        ("vocab/key2row", 100),
        ("tagger/model", 0),
        ("lemmatizer/lookups/lookups.bin", 100),
    ],
)
def test_a_damaged_default_model_is_named_with_the_remedy(tmp_path, monkeypatch, name, kept):
    sound, folder = default_model_folder(), tmp_path / "model"
    shutil.copytree(sound, folder, copy_function=os.symlink)
    (folder / name).unlink()
    if kept is not None:
        (folder / name).write_bytes((sound / name).read_bytes()[:kept])
    monkeypatch.setenv("KBCOREF_MODELS", str(tmp_path))
    monkeypatch.setattr(loading, "default_model_folder", lambda: folder)
    load = lemmas._tables if name.startswith("lemmatizer") else loading.default_model
    with pytest.raises(ModelError, match=f"{folder} is damaged or incomplete: .+ Delete that folder"):
        load.__wrapped__()
