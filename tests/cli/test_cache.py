import json
import runpy
import sys

import pytest

from kbcoref.cli import main
from tests.cache_build.support import item, page, wiki, write


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("KBCOREF_DATA", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "items.nt", item(1, "Wren Air", alias="[bold]Birdie\x1b", P31="Q2") + item(2, "airline"))
    write(tmp_path / "pages.xml", wiki(page("Wren Air"), page("Finch Lines", redirect="Wren Air")))

    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(["cache", *arguments])
        printed = capsys.readouterr()
        assert (stop.value.code or 0) == status, printed.err
        return printed

    return run


def test_lookup_shows_each_fact_with_its_source_and_date(run):
    assert (
        "2 from wikidata, 1 from wikipedia" in run("build", "--dump", "items.nt", "--dump", "pages.xml").err
    )
    [entity] = json.loads(run("lookup", "finch lines", "--json").out)["entities"]
    from_wikidata, from_wikipedia = entity["records"]
    assert {"kind": "class", "value": "airline", "id": "wikidata:Q2"} in from_wikidata["facts"]
    assert (entity["id"], from_wikipedia["date"]) == ("wikidata:Q1", "2024-05-06")
    shown = run("lookup", "Wren Air").out
    assert "[bold]Birdie\n" in shown and shown.count("wikipedia:Wren Air, 2024-05-06") == 1


def test_lookup_needs_no_cache_of_ones_own(run):
    assert "wordnet:" in run("lookup", "Danube").out
    assert "given name: female" in run("lookup", "Susan").out
    assert "Netherlands" in run("lookup", "Dutch").out
    assert "Nothing is known" in run("lookup", "Qwxz Vbnm").err


def test_info_shows_counts_licences_and_the_format(run):
    assert "none yet" in run("info").out
    run("build", "--dump", "items.nt")
    own = json.loads(run("info", "--json").out)["user"]
    assert own["sources"] == [{"source": "wikidata", "records": 2, "licence": "CC0 1.0"}]
    assert f"format version {own['format_version']}" in run("info").out


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["build"], 2, "what to build"),
        (["build", "--starter", "--dump", "items.nt"], 2, "alone"),
        (["build", "--dump", "missing.gz"], 1, "missing.gz does not exist"),
        (["build", "--dump", "items.nt", "--for", "missing"], 1, "missing does not exist"),
        (["build", "--dump", "items.nt", "--cache", "pages.xml"], 1, "not a kbcoref cache"),
        (["build", "--dump", "items.nt", "--cache", "pages.xml/x.db"], 1, "Cannot create"),
        (["build", "--dump", "items.nt", "--cache", "."], 1, "Cannot use"),
        (["lookup", "x", "--cache", "missing.db"], 1, "no cache at"),
    ],
)
def test_mistakes_get_one_line(run, arguments, status, message):
    [line] = run(*arguments, status=status).err.splitlines()
    assert message in line


def test_starter_does_not_replace_a_cache_of_ones_own(run):
    run("build", "--dump", "items.nt", "--cache", "mine.db")
    assert "would replace" in run("build", "--starter", "--cache", "mine.db", status=2).err


def test_the_script_runs_the_same_command(run, monkeypatch, pytestconfig):
    monkeypatch.setattr(sys, "argv", ["build_cache.py", "--dump", "items.nt"])
    with pytest.raises(SystemExit):
        runpy.run_path(str(pytestconfig.rootpath / "scripts/build_cache.py"), run_name="__main__")
    assert "wikidata:Q1" in run("lookup", "Wren Air").out
