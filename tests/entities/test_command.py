"""`kbcoref entities`. Each export is read back by its usual library."""

import csv
import json
from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import networkx
import pytest
import rdflib
import sqlite_utils
from pyarrow import parquet

import kbcoref
from kbcoref.cli import main
from kbcoref.entities import export
from kbcoref.entities.model import Occurrence, Speech
from kbcoref.pipeline import Pipeline
from tests.support import require

IDS = {"local:ilse-brandt", "local:quorvex", "wikidata:Q145"}
AWKWARD = '=HYPERLINK("x") <&> \x01 \\ """'


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("news").mkdir()
    Path("news/a.txt").write_text("Dr Ilse Brandt joined Quorvex Ltd in Britain. She runs the lab.")
    Path("news/b c.txt").write_text("Quorvex Limited thanked Brandt.")

    def call(*arguments, command="entities", code=0, engine=("--engine", "sieves")):
        with pytest.raises(SystemExit) as exit:
            main([command, *engine, *arguments])
        printed = capsys.readouterr()
        assert exit.value.code == code, printed.err
        return printed.err if code else printed.out

    return call


def test_json(run):
    first, *others = map(json.loads, run("news", "--to", "json").splitlines())
    assert {entity["id"] for entity in (first, *others)} == IDS
    assert (first["name"], first["other_names"], first["type"]) == ("Ilse Brandt", ["Brandt"], "person")
    assert first["mentions"][-1] == {"document": "b c.txt", "start": 24, "end": 30, "text": "Brandt"}
    assert "3 mentions in 2 documents" in run("news")


def test_workers_and_stored_results_give_the_same(run, monkeypatch):
    direct = run("news", "--to", "json")
    assert run("news", "--to", "json", "--workers", "2") == direct
    run("news", "--singletons", "-o", "chains.jsonl", command="resolve")
    monkeypatch.delattr(Pipeline, "__call__")
    assert run("chains.jsonl", "--to", "json", engine=()) == direct


def test_an_option_cannot_act_on_stored_results(run):
    run("news", "-o", "chains.jsonl", command="resolve")
    Path("names.csv").write_text("name\nQuorvex\n")
    assert "resolved already" in run("chains.jsonl", "--lexicon", "names.csv", code=2, engine=())


@pytest.mark.parametrize("stored", ["0.jsonl", "z.jsonl"])
def test_a_result_beside_its_text_is_counted_once(run, stored):
    direct = run("news", "--to", "json", engine=())
    run("news", "-o", f"news/{stored}", command="resolve")
    assert run("news", "--to", "json", engine=()) == direct


def test_nif_is_read_by_its_own_library(run):
    require(find_spec("pynif"), "needs pynif")
    from pynif import NIFCollection

    run("news", "-o", "e.ttl")
    contexts = NIFCollection.load("e.ttl").contexts
    assert {one.mention for one in contexts} == {path.read_text() for path in Path("news").iterdir()}
    phrases = [(one.mention, phrase) for one in contexts for phrase in one.phrases]
    assert len(phrases) == 6 and all(text[p.beginIndex : p.endIndex] == p.mention for text, p in phrases)


def test_people_who_only_talk_have_an_edge_with_a_weight(tmp_path):
    said = (Speech("d", 5, 900, "…", "b"),)
    ann = kbcoref.CollectionEntity("a", "Ann", (), None, (Occurrence("d", 0, 3, "Ann"),), (), None, said)
    bob = kbcoref.CollectionEntity("b", "Bob", (), None, (Occurrence("d", 990, 993, "Bob"),), ())
    kbcoref.write_entities([ann, bob], tmp_path / "e.graphml")
    assert networkx.read_graphml(tmp_path / "e.graphml").edges["a", "b"] == {"weight": 1, "quotations": 1}


def test_csv_and_parquet(run):
    run("news", "-o", "e.csv")
    with Path("e.csv").open(newline="") as table:
        rows = {row["id"]: row for row in csv.DictReader(table)}
    assert rows.keys() == IDS and rows["local:quorvex"]["documents"] == "2"
    run("news", "-o", "e.parquet")
    assert parquet.read_table("e.parquet").to_pylist() == list(
        map(json.loads, run("news", "--to", "json").splitlines())
    )


def test_sqlite_has_keys_and_is_searchable(run):
    for _ in range(2):
        run("news", "-o", "e.db")
    with closing(sqlite_utils.Database("e.db")) as database:
        assert [row["id"] for row in database["entities"].search("brandt")] == ["local:ilse-brandt"]
        assert [row["entity"] for row in database["mentions"].search("she")] == ["local:ilse-brandt"]
        assert {key.other_table for key in database["mentions"].foreign_keys} == {"entities", "documents"}
        assert not list(database.query("PRAGMA foreign_key_check")) and database["merges"].count == 2


def test_turtle_answers_a_query(run):
    run("news", "-o", "e.ttl")
    query = """
        PREFIX schema: <https://schema.org/>
        SELECT ?name WHERE {
            ?document schema:mentions [owl:sameAs <http://www.wikidata.org/entity/Q145>], ?person .
            ?person a schema:Person; rdfs:label ?name
        }"""
    assert [str(row.name) for row in rdflib.Graph().parse("e.ttl").query(query)] == ["Ilse Brandt"]


def test_graphml_joins_what_is_mentioned_together(run):
    Path("news/c.txt").write_text("France voted." + " The count was slow." * 20 + " Britain waited.")
    run("news", "-o", "e.graphml")
    graph = networkx.read_graphml("e.graphml")
    assert graph.edges["local:ilse-brandt", "local:quorvex"]["weight"] == 3
    assert graph.degree["wikidata:Q142"] == 0 and graph.nodes["local:quorvex"]["type"] == "organization"


def test_a_users_text_stays_text(tmp_path):
    entity = kbcoref.CollectionEntity("a b>", AWKWARD, (), None, (Occurrence("<d> #1", 0, 1, AWKWARD),), ())
    for suffix in export.FORMAT_OF_SUFFIX:
        kbcoref.write_entities([entity], tmp_path / f"e{suffix}")
        kbcoref.write_entities([], tmp_path / f"none{suffix}")
    assert list(csv.reader((tmp_path / "e.csv").read_text().splitlines()))[1][1] == f"'{AWKWARD}"
    assert list(map(str, rdflib.Graph().parse(tmp_path / "e.ttl").objects(None, rdflib.RDFS.label))) == [
        AWKWARD
    ]
    assert networkx.read_graphml(tmp_path / "e.graphml").nodes["a b>"]["name"] == AWKWARD.replace(
        "\x01", "\ufffd"
    )
    assert "\x01" not in "".join(export.pieces([entity], "pretty"))


def test_a_bad_row_is_named_and_the_rest_go_on(run):
    rows = [{"id": "good", "text": "Britain voted."}, {"id": "bad", "text": "x", "chains": [{"name": "x"}]}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert "bad: its" in run("rows.jsonl", "-o", "e.json", code=1, engine=())
    assert json.loads(Path("e.json").read_text())["id"] == "wikidata:Q145"


def test_a_failed_write_leaves_the_old_file(run, monkeypatch):
    def full_disk(entities, format):
        yield "half"
        raise OSError(28, "No space left on device")

    Path("e.ttl").write_text("old")
    monkeypatch.setattr(export, "pieces", full_disk)
    assert "No space left" in run("news", "-o", "e.ttl", code=1)
    assert Path("e.ttl").read_text() == "old" and {path.name for path in Path().iterdir()} == {
        "news",
        "e.ttl",
    }


@pytest.mark.parametrize(
    "wrong", [["--to", "sqlite"], ["--to", "conll"], ["-o", "news/a.txt"], ["-o", "news"]]
)
def test_a_wrong_call(run, wrong):
    assert run("news", *wrong, code=2).startswith("error: ")


def ids(printed):
    return {json.loads(line)["id"] for line in printed.splitlines()}


@pytest.mark.parametrize("format", ["pretty", "json", "csv", "quotations", "graphml", "doubts"])
def test_a_store_gives_the_same_exports(run, format):
    assert run("news", "--store", "g.db", "--to", format) == run("news", "--to", format)
    assert run("--store", "g.db", "--to", format, engine=()) == run("news", "--to", format)


def test_a_store_gives_the_same_files(run):
    for name, store in (("plain", ()), ("kept", ("--store", "g.db"))):
        for suffix in ("ttl", "parquet"):
            run("news", *store, "-o", f"{name}.{suffix}")
    assert set(rdflib.Graph().parse("plain.ttl")) == set(rdflib.Graph().parse("kept.ttl"))
    assert parquet.read_table("plain.parquet") == parquet.read_table("kept.parquet")


def test_only_what_has_changed_is_resolved_again(run, monkeypatch):
    # The store may lie among the documents.
    run("news", "--store", "news/g.db")
    resolved, resolve = [], Pipeline.__call__
    monkeypatch.setattr(Pipeline, "__call__", lambda self, one: resolved.append(one.id) or resolve(self, one))
    Path("news/b c.txt").write_text("In May, Quorvex Limited thanked Brandt.")
    assert ids(run("news", "--store", "news/g.db", "--to", "json")) == IDS and resolved == ["b c.txt"]
    left = run("--store", "news/g.db", "--remove", "a.txt", "--to", "json", engine=())
    assert ids(left) == IDS - {"wikidata:Q145"}


def test_a_new_lexicon_refreshes_and_the_old_id_redirects(run):
    run("news", "--store", "g.db")
    Path("names.csv").write_text("name,id\nIlse Brandt,crm:7\n")
    assert "crm:7" in ids(run("news", "--store", "g.db", "--lexicon", "names.csv", "--to", "json"))
    with kbcoref.EntityStore("g.db") as store:
        assert store.entity("local:ilse-brandt").id == "crm:7" and len(store.entity("crm:7").mentions) == 3


@pytest.mark.parametrize("workers", ["1", "2"])
def test_chunks_and_chains_have_the_stores_ids(run, workers):
    how = "news", "--store", "g.db", "--workers", workers
    chunks = map(json.loads, run(*how, "--to", "chunks", command="resolve").splitlines())
    assert {entity["id"] for chunk in chunks for entity in chunk["entities"]} == IDS
    run(*how, "-o", "chains.jsonl", command="resolve")
    chains = [chain for result in kbcoref.read_results("chains.jsonl") for chain in result.chains]
    assert {chain.entity.id for chain in chains if chain.entity} == IDS == ids(run(*how, "--to", "json"))


def test_a_run_for_one_store_is_not_resumed_for_another(run):
    for store in ("one.db", "other.db"):
        run("news", "--store", store, "--to", "json", "-o", "out/", "--resume", command="resolve")
    assert ids(run("--store", "other.db", "--to", "json", engine=())) == IDS


@pytest.mark.parametrize("command", ["entities", "resolve"])
def test_a_second_text_with_one_id_replaces_nothing(run, command):
    Path("a.txt").write_text("France voted.")
    assert "another text has this id" in run("news", "a.txt", "--store", "g.db", command=command, code=1)
    assert ids(run("--store", "g.db", "--to", "json", engine=())) == IDS


@pytest.mark.parametrize("store", [(), ("--store", "g.db")])
def test_decisions_with_a_store_or_without(run, store):
    Path("d.json").write_text('[{"drop": "local:quorvex"}]', encoding="utf-16")
    assert ids(run("news", *store, "--decisions", "d.json", "--to", "json")) == IDS - {"local:quorvex"}


def test_a_run_that_fails_changes_nothing(run):
    run("news/a.txt", "--store", "g.db", "-o", "g.db")
    Path("d.json").write_text('[{"drop": "local:nobody"}]')
    assert "d.json, decision 1" in run("news", "--store", "g.db", "--decisions", "d.json", code=1)
    assert "no document" in run("news", "--store", "g.db", "--remove", "z.txt", code=1)
    assert "being kept" in run("news", "-o", "g.db", code=2)
    assert "is the store" in run("news", "--store", "g.db", "-o", "g.db", "--to", "json", code=2)
    assert "is an input" in run(
        "news", "--store", "g.db", "-o", "g.db", "--to", "json", command="resolve", code=2
    )
    assert "no such store" in run("--store", "typo.db", code=1, engine=())
    assert "--store" in run("news", "--remove", "a.txt", code=2)
    with kbcoref.EntityStore("g.db") as store:
        assert store.documents() == ["a.txt"]


def test_saved_results_load_whole(run):
    run("news", "--singletons", "-o", "chains.jsonl", command="resolve")
    fresh = list(kbcoref.Resolver(engine="sieves", singletons=True).pipe(kbcoref.read_documents("news")))
    saved = list(kbcoref.read_results("chains.jsonl"))
    assert saved == [replace(result, sentences=[]) for result in fresh]
    assert kbcoref.chunks(saved[0], 9) == kbcoref.chunks(fresh[0], 9)
    with pytest.raises(kbcoref.KbcorefError, match=r"a\.txt: it is no result"):
        list(kbcoref.read_results("news"))
