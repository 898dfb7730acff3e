import numpy as np
import pytest
import spacy

from kbcoref.errors import ModelError
from kbcoref.inputs import InputDocument
from kbcoref.parsing.parser import Parser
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
