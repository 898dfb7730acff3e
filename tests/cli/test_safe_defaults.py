"""No file is replaced that the user did not mean, none is taken for prose, and no option is ignored."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pyarrow
import pytest
from pyarrow import parquet

import kbcoref
from kbcoref.cache_build.starter import build_starter
from kbcoref.cli import main
from kbcoref.errors import InputError, UsageError
from tests.cli.test_resolve import STORY, run, save, watch  # noqa: F401
from tests.formats.documents import as_epub, zip_of

# ruff: noqa: F811
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99)


def add_table(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE customers (name)")


def export_with_a_table_added(path):
    kbcoref.write_entities([], path, "sqlite")
    add_table(path)


@pytest.mark.parametrize(
    "make",
    [
        add_table,
        export_with_a_table_added,
        lambda path: parquet.write_table(pyarrow.table({"name": ["Ann"]}), path),
        lambda path: path.write_bytes(zip_of({"word/document.xml": ""})),
        lambda path: path.write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"),
    ],
)
def test_only_plain_text_or_our_own_is_replaced(run, tmp_path, make):
    make(target := tmp_path / "theirs")
    before = target.read_bytes()
    code, _, err = run("--text", STORY, "-o", "theirs", "--to", "json")
    assert code == 2 and "not replaced" in err
    with pytest.raises(UsageError, match="not replaced"):
        kbcoref.write_entities([], target, "sqlite")
    with pytest.raises(UsageError, match="not replaced"):
        build_starter(target)
    with pytest.raises(SystemExit, match="2"):
        main(["train", "a.jsonl", "--dev", "b.jsonl", "-o", "theirs"])
    assert target.read_bytes() == before


def test_our_own_and_plain_files_are_replaced(run, tmp_path):
    (tmp_path / "a").write_text("Zoë's notes", encoding="utf-16")
    for format in ("sqlite", "parquet", "sqlite"):
        kbcoref.write_entities([], "a", format)
    assert [run("--text", STORY, "-o", "a", "--to", to).code for to in ("parquet", "json")] == [0, 0]
    assert json.loads(Path("a").read_text())["text"] == STORY


@pytest.mark.parametrize("resume", [(), ("--resume",)])
def test_a_folders_own_files_are_not_replaced(run, tmp_path, resume):
    save(tmp_path, {"b/one.md": STORY, "b/two.md": STORY, "b/two.txt": "Mine."})
    code, _, err = run("b/one.md", "b/two.md", "-o", "b/", "--to", "text", *resume)
    assert code == 2 and "two.txt" in err
    assert Path("b/two.txt").read_text() == "Mine." and not Path("b/one.txt").exists()


def test_a_result_is_replaced_until_the_user_edits_it(run, tmp_path):
    save(tmp_path, {"in/a.txt": STORY})
    call = ("in", "-o", "out", "--to", "text")
    assert [run(*call).code, run(*call, "--descriptions").code, run(*call).code] == [0, 0, 0]
    save(tmp_path, {"out/a.txt": "Edited."})
    assert run(*call).code == 2 and Path("out/a.txt").read_text() == "Edited."
    assert "is kept as" in run(*call, "--resume").err
    assert [path.read_text() for path in Path("out").glob(".a.txt.*")] == ["Edited."]


def test_names_that_differ_only_in_case_get_files_of_their_own(run, tmp_path):
    save(tmp_path, {f"in/{name}": STORY for name in ("Report.md", "report.txt", "A.txt", "a.txt")})
    assert run("in", "-o", "out", "--to", "json").code == 0
    assert len({path.name.lower() for path in Path("out").iterdir()}) == len(list(Path("in").iterdir()))


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.py", b'"""It reads the file."""', "a .py file"),
        ("a.unheard", b"it = {1}", "a .unheard file"),
        ("run", b"#!/bin/sh\necho it", "code or data"),
        ("a.txt", b"<?xml version='1.0'?><it/>", "code or data"),
        ("a.msg", OLE, ".eml"),
        ("a.xls", OLE, "CSV"),
        ("a.xlsx", zip_of({"xl/a.xml": ""}), "CSV"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unknown_kind_is_refused_by_name_or_skipped_and_counted(run, tmp_path, name, content, advice):
    save(tmp_path, {"in/b.story": STORY})
    Path("in", name).write_bytes(content)
    code, out, err = run(f"in/{name}", "--to", "text")
    assert (code, out) == (1, "") and name in err and advice in err
    code, out, err = run("in", "--to", "json")
    assert (code, json.loads(out)["id"]) == (0, "b.story") and "skipped 1 of 2 files" in err and name in err


def test_a_file_without_any_document_is_told(run, tmp_path):
    save(tmp_path, {"a.csv": "Ann won\n"})
    assert "a.csv: no document was found" in run("a.csv").err


@pytest.mark.parametrize("encoding", ["cp1250", "mac-roman", "utf-16-be"])
def test_the_encoding_may_be_named(run, encoding):
    text = "Renée Müller said, “I’m glad.”"
    Path("a.txt").write_text(text, encoding=encoding)
    assert json.loads(run("a.txt", "--encoding", encoding, "--to", "json").out)["text"] == text
    assert next(kbcoref.read_documents("a.txt", encoding=encoding)).text == text


def test_a_wrong_encoding_is_named_with_its_line(run):
    Path("a.txt").write_text("Ann left.\nZoë stayed.", encoding="cp1252")
    assert "a.txt, line 2: this is not utf-8" in run("a.txt", "--encoding", "utf-8").err


@pytest.mark.parametrize(
    "call",
    [
        "a.txt --text-field body",
        "a.txt a.epub --id-field key",
        "a.epub --encoding cp1250",
        "a.epub --trees .",
        "a.txt --encoding base64",
        "a.txt --no-knowledge --min-entity-confidence 0.2",
        "--text Ann --encoding cp1250",
        "a.txt --to text --explain",
        "a.txt --to conll --descriptions",
        "a.txt --to csv --min-confidence 0.9",
        "a.txt --no-knowledge --cache a.db",
    ],
)
def test_an_option_that_cannot_act_is_an_error(run, tmp_path, call):
    save(tmp_path, {"a.txt": STORY, "out": "old"})
    Path("a.epub").write_bytes(as_epub([STORY]))
    assert run(*call.split(), "-o", "out").code == 2 and Path("out").read_text() == "old"


def test_an_option_need_act_on_only_one_of_the_files(run, tmp_path):
    save(tmp_path, {"in/a.txt": STORY, "in/b.csv": f"story\n{STORY}"})
    assert run("in", "--text-field", "story").code == 0


def test_corrections_for_a_mistyped_id_are_not_ignored():
    same = [{"start": 0, "end": 4}, {"start": 11, "end": 14}]
    resolver = kbcoref.Resolver(engine="sieves", corrections=[{"document": "aa", "same": same}])
    document = {"id": "a", "text": "Mary left. She ran."}
    with pytest.raises(InputError, match="no document is called 'aa'"):
        list(resolver.pipe([document]))
    assert "They are for 'aa'" in resolver.resolve(document).warnings[0]
    assert not resolver.resolve(document | {"id": "aa"}).warnings and not resolver.resolve(document).warnings
