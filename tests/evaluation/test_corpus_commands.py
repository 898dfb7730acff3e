"""`evaluate` and `compare`."""

import json
import re

import pytest

from kbcoref.knowledge.record import Fact, Record
from kbcoref.knowledge.store.writer import Writer
from kbcoref.options import SIEVE_NAMES
from kbcoref.parsing.parser import Parser
from kbcoref.pipeline import Pipeline
from tests.evaluation.support import run
from tests.support import parser

SIEVES = ("--engine", "sieves")
DOCUMENTS = {
    "plain": (
        "Susan bought a kite .|She sold the kite to Peter .",
        [[0, 0], [5, 5]],
        [[2, 3], [7, 8]],
        [[10, 10]],
    ),
    "<b>known</b>": (
        "The United Kingdom raised taxes .|Prices rose in Britain .",
        [[0, 2], [9, 9]],
    ),
}
GAP = (
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    "r1\tSusan met Peter. She smiled.\tShe\t17\tSusan\t0\tTRUE\tPeter\t10\tFALSE\t-\n"
    "r2\tSusan met Peter. He smiled.\tHe\t17\tSusan\t0\tFALSE\tPeter\t10\tTRUE\t-\n"
)


@pytest.fixture(autouse=True)
def one_parser(monkeypatch):
    monkeypatch.setattr(Pipeline, "parser", parser())


def write_corpus(path, documents):
    lines = [
        json.dumps({"doc_key": name, "sentences": [s.split() for s in text.split("|")], "clusters": chains})
        for name, (text, *chains) in documents.items()
    ]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus.jsonl", DOCUMENTS)


@pytest.fixture
def gap(tmp_path):
    path = tmp_path / "gap.tsv"
    path.write_text(GAP)
    return path


def test_singletons_are_dropped_from_both_sides_unless_asked_for(corpus):
    assert run("evaluate", corpus, *SIEVES, "--json").json["conll"] == 1
    mentions = run("evaluate", corpus, *SIEVES, "--json", "--singletons").json["metrics"]["mentions"]
    assert mentions["recall"] == 1 > mentions["precision"]


def test_gold_mentions_are_the_only_mentions(corpus):
    found = run("evaluate", corpus, *SIEVES, "--json", "--singletons", "--gold-mentions").json
    assert found["metrics"]["mentions"]["f1"] == 1


@pytest.mark.parametrize(
    ("name", "to", "flags"), [("corpus", "e2e", ["--no-singletons"]), ("gap", "gap", [])]
)
def test_evaluate_is_resolve_and_then_score(request, tmp_path, name, to, flags):
    key, response = request.getfixturevalue(name), tmp_path / "response"
    response.write_text(run("resolve", key, "--to", to, *SIEVES, "--no-knowledge").out)
    evaluated = run("evaluate", key, *SIEVES, "--no-knowledge", "--json").json
    assert evaluated["metrics"] == run("score", key, response, "--json", *flags).json["metrics"]
    assert all(0 < evaluated["metrics"][m]["f1"] < 1 for m in evaluated["metrics"].keys() & {"muc", "gap"})


def test_each_row_by_sieve_is_a_run_with_the_sieves_so_far(corpus):
    rows = run("evaluate", corpus, "--by-sieve", "--json").json["by_sieve"]
    names = [row["sieve"] for row in rows]
    assert sorted(names) == sorted(SIEVE_NAMES)
    assert (rows[0]["conll"], rows[-1]["conll"]) == (0, 1)
    partial = run("evaluate", corpus, "--sieves", ",".join(names[:-1]), "--json").json
    assert 0 < partial["conll"] == rows[-2]["conll"] < 1
    assert sum(row["links"] for row in rows) == 3
    assert (rows[-1]["links"], rows[-1]["precision"], rows[-1]["rules"][0]["links"]) == (1, 1, 1)


def test_the_report_for_people(corpus):
    out = run("evaluate", corpus, "--by-sieve", "--errors", "--no-knowledge").out
    assert re.search(r"MUC +66.67 +100.00 +80.00", out)
    assert re.search(r"pronouns +100.0 +66.7 +80.0", out)
    assert re.search(r"by its span +1 +100.00", out)
    assert re.search(r"missed link from a name +1 ", out)
    assert "[The United Kingdom] raised taxes. Prices rose in [Britain]" in out


def test_gap_has_no_conll_score(gap):
    found = run("evaluate", gap, "--by-sieve", "--errors", "--json").json
    assert (found["conll"], found["errors"], found["by_sieve"][-1]["links"]) == (None, [], 2)
    assert [scores["f1"] for scores in found["metrics"].values()] == [1, 1, 1]


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_workers_change_nothing(corpus, command):
    assert run(command, corpus, "--json", "--workers", 2).json == run(command, corpus, "--json").json


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_a_failed_document_is_named_and_the_scores_are_called_incomplete(corpus, monkeypatch, command):
    resolve = Pipeline.resolve
    monkeypatch.setattr(
        Pipeline, "resolve", lambda p, name, *rest: 1 / (name != "plain") and resolve(p, name, *rest)
    )
    found = run(command, corpus, "--json")
    assert (found.code, found.json["documents"]) == (1, 1)
    assert re.search(r"plain.*\n.*only 1 of the 2", found.err)


def test_a_folder_may_hold_files_without_labels(corpus):
    (corpus.parent / "LICENSE").write_text("Free to use.")
    found = run("evaluate", corpus.parent, "--json")
    assert (found.code, found.json["documents"]) == (0, 2)
    assert "LICENSE" in found.err
    assert "no document has gold chains" in run("evaluate", corpus.parent / "LICENSE").err


def test_gap_and_chains_do_not_mix(corpus, gap):
    assert "cannot be scored along with" in run("evaluate", corpus.parent).err


def test_wrong_calls(corpus):
    assert run("evaluate", corpus, "--by-sieve", "--engine", "hybrid").code == 2
    assert run("compare", corpus, "--no-knowledge").code == 2
    assert run("compare", corpus, "--html", corpus.parent / "missing" / "page.html").code == 2
    assert run("compare", corpus, "--html", corpus).code == 2


def test_the_arms_of_compare_are_what_evaluate_gives(corpus):
    found = run("compare", corpus, *SIEVES, "--json").json
    for arm, flags in (("with", []), ("without", ["--no-knowledge"])):
        assert found[arm]["metrics"] == run("evaluate", corpus, *SIEVES, "--json", *flags).json["metrics"]
    assert 0 < found["gain"] == pytest.approx(found["with"]["conll"] - found["without"]["conll"])
    assert found["interval"][0] <= found["gain"] <= found["interval"][1]
    assert found["by_use"]["alias"]["gain"] == pytest.approx(found["gain"])
    assert found["by_use"]["lexical-chain"]["gain"] == 0
    assert "wordnet" in found["by_source"]
    assert "freebase" in found["empty_sources"]
    assert found["over_starter"] is None
    assert (found["mended"]["kinds"], found["broken"]["count"]) == ({"right link added": 1}, 0)


@pytest.mark.parametrize(
    ("text", "chain", "needs_names"),
    [
        ("The uncle thanked the niece .|Later she smiled .", [[3, 4], [7, 7]], False),
        ("Norway voted on Monday .|The country is calm .", [[0, 0], [5, 6]], True),
        ("Peter thanked Laura .|Later she smiled .", [[2, 2], [5, 5]], True),
    ],
)
def test_the_fair_baseline_knows_common_nouns_and_no_names(tmp_path, text, chain, needs_names):
    corpus = write_corpus(tmp_path / "corpus.jsonl", {"one": (text, chain)})
    found = run("compare", corpus, *SIEVES, "--json").json
    assert found["gain"] > 0
    assert found["over_common_nouns"]["gain"] == (pytest.approx(found["gain"]) if needs_names else 0)
    assert "named things" in run("compare", corpus, *SIEVES).out


def test_compare_parses_each_document_once(corpus, monkeypatch):
    parsed, parse = [], Parser.parse
    monkeypatch.setattr(
        Parser, "parse", lambda self, doc, **more: parsed.append(doc.id) or parse(self, doc, **more)
    )
    assert run("compare", corpus).code == 0
    assert parsed == list(DOCUMENTS)


def test_compare_on_gap(gap):
    found = run("compare", gap, *SIEVES, "--json").json
    assert found["gain"] == pytest.approx(1 - found["without"]["metrics"]["gap"]["f1"])
    assert found["mended"]["count"] == 1
    assert "Knowledge changes GAP F1 by +50.00" in run("compare", gap, *SIEVES).out


def test_the_page_stands_alone_and_keeps_text_as_text(corpus, tmp_path):
    path = tmp_path / "page.html"
    found = run("compare", corpus, *SIEVES, "--json", "--html", path).json
    page = path.read_text(encoding="utf-8")
    assert page.startswith("<!doctype html>")
    assert f"{100 * found['gain']:+.2f}" in page
    assert page.count("<circle") == 2 + sum(len(found[part]) for part in ("by_metric", "by_source", "by_use"))
    assert "<mark>Britain</mark>" in page
    assert "&lt;b&gt;known" in page
    assert not re.search(r"<script|<link|src=|href=|url\(", page)


def test_a_users_cache_is_measured_against_the_starter_alone(tmp_path):
    text = "Quorvex Industries raised prices .|Buyers left Zantrel ."
    corpus = write_corpus(tmp_path / "corpus.jsonl", {"firm": (text, [[0, 1], [7, 7]])})
    facts = [Fact("label", "Quorvex Industries"), Fact("alias", "Zantrel")]
    with Writer(tmp_path / "cache.db") as writer:
        writer.put([Record("wikidata:Q999999999", facts, popularity=60)])
    # An item with no type is an unsure guess.
    cache = "--cache", tmp_path / "cache.db", "--min-entity-confidence", "0"
    found = run("compare", corpus, *SIEVES, *cache, "--json").json
    assert found["over_starter"]["gain"] == found["by_source"]["wikidata"]["gain"] == 1
    assert found["by_source"]["wordnet"]["gain"] == 0
