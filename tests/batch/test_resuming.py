import json
import os
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pytest
from pyarrow.parquet import read_table

from kbcoref.batch import digests
from kbcoref.cli import main
from kbcoref.formats.writing import OUTPUT_FORMATS, Writer
from kbcoref.options import Options
from kbcoref.pipeline import Pipeline
from tests.cli.test_resolve import STORY, run, save, stories, watch  # noqa: F401

# ruff: noqa: F811
TO_FOLDER = ("in", "-o", "out", "--to", "json")


def test_a_folder_is_resumed_by_content_and_not_by_time(run, tmp_path, watch):
    save(tmp_path, {f"in/{name}.txt": STORY for name in "abcde"})
    run(*TO_FOLDER)
    watch.clear()
    save(tmp_path, {"in/b.txt": STORY.replace("Mary", "Anna"), "out/c.json": "{"})
    os.utime("in/a.txt", (2**32, 2**32))
    os.utime("in/b.txt", (1, 1))
    Path("out/d.json").unlink()
    assert run(*TO_FOLDER, "--resume").code == 0
    assert watch == ["b.txt", "c.txt", "d.txt"] and "Anna" in Path("out/b.json").read_text()


def test_a_finished_folder_is_made_again_under_other_options_or_knowledge(run, tmp_path, watch):
    save(tmp_path, {"in/a.txt": STORY, "one.csv": "name\nMary\n", "two.csv": "name\nMary\n"})

    def resolves(*options):
        watch.clear()
        assert run(*TO_FOLDER, "--resume", *options) == (0, "", "")
        return bool(watch)

    assert resolves() and not resolves()
    assert resolves("--singletons") and resolves("--lexicon", "one.csv")
    assert not resolves("--lexicon", "two.csv")
    save(tmp_path, {"two.csv": "name\nAnna\n"})
    assert resolves("--lexicon", "two.csv")


def test_every_option_counts_among_the_settings():
    plain, writer = Options(knowledge=False), Writer("json")
    varied = [
        replace(plain, **{field.name: frozenset({"other"})})
        for field in fields(Options)
        # The first four count by their files, and threads change no result.
        if field.name not in ("cache", "lexicon", "weights", "knowledge", "threads")
    ]
    assert len({digests.of_settings(options, writer) for options in [plain, *varied]}) == len(varied) + 1


def test_another_column_is_other_content(run, tmp_path):
    save(tmp_path, {"in/a.csv": "text,title\nMary left.,Anna came.\n"})
    run(*TO_FOLDER)
    run(*TO_FOLDER, "--resume", "--text-field", "title")
    assert json.loads(Path("out/a.json").read_text())["text"] == "Anna came."


def test_an_unfinished_folder_refuses_other_options(run, tmp_path, watch):
    save(tmp_path, {"in/a.txt": STORY, "in/b.txt": STORY})
    watch.stop_at = "b.txt"
    run(*TO_FOLDER)
    assert run(*TO_FOLDER, "--resume", "--singletons").code == 2


@pytest.mark.parametrize("stop_at", [None, "s2"])
def test_a_document_that_failed_is_tried_again(run, tmp_path, watch, monkeypatch, stop_at):
    save(tmp_path, {"in/a.txt": STORY, "in/b.jsonl": stories(3)})
    real = Pipeline.__call__

    def short_of_memory(self, document):
        if document.id == "s1":
            raise MemoryError
        return real(self, document)

    watch.stop_at = stop_at
    with monkeypatch.context() as patch:
        patch.setattr(Pipeline, "__call__", short_of_memory)
        assert "memory" in run(*TO_FOLDER).err
    watch.clear()
    assert run(*TO_FOLDER, "--resume").code == 0
    assert "s1" in watch and "a.txt" not in watch
    assert Path("out/b.json").read_text() == run("in/b.jsonl", "--to", "json").out


@pytest.mark.parametrize("format", ["json", "html"])
@pytest.mark.parametrize("failing", [{"s0"}, {"s1", "s2"}, {"s0", "s4", "s5"}])
def test_in_one_file_only_the_failures_are_tried_again(run, tmp_path, watch, monkeypatch, failing, format):
    save(tmp_path, {"in.jsonl": stories(8).replace('"s3", "text"', '"s3", "words"')})
    whole, real = run("in.jsonl", "--to", format), Pipeline.__call__

    def short_of_memory(self, document):
        if document.id in failing:
            raise MemoryError
        return real(self, document)

    watch.stop_at = "s7"
    with monkeypatch.context() as patch:
        patch.setattr(Pipeline, "__call__", short_of_memory)
        assert run("in.jsonl", "--to", format, "-o", "out").code == 130
    assert run("in.jsonl", "--to", format, "-o", "out", "--resume").err == whole.err
    assert (watch, Path("out").read_text()) == ([*sorted(failing), "s7"], whole.out)


def test_a_record_that_still_cannot_be_read_is_reported_again_at_no_cost(run, tmp_path, watch):
    save(tmp_path, {"in/a.jsonl": stories(2) + '{"id": "odd"}\n', "in/b.jsonl": '{"id": "even"}\n'})
    first = run(*TO_FOLDER)
    watch.clear()
    assert (first.code, run(*TO_FOLDER, "--resume"), watch) == (1, first, [])


def test_a_run_that_the_first_release_left_unfinished_is_made_again(run, tmp_path, watch):
    begun = json.dumps({"version": 1, "settings": "0.1.0 Options(...)"})
    left = {"out/.kbcoref-unfinished": begun, "out/.b.json.partial": "old"}
    save(tmp_path, {"in/a.txt": STORY, "in/b.txt": STORY, "out/.b.json.journal": begun + "\n", **left})
    assert run(*TO_FOLDER, "--resume").code == 0
    assert [json.loads(path.read_text())["id"] for path in sorted(Path("out").iterdir())] == watch


@pytest.mark.parametrize("command", ["resolve", "entities"])
def test_a_repeated_id_is_reported(run, tmp_path, capsys, command):
    save(tmp_path, {"in/a.jsonl": stories(2), "in/b.jsonl": stories(1)})
    with pytest.raises(SystemExit, match="0"):
        main([command, "in", "--engine", "sieves"])
    [warning] = capsys.readouterr().err.splitlines()
    assert warning.startswith("warning: s0: duplicate id")


HOLD = """
import sys
from kbcoref.batch import digests
from kbcoref.cli import main

class Waiting:
    def __getattr__(self, name):
        return getattr(sys.__stdin__, name)

    @property
    def buffer(self):
        print("reading", flush=True)
        return sys.__stdin__.buffer

sys.stdin = Waiting()
main()
"""


@pytest.mark.parametrize(("first", "output"), [("resolve", "out/"), ("resolve", "o"), ("entities", "o")])
def test_a_second_run_is_refused_before_the_first_has_written(run, tmp_path, capsys, watch, first, output):
    save(tmp_path, {"a.txt": STORY})
    command = [sys.executable, "-c", HOLD, first, "-", "-o", output]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"reading\n"
        for second in {first, "resolve"}:
            with pytest.raises(SystemExit, match="1"):
                main([second, "a.txt", "-o", output])
            assert "another run" in capsys.readouterr().err
        process.kill()
    assert watch == [] and run("a.txt", "-o", output).code == 0
    assert list(tmp_path.rglob("*.lock")) == []


@pytest.mark.parametrize("format", sorted(OUTPUT_FORMATS.keys() - {"gap"}))
def test_the_output_keeps_the_order_of_inputs_in_any_format(run, tmp_path, format):
    files = {
        "z.jsonl": json.dumps({"text": "Zelda left. She was late."}),
        "k.conll": "#begin document (k); part 000\n"
        + "".join(f"k 0 {n} {word} -\n" for n, word in enumerate("Karen left . She was late .".split()))
        + "\n#end document\n",
        "m.csv": "text\nMaria left. She was late.\n",
        "a.txt": "Alice left. She was late.",
    }
    save(tmp_path, files)
    code = run(*files, "--to", format, "--workers", "2", "-o", "out").code
    out = str(read_table("out").to_pylist()) if format == "parquet" else Path("out").read_text()
    places = [out.index(name) for name in ("Zelda", "Karen", "Maria", "Alice")]
    assert code == 0 and places == sorted(places)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_device_is_named(run, tmp_path):
    save(tmp_path, {"in.jsonl": stories(2)})
    code, _, err = run("in.jsonl", "-o", "/dev/full")
    assert code == 1 and "the disk is full" in err and "Free some space" in err and err.count("\n") == 1
