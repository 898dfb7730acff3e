"""`compare` on text with no labels, and the score on anaphors that share no word."""

import re
from dataclasses import replace

import pytest

import kbcoref
from kbcoref.evaluation.differences import Differences
from kbcoref.evaluation.key import Key
from kbcoref.evaluation.unshared import score_unshared
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import Options
from tests.evaluation.support import result, run, span
from tests.support import parse

SIEVES = ("--engine", "sieves")
TEXT = "Prices rose. Quorvex Industries <b>raised</b> them. Buyers\x1b left Zantrel."


@pytest.fixture
def files(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "b.jsonl").write_text('{"text": "Norway voted. The country is calm.", "labels": ["news"]}')
    (tmp_path / "names.csv").write_text("name,alias,id,type\nQuorvex Industries,Zantrel,crm:1,insurer\n")
    return tmp_path / "a.txt", tmp_path / "b.jsonl", "--lexicon", tmp_path / "names.csv", *SIEVES


def test_each_change_has_its_sentence_and_its_fact(files):
    found = run("compare", *files, "--json").json
    identity, link = found["over_starter"]["changes"]
    assert (identity["kind"], identity["before"], identity["after"]) == ("id", None, "crm:1")
    assert identity["facts"] == [{"source": "lexicon", "fact": "Quorvex Industries is an insurer"}]
    assert (link["sentence"], link["after"]) == ("Buyers\x1b left Zantrel.", "Quorvex Industries")
    assert link["facts"] == [{"source": "lexicon", "fact": "Zantrel is a name of Quorvex Industries"}]
    assert TEXT[link["start"] : link["end"]] == "Zantrel"
    assert (found["documents"], found["counts"]) == (2, {"link": 2, "name": 0, "id": 2})


def test_the_terminal_and_the_page_keep_text_as_text(files, tmp_path):
    shown = run("compare", *files, "--html", tmp_path / "page.html").out
    page = (tmp_path / "page.html").read_text("utf-8")
    for report in (shown, page):
        assert "Your own knowledge changed 1 link, 0 names and 1 id" in report
        assert "Norway is a country" in report
    assert "\x1b" not in shown and "<mark>Zantrel</mark>" in page
    assert not re.search(r"<b>raised|<script|src=|href=", page)


def test_a_document_that_cannot_be_read_is_named_and_the_rest_are_compared(files, tmp_path):
    found = run("compare", tmp_path / "missing.txt", *files, "--json")
    assert (found.code, found.json["documents"]) == (1, 2) and "missing.txt" in found.err


def test_a_new_id_credits_each_fact_to_the_source_that_states_it():
    changes = kbcoref.compare("GitHub changed its prices.")["changes"]
    [change] = [one for one in changes if one["kind"] == "id"]
    assert change["after"] == "wikidata:Q364"
    assert [fact["source"] for fact in change["facts"]] == ["model-written"]


def test_options_for_labels_are_refused():
    assert run("compare", "--text", "Ann left.", "--gold-mentions").code == 2


def test_python_gives_what_the_command_does():
    text = "Norway voted. The country is calm."
    found = kbcoref.compare([{"id": "text", "text": text}], engine="sieves")
    assert found == run("compare", "--text", text, *SIEVES, "--json").json
    assert found["over_starter"] is None and found["counts"]["link"] == 1


def changes(informed, plain):
    found = Differences(informed, plain, Knowledge(Options())).changes()
    return [(one.kind, one.text, one.before, one.after) for one in found]


def test_links_that_come_go_and_move_and_a_new_name():
    text = "Ann met Eve and she smiled"
    ann, eve, none = result(text, ["Ann", "she"]), result(text, ["Eve", "she"]), result(text)
    assert changes(ann, ann) == []
    assert changes(ann, none) == [("link", "she", None, "Ann")]
    assert changes(none, ann) == [("link", "she", "Ann", None)]
    assert changes(ann, eve) == [("link", "she", "Eve", "Ann")]
    renamed = replace(ann, chains=[replace(ann.chains[0], name="Ann Hill")])
    assert changes(renamed, ann) == [("name", "Ann", "Ann", "Ann Hill")]


def test_only_anaphors_that_share_no_word_are_scored():
    text = "Norvair Ltd grew. The airline hired Ann. Now Norvair is big, and she is glad."
    late = text.rindex("Norvair")
    firm = [span(text, "Norvair Ltd"), span(text, "The airline"), kbcoref.Span(late, late + 7)]
    key = Key([firm, [span(text, "Ann"), span(text, "she")]], parse(text))
    right = score_unshared(key, result(text, ["Norvair Ltd", "The airline"])).counts
    assert right == {"names_and_nouns": (1, 1, 1, 1), "pronouns": (0, 1, 0, 0)}
    wrong = score_unshared(key, result(text, ["The airline", "she"])).counts
    assert wrong == {"names_and_nouns": (0, 1, 0, 0), "pronouns": (0, 1, 0, 1)}
