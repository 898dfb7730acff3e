import pickle
import subprocess
import sys
from importlib.util import find_spec

import pytest
import spacy
from spacy import displacy
from spacy.tokens import DocBin

from kbcoref import KbcorefError
from tests.support import medium_model, require

TEXT = "Ann lost her hat.\n\n  She cried."
OFFSETS = [[(0, 3), (9, 12), (21, 24)]]


@pytest.fixture(scope="module")
def nlp():
    loaded = spacy.load(medium_model())
    loaded.add_pipe("kbcoref")
    return loaded


def offsets(doc):
    return [[tuple(pair) for pair in chain] for chain in doc._.coref_clusters]


def test_it_sets_what_other_resolvers_set(nlp):
    doc = nlp(TEXT, component_cfg={"kbcoref": {"resolve_text": True}})
    assert [span.text for span in doc.spans["coref_clusters_1"]] == ["Ann", "her", "She"]
    assert doc._.coref_clusters == OFFSETS
    assert doc._.coref_names == ["Ann"]
    assert doc._.resolved_text == "Ann lost Ann's hat.\n\n  Ann cried."
    assert nlp.get_pipe("kbcoref").resolve(doc).chains[0].mentions[1].link.confidence > 0


@pytest.mark.parametrize("stamp", ["", "12/03/2024, 10:01 - "])
def test_a_typed_transcript_has_speakers(nlp, stamp):
    doc = nlp(f"{stamp}Ann: I sold my boat.\n{stamp}Tom: I bought my car.")
    assert [[span.text for span in group] for group in doc.spans.values()] == [
        ["Ann", "I", "my"],
        ["Tom", "I", "my"],
    ]


def test_an_empty_doc_has_no_chains(nlp):
    doc = nlp("")
    assert (dict(doc.spans), doc._.coref_clusters, doc._.resolved_text) == ({}, [], "")


def test_a_second_run_replaces_the_first_and_keeps_other_spans(nlp):
    doc = nlp(TEXT)
    doc.spans["coref_clusters_7"] = doc.spans["mine"] = [doc[:1]]
    assert set(nlp.get_pipe("kbcoref")(doc).spans) == {"coref_clusters_1", "mine"}


def test_it_survives_worker_processes(nlp):
    docs = list(
        nlp.pipe([TEXT] * 3, n_process=2, batch_size=1, component_cfg={"kbcoref": {"resolve_text": True}})
    )
    assert [offsets(doc) for doc in docs] == [OFFSETS] * 3
    assert docs[2].spans["coref_clusters_1"][0].label_ == "Ann"


def test_it_survives_pickling_docbin_and_displacy(nlp):
    doc = pickle.loads(pickle.dumps(nlp.get_pipe("kbcoref")))(nlp(TEXT, disable=["kbcoref"]))
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    [restored] = DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab)
    assert offsets(restored) == OFFSETS
    assert "Ann" in displacy.render(restored, style="span", options={"spans_key": "coref_clusters_1"})


def test_a_saved_pipeline_keeps_its_options_and_needs_no_import(nlp, tmp_path):
    saved = spacy.blank("en")
    saved.add_pipe("kbcoref", config={"sieves": ["exact-string"], "singletons": True})
    saved.to_disk(tmp_path / "pipeline")
    DocBin(docs=[nlp(TEXT, disable=["kbcoref"])]).to_disk(tmp_path / "docs")
    script = """if True:
        import spacy
        nlp = spacy.load("pipeline")
        [doc] = spacy.tokens.DocBin().from_disk("docs").get_docs(nlp.vocab)
        print([len(chain) for chain in nlp(doc)._.coref_clusters])"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "[1, 1, 1, 1]\n", done.stderr


def test_it_says_what_is_missing():
    blank = spacy.blank("en")
    blank.add_pipe("kbcoref", config={"engine": "sieves"})
    with pytest.raises(KbcorefError, match="no dependency parse"):
        blank(TEXT)


def test_a_wrong_option_fails_when_it_is_added():
    with pytest.raises(KbcorefError, match="no scheme called 'gum'"):
        spacy.blank("en").add_pipe("kbcoref", config={"scheme": "gum"})


def test_the_accurate_engine_works_in_workers_forked_after_it_has_run():
    require(find_spec("safetensors"), "needs the extra [accurate]")
    script = f"""if True:
        import os, signal, spacy
        nlp = spacy.load({str(medium_model())!r})
        nlp.add_pipe("kbcoref", config=dict(engine="accurate"))
        nlp({TEXT!r})
        os.register_at_fork(after_in_child=lambda: signal.alarm(60))  # so that a stuck one ends
        print([doc._.coref_names for doc in nlp.pipe([{TEXT!r}] * 2, n_process=2, batch_size=1)])"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=300)
    assert done.stdout == "[['Ann'], ['Ann']]\n", done.stderr


def test_a_span_as_a_doc_keeps_the_chains_inside_it(nlp):
    part = nlp("Tom slept. Ann lost her hat. He woke.")[3:8].as_doc(copy_user_data=True)
    assert (offsets(part), part._.coref_names) == ([[(0, 3), (9, 12)]], ["Ann"])
    assert part._.resolved_text.strip() == "Ann lost Ann's hat."


def test_a_store_gives_spans_and_names_their_ids(nlp, tmp_path):
    config = {"engine": "sieves", "store": str(tmp_path / "graph.db")}
    component = pickle.loads(pickle.dumps(nlp.create_pipe("kbcoref", config=config)))
    for text in ("Ilse Brandt lost her hat.", "We met Ilse Brandt."):
        doc = nlp(text, disable=["kbcoref"])
        start = text.index("Ilse")
        doc.ents = [doc.char_span(start, start + len("Ilse Brandt"), "PERSON")]
        doc = component(doc)
        assert [name.kb_id_ for name in doc.ents] == ["local:ilse-brandt"]
        linked = [
            span.text for group in doc.spans.values() for span in group if span.kb_id_ == "local:ilse-brandt"
        ]
        assert linked == ["Ilse Brandt", "her"][: 1 + ("her" in text)]
