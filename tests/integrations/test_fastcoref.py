"""What fastcoref's users write, with only the import changed."""

import json

import pytest
import spacy

from kbcoref.compat import FCoref, spacy_component  # noqa: F401 (it registers the component)

TEXT = "Ann thanked Bob. She was glad, and he smiled."


@pytest.fixture(scope="module")
def model():
    return FCoref(device="cuda:0")


def test_predict(model, tmp_path):
    [result] = model.predict(texts=[TEXT], max_tokens_in_batch=100, output_file=tmp_path / "out.jsonl")
    assert result.get_clusters() == model.predict(TEXT).get_clusters() == [["Ann", "She"], ["Bob", "he"]]
    assert result.get_clusters(as_strings=False) == [[(0, 3), (17, 20)], [(12, 15), (35, 37)]]
    assert json.loads((tmp_path / "out.jsonl").read_text())["clusters"][0] == [[0, 3], [17, 20]]
    assert result.get_logit(span_i=(17, 20), span_j=(0, 3)) > 0 > result.get_logit((12, 15), (17, 20))
    with pytest.raises(ValueError, match="no mention"):
        result.get_logit((0, 3), (4, 11))


def test_words_are_counted_as_words(model):
    result = model.predict(["Ann", "Lee", "left", ".", "She", "ran", "."], is_split_into_words=True)
    assert result.get_clusters(as_strings=False) == [[(0, 2), (4, 5)]]


def test_the_component_needs_no_parser():
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "fastcoref", config={"model_architecture": "LingMessCoref", "model_path": "x", "device": "cpu"}
    )
    [doc] = nlp.pipe([TEXT], component_cfg={"fastcoref": {"resolve_text": True}})
    assert doc._.coref_clusters[0] == [(0, 3), (17, 20)]
    assert doc._.resolved_text == "Ann thanked Bob. Ann was glad, and Bob smiled."
