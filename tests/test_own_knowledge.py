"""The sample shows a gain from its catalogue, and several lexicons go wherever one does."""

import kbcoref
from kbcoref.batch import worker_files
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import make_options
from tests.test_docs import ROOT


def test_the_catalogue_helps_on_the_sample(engine):
    sample = ROOT / "sample"
    found = kbcoref.compare(corpus=sample / "labelled.jsonl", lexicon=sample / "catalogue.csv", engine=engine)
    assert found["by_source"]["lexicon"]["gain"] > 0
    assert found["no_shared_word"]["names_and_nouns"]["anaphors"] > 10


def two_files(folder):
    (folder / "a.csv").write_text("name,id,description\nAnn Hill,1,nurse\n")
    (folder / "b.jsonl").write_text('{"name": "Orrin"}')
    return [folder / "a.csv", folder / "b.jsonl"]


def test_a_change_to_any_lexicon_changes_the_fingerprint(tmp_path):
    resolver = kbcoref.Resolver(lexicon=two_files(tmp_path), engine="sieves")
    before = resolver.fingerprint()
    (tmp_path / "b.jsonl").write_text('{"name": "Norvair"}')
    assert resolver.fingerprint() != before


def test_several_lexicons_reach_a_machine_that_lacks_the_files(tmp_path):
    files = two_files(tmp_path)
    worker_files.pack(Knowledge, make_options(lexicon=files), tmp_path)
    for file in files:
        file.unlink()
    lexicon = worker_files.unpack(tmp_path).lexicon
    assert lexicon.find("Orrin") and lexicon.find("Ann Hill").entity.id == "lexicon:1"
    assert "nurse" in lexicon.find("Ann Hill").nouns
