import csv
import datetime
import io
import json
import re
import sys
from pathlib import Path

import pyarrow
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

import kbcoref
from kbcoref.cli import main
from kbcoref.formats.tables import Fields, read_separated
from kbcoref.inputs import Failure

TEXT = 'Mary said, "Hello."\nShe was tired.'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, content=None, **fields):
    if content is not None:
        Path(name).write_text(content, newline="")
    return [
        d.message if isinstance(d, Failure) else (d.id, d.text)
        for d in kbcoref.read_documents(name, **fields)
    ]


def saved(rows, **how):
    csv.writer(stream := io.StringIO(), **how).writerows(rows)
    return stream.getvalue()


def resolve(*arguments):
    with pytest.raises(SystemExit) as exit:
        main(["resolve", "--engine", "sieves", *arguments])
    return exit.value.code


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
def test_a_row_is_a_document(name, separator):
    rows = [["ID", "title", " Body "], ["7", "x", TEXT], [], ["", "y", "Two."]]
    assert read(name, saved(rows, delimiter=separator)) == [("7", TEXT), (f"{name}:2", "Two.")]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text('a ,;"\t\r\né', max_size=8), max_size=4), st.sampled_from(",;\t"))
@example(["\t", ""], "\t")
def test_whatever_a_spreadsheet_saves_is_read_back(texts, separator):
    # In TSV, a line with as many cells as there are headings is a row.
    assume(separator != "\t" or not any(re.search("[\r\n].*\t", text) for text in texts))
    lines = io.StringIO(saved([("id", "text"), *enumerate(texts)], delimiter=separator), newline="")
    assert [document.text for document in read_separated("f", "f", lines, Fields())] == texts


@pytest.mark.parametrize("before", ["Export of May,,\n,,\n", "sep=,\n", "Made by: Ann\n"])
def test_a_title_is_passed_over(before):
    assert read("a.csv", f"{before}id,text\na,One.\n") == [("a", "One.")]


def test_one_column_is_the_text_unless_its_heading_is_missing():
    assert read("a.csv", 'review\nGood, but slow.\n"Bad, and slow."\n') == [
        ("a.csv:1", "Good, but slow."),
        ("a.csv:2", "Bad, and slow."),
    ]
    assert "--text-field" in read("a.csv", "Ann left.\nBob stayed.\n")[0]


def test_unquoted_tsv_may_begin_a_text_with_a_quotation():
    assert read("a.tsv", 'id\ttext\n1\t"Go," she said.\n2\tNo.\n') == [("1", '"Go," she said.'), ("2", "No.")]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.parquet"])
def test_columns_are_named_or_listed(name):
    row = {"key": "k", "story": TEXT, "note": "n"}
    Path(name).write_text(saved([row, row.values()]) if name == "a.csv" else json.dumps(row), newline="")
    if name == "a.parquet":
        parquet.write_table(pyarrow.Table.from_pylist([row]), name)
    assert read(name, text_field="story", id_field="key") == [("k", TEXT)]
    assert "--text-field one of: 'key', 'story', 'note'" in read(name)[0]
    assert "no column 'nr'. Give --id-field" in read(name, text_field="story", id_field="nr")[0]


def test_a_bad_row_is_named_and_the_rest_go_on():
    one, two, three, four = read("a.csv", 'id,text\na,One, two.\nb\nc,"x"y\nd,Fine.\n')
    assert one.startswith("a.csv, line 2: document 'a': it has more cells")
    assert two.startswith("a.csv, line 3: document 'b': it has no text")
    assert "line 4" in three and four == ("d", "Fine.")
    assert "no whole Parquet file" in read("a.parquet", "PAR1")[0]


def test_other_columns_reach_the_json(capsys):
    parquet.write_table(pyarrow.table({"text": [TEXT], "day": [datetime.date(2024, 5, 6)]}), "a.parquet")
    assert resolve("a.parquet", "--to", "json") == 0
    assert json.loads(capsys.readouterr().out)["day"] == "2024-05-06"


def test_a_row_for_each_mention():
    Path("a.jsonl").write_text(json.dumps({"id": "=1+1", "text": TEXT}))
    assert [resolve("a.jsonl", "-o", f"out.{suffix}") for suffix in ("csv", "parquet", "txt")] == [0, 0, 0]
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [(row["document"], row["name"], row["text"]) for row in rows] == [
        ("'=1+1", "Mary", "Mary"),
        ("'=1+1", "Mary", "She"),
    ]
    typed = parquet.read_table("out.parquet").to_pylist()
    assert [(row["document"], row["start"], row["antecedent_start"]) for row in typed] == [
        ("=1+1", 0, None),
        ("=1+1", 20, 0),
    ]
    assert Path("out.txt").read_text() == TEXT.replace("She", "Mary")
    assert {path.name for path in Path().iterdir()} == {"a.jsonl", "out.csv", "out.parquet", "out.txt"}
    assert resolve("a.jsonl", "--to", "parquet") == resolve("a.jsonl", "-o", "out.ttl") == 2


def test_a_stray_quotation_mark_costs_no_other_row():
    rows = ['"I won.', "He wept.", 'I was lucky."', "He ran."]
    table = "id\ttext\n" + "".join(f"{n}\t{row}\n" for n, row in enumerate(rows))
    assert [text for _, text in read("a.tsv", table)] == rows
    bad, *others = read("a.csv", 'id,text\n1,"I won.\n2,He wept.\n3,"She sat."\n')
    assert "line 2" in bad and others == [("2", "He wept."), ("3", "She sat.")]


def test_a_column_of_prose_outranks_a_description():
    assert read("a.csv", "id,description,Article Text\n1,Sport,Ann won.\n") == [("1", "Ann won.")]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_a_column_with_one_of_our_names_is_kept(capsys, name):
    row = {"id": "7", "key": "k", "text": "t", "story": "Ann won.", "chains": "Quorvex", "input_chains": "x"}
    Path(name).write_text(saved([row, row.values()]) if name == "a.csv" else json.dumps(row), newline="")
    assert resolve(name, "--text-field", "story", "--id-field", "key", "-o", "b.jsonl") == 0
    once = json.loads(Path("b.jsonl").read_text())
    theirs = {"input_id": "7", "input_text": "t", "input_input_chains": "Quorvex", "input_chains": "x"}
    assert theirs.items() <= once.items() and (once["id"], once["chains"]) == ("k", [])
    assert resolve("b.jsonl", "--to", "json") == 0 and json.loads(capsys.readouterr().out) == once


def test_values_that_python_or_json_cannot_hold(capsys):
    far = pyarrow.array([2**62], pyarrow.timestamp("us"))
    parquet.write_table(pyarrow.table({"text": ["NaN"], "x": [[float("nan")]], "far": far}), "a.parquet")
    assert resolve("a.parquet", "--to", "json") == 0
    found = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (found["text"], found["x"]) == ("NaN", [None]) and str(2**62) in found["far"]


def test_without_its_extra_parquet_is_refused_before_any_work(monkeypatch, capsys):
    parquet.write_table(pyarrow.table({"text": [TEXT]}), "a.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert resolve("a.parquet") == 1
    assert (
        "a.parquet: Parquet files need an extra. Run: pip install 'kbcoref[parquet]'"
        in capsys.readouterr().err
    )
    assert resolve("--text", TEXT, "-o", "out.parquet") == 2
    assert "kbcoref[parquet]" in capsys.readouterr().err
    with pytest.raises(kbcoref.KbcorefError, match=r"kbcoref\[parquet\]"):
        kbcoref.write_entities([], "out.parquet")
    assert [path.name for path in Path().iterdir()] == ["a.parquet"]
