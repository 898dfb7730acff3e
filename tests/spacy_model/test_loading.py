import os
import subprocess
import sys

import numpy as np
import pytest
import spacy

from kbcoref.errors import ModelError
from kbcoref.inputs import InputDocument
from kbcoref.parsing.parser import Parser
from kbcoref.spacy_model import loading
from kbcoref.spacy_model.states import word_vectors
from tests.support import medium_model, parse


def test_another_model_gets_our_lemmas_and_the_readers_states(tmp_path):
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
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "meta.json").write_text('{"lang": "e')
    with pytest.raises(ModelError, match="Cannot load the spaCy model"):
        Parser(tmp_path)


def test_a_model_that_an_earlier_release_fetched_is_found_by_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "find_spec", lambda name: None)
    monkeypatch.setenv("KBCOREF_MODELS", str(tmp_path))
    assert loading.find_model("en_core_web_md") == "en_core_web_md"
    (tmp_path / "en_core_web_md-3.8").mkdir()
    assert loading.find_model("en_core_web_md") == tmp_path / "en_core_web_md-3.8"


def test_the_default_fetches_nothing_and_stores_nothing(tmp_path):
    code = (
        "import socket; socket.socket.connect = None; import kbcoref; "
        "print(kbcoref.resolve('Ann left. She was late.').resolved_text)"
    )
    folders = dict.fromkeys(("KBCOREF_DATA", "KBCOREF_MODELS"), str(tmp_path))
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | folders, capture_output=True, text=True
    )
    assert (done.stdout, list(tmp_path.iterdir())) == ("Ann left. Ann was late.\n", [])


def test_vectors():
    medium_model()
    boat, mixed, unknown = word_vectors(["boat", "bOaT", "qzxjkw"])
    assert boat.any()
    assert (boat == mixed).all()
    assert not unknown.any()
