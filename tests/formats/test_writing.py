import json

import pytest

from kbcoref.document import Document, Span
from kbcoref.formats import read_corpus
from kbcoref.formats.writing import Writer
from kbcoref.inputs import InputDocument
from tests.formats import samples
from tests.formats.samples import SAMPLES, read, token_chains, words, write


@pytest.mark.parametrize("sample", ["conll", "ontogum", "litbank"])
def test_conll_with_its_own_chains_comes_back_unchanged(tmp_path, sample):
    [document] = read(tmp_path, SAMPLES[sample])
    assert write("conll", document) == SAMPLES[sample]


@pytest.mark.parametrize("sample", ["conll", "ontogum", "litbank", "conllu"])
def test_no_gold_label_is_left_in_the_output(tmp_path, sample):
    [document] = read(tmp_path, SAMPLES[sample])
    [again] = read(tmp_path, write(document.format, document, []))
    assert (again.text, again.gold) == (document.text, [])


def test_a_table_without_labels_or_header_gains_them(tmp_path):
    [document] = read(tmp_path, "a 0 0 Ann\na 0 1 left\n", "a.conll")
    assert write("conll", document, [[Span(0, 3)]]).splitlines() == [
        "#begin document (a); part 000",
        "a 0 0 Ann (1)",
        "a 0 1 left -",
        "#end document",
    ]


def test_conllu_keeps_all_but_the_old_coreference(tmp_path):
    [document] = read(tmp_path, samples.CONLLU)
    expected = samples.CONLLU.replace("Bridge=e2<e1|", "").replace("animal", "").replace("person", "")
    assert write("conllu", document) == expected.replace("e1", "d1.e1").replace("e2", "d1.e2")
    assert "d1." not in write("conllu", document, number=2)


def test_a_new_sentence_id_has_no_slash(tmp_path):
    [document] = read(tmp_path, samples.E2E)
    assert "# sent_id = nw_yard_0-2\n" in write("conllu", document)


def test_e2e_keeps_its_fields_and_adds_the_prediction(tmp_path):
    [document] = read(tmp_path, samples.E2E)
    written = json.loads(write("e2e", document, document.gold[:1]))
    assert written == {**samples.E2E_FIELDS, "predicted_clusters": [[[0, 2], [7, 7]]]}


def test_json_keeps_other_fields_and_stays_on_one_line(tmp_path):
    fields = {"id": 7, "text": "a\u2028b\x85\ud800", "year": 1999}
    [document] = read(tmp_path, json.dumps(fields))
    [line] = write("json", document, []).encode().decode().splitlines()
    assert json.loads(line).items() >= fields.items()


def test_gap_answers_can_be_read_back(tmp_path):
    [row] = read(tmp_path, samples.GAP)
    written = write("gap", row, [[row.question.b, row.question.pronoun]])
    assert written == "row-1\tFALSE\tTRUE\n"
    assert [(d.id, d.question.answers) for d in read(tmp_path, written)] == [("row-1", (False, True))]


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_of_two_crossing_mentions_of_one_chain_the_first_is_written(tmp_path, format):
    written = write(format, InputDocument("a", "a b c d"), [[Span(0, 3), Span(2, 5), Span(6, 7)]])
    [document] = read(tmp_path, written)
    assert words(document, document.gold) == [["a b", "d"]]


def test_what_the_parser_passed_over_is_still_written():
    text = "Hi 😀\n# Bye !"
    result = Document("a", text, [], sentences=[[Span(0, 2)], [Span(7, 10)]])
    written = json.loads(Writer("e2e").piece(InputDocument("a", text), result))
    assert written["sentences"] == [["Hi", "😀"], ["#", "Bye", "!"]]


@pytest.mark.parametrize("format", ["e2e", "conll", "conllu"])
def test_published_files_can_be_written_in_any_format(shared, tmp_path, format):
    for document in read_corpus(shared / "corpora/native"):
        [again] = read(tmp_path, write(format, document))
        assert words(again, [again.tokens]) == words(document, [document.tokens])
        assert token_chains(again) == token_chains(document)
