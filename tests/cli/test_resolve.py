import io
import json
import os
import signal
import subprocess
import sys
import time
from typing import NamedTuple

import pytest

from kbcoref.cli import main
from kbcoref.formats import read_corpus
from kbcoref.pipeline import Pipeline
from tests.formats import samples

STORY = "Mary opened the shop. She was tired."
RESOLVE = ["resolve", "--engine", "sieves"]


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """`kbcoref resolve`, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([*RESOLVE, *arguments])
        return Run(exit.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def watch(monkeypatch):
    """Records the ids that are resolved, and interrupts the run at the one in `stop_at`."""

    class Watch(list):
        stop_at = None

    seen, real = Watch(), Pipeline.__call__

    def watched(self, document):
        if document.id == seen.stop_at:
            seen.stop_at = None
            seen.clear()
            raise KeyboardInterrupt
        seen.append(document.id)
        return real(self, document)

    monkeypatch.setattr(Pipeline, "__call__", watched)
    return seen


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode())


def stories(count):
    return "".join(json.dumps({"id": f"s{n}", "text": f"{STORY} Day {n}."}) + "\n" for n in range(count))


def test_json_holds_the_chains_and_their_reasons(run):
    code, out, err = run("--text", STORY, "--to", "json")
    result = json.loads(out)
    first, second = result["chains"][0]["mentions"]
    assert (code, err, result["text"], first["link"]) == (0, "", STORY, None)
    assert (second["start"], second["end"], second["text"]) == (22, 25, "She")
    assert (second["link"]["antecedent"], second["link"]["sieve"]) == ({"start": 0, "end": 4}, "pronouns")


def test_the_default_view_explains_only_when_asked(run):
    plain, explained = run("--text", STORY).out, run("--text", STORY, "--explain").out
    assert "Mary" in plain and "\x1b" not in plain
    assert "pronouns" in explained and "pronouns" not in plain


def test_rewritten_text_keeps_every_other_character(run, tmp_path):
    save(tmp_path, {"a.txt": "Mary opened the shop.\r\nShe was  tired."})
    assert run("a.txt", "--to", "text").out == "Mary opened the shop.\r\nMary was  tired."
    assert "She" in run("a.txt", "--to", "text", "--min-confidence", "1").out


def test_several_documents_make_one_page_and_the_suffix_chooses_the_format(run, tmp_path):
    save(tmp_path, {"in.jsonl": stories(2)})
    assert run("in.jsonl", "-o", "page.html") == (0, "", "")
    page = (tmp_path / "page.html").read_text()
    assert page.count("</html>") == 1 and "Day 0" in page and "Day 1" in page


@pytest.mark.parametrize("format", ["json", "e2e", "conll", "conllu"])
def test_raw_text_can_be_written_as_a_corpus(run, tmp_path, format):
    run("--text", STORY, "--to", format, "-o", "out")
    [document] = read_corpus(tmp_path / "out")
    assert samples.words(document, document.predicted or document.gold) == [["Mary", "She"]]


@pytest.mark.parametrize("sample", ["e2e", "conll", "ontogum", "litbank", "conllu", "gap"])
def test_a_scorer_reads_what_was_written(run, tmp_path, capsys, sample):
    save(tmp_path, {"key": samples.SAMPLES[sample]})
    run("key", "--to", next(read_corpus(tmp_path / "key")).format, "-o", "response")
    printed = []
    for command in (["score", "key", "response"], ["evaluate", "key", "--engine", "sieves"]):
        with pytest.raises(SystemExit, match="0"):
            main([*command, "--json"])
        printed.append(json.loads(capsys.readouterr().out)["metrics"])
    assert printed[0] == printed[1]


def test_standard_input_and_empty_text(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(STORY.encode("utf-16"))))
    assert json.loads(run("-", "--to", "json").out)["text"] == STORY
    assert json.loads(run("--text", "", "--to", "json").out)["chains"] == []


def test_text_that_the_locale_could_not_decode(run):
    given = "Zoë left.".encode().decode("ascii", "surrogateescape")
    assert json.loads(run("--text", given, "--to", "json").out)["text"] == "Zoë left."


def test_warnings_go_to_standard_error(run):
    german = "Der Hund lief über die Straße, und die Katze sah ihm nach, weil sie nicht schlafen konnte. " * 4
    code, out, err = run("--text", german, "--to", "json")
    assert code == 0 and json.loads(out)["warnings"]
    assert err.startswith("warning: text:") and "English" in err


@pytest.mark.parametrize("workers", ["1", "2"])
def test_each_failure_gets_one_line_and_the_rest_go_on(run, tmp_path, workers):
    save(
        tmp_path,
        {"in/a.jsonl": '{"id": "odd"}\n' + stories(2), "in/b\x1b[31m.pdf": "%PDF-1.4", "in/c": STORY},
    )
    code, out, err = run("in", "absent.txt", "--to", "json", "--workers", workers)
    assert (code, [json.loads(line)["id"] for line in out.splitlines()]) == (1, ["s0", "s1", "c"])
    odd, pdf, absent, summary = err.splitlines()
    assert "a.jsonl, line 1: document 'odd'" in odd and "PDF" in pdf and "absent.txt" in absent
    assert summary == "3 of 6 documents failed." and "\x1b" not in err


@pytest.mark.parametrize(
    "arguments",
    [
        "--to xml",
        "--from xml",
        "--to gap",
        "--scheme most",
        "--sieves none",
        "--workers 0",
        "--resume",
        "-o a.txt/out.json",
        "--text Hello",
        "--trees absent",
        "--min-confidence 2",
        "--encoder some",
    ],
)
def test_a_wrong_call_gets_one_line_and_exit_2(run, tmp_path, arguments):
    save(tmp_path, {"a.txt": STORY})
    code, out, err = run("a.txt", *arguments.split())
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_a_missing_cache_stops_the_run_with_one_line(run, tmp_path):
    save(tmp_path, {"in.jsonl": stories(3)})
    code, out, err = run("in.jsonl", "--cache", "absent.db", "--workers", "2")
    assert (code, out, err.count("\n")) == (1, "", 1) and "absent.db" in err


@pytest.mark.parametrize(
    "arguments",
    [
        "in/a.txt -o in/../in/a.txt",
        "in/a.txt -o link",
        "in -o in/a.txt",
        "in -o in",
        "in -o in/out/",
        "in/a.txt -o in/",
        "in/a.txt --lexicon names.csv -o names.csv",
    ],
)
def test_an_output_never_takes_an_inputs_place(run, tmp_path, arguments):
    files = {"in/a.txt": STORY, "names.csv": "name\nMary\n"}
    save(tmp_path, files)
    (tmp_path / "link").symlink_to("in/a.txt")
    assert run(*arguments.split(), "--to", "text").code == 2
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_standard_output_may_not_be_an_input(run, tmp_path, monkeypatch):
    save(tmp_path, {"in/a.txt": STORY})
    with (tmp_path / "in/out.json").open("w") as redirected, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", redirected)
        assert run("in", "--to", "json").code == 2


def test_an_output_is_kept_when_nothing_could_be_resolved(run, tmp_path):
    save(tmp_path, {"out.json": "earlier"})
    assert run("absent.txt", "-o", "out.json").code == 1
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.json", "earlier")]


def test_a_folder_gets_a_file_for_each_input(run, tmp_path):
    save(tmp_path, {"in/a.txt": STORY, "in/a.md": STORY, "in/deep/b.jsonl": stories(2), "in/empty.jsonl": ""})
    assert run("in", "-o", "out", "--to", "json").code == 0
    written = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    lines = {path.name: path.read_text().count("\n") for path in written}
    assert lines == {"a.md.json": 1, "a.txt.json": 1, "b.json": 2, "empty.json": 0}


@pytest.mark.parametrize("format", ["json", "html", "conllu"])
def test_resuming_a_file_does_only_the_rest(run, tmp_path, watch, format):
    save(tmp_path, {"in.jsonl": stories(4).replace('"s1", "text"', '"s1", "words"'), "out": "earlier"})
    whole = run("in.jsonl", "--to", format)
    watch.stop_at = "s3"
    assert run("in.jsonl", "--to", format, "-o", "out").code == 130
    assert (tmp_path / "out").read_text() == "earlier"
    for name in (".out.partial", ".out.journal"):
        with (tmp_path / name).open("a") as torn:
            torn.write('["half')
    assert run("in.jsonl", "--to", format, "-o", "out", "--resume") == (1, "", whole.err)
    assert (watch, (tmp_path / "out").read_text()) == (["s3"], whole.out)
    assert sorted(os.listdir(tmp_path)) == ["in.jsonl", "out"]  # noqa: PTH208


def test_resuming_notices_changed_input_and_refuses_changed_options(run, tmp_path, watch):
    save(tmp_path, {"in.jsonl": stories(4)})
    watch.stop_at = "s3"
    run("in.jsonl", "-o", "out.json")
    assert run("in.jsonl", "-o", "out.json", "--resume", "--singletons").code == 2
    save(tmp_path, {"in.jsonl": stories(4).replace("Day 1", "Night 1")})
    run("in.jsonl", "-o", "out.json", "--resume")
    assert watch == ["s1", "s2", "s3"]
    assert (tmp_path / "out.json").read_text() == run("in.jsonl", "--to", "json").out


def test_resuming_a_folder_skips_only_what_that_run_wrote(run, tmp_path, watch):
    save(tmp_path, {f"in/{name}.txt": STORY for name in "abcd"})
    run("in/d.txt", "-o", "out/", "--to", "json", "--singletons")
    watch.stop_at = "c.txt"
    run("in", "-o", "out", "--to", "json")
    run("in", "-o", "out", "--to", "json", "--resume")
    assert watch == ["c.txt", "d.txt"]
    save(tmp_path, {"in/e.txt": STORY})
    run("in", "-o", "out", "--to", "json", "--resume")
    assert watch == ["c.txt", "d.txt", "e.txt"]
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [f"{name}.json" for name in "abcde"]


def test_a_killed_run_holds_its_output_until_it_dies_and_can_be_resumed(run, tmp_path, watch):
    save(tmp_path, {"in.jsonl": stories(12)})
    command = [sys.executable, "-m", "kbcoref", *RESOLVE, "-", "-o", "out.json"]
    journal = tmp_path / ".out.json.journal"
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(stories(8).encode())
        process.stdin.flush()
        while not (journal.exists() and journal.read_text().count("\n") == 9):
            assert process.poll() is None
            time.sleep(0.05)
        assert "another run" in run("in.jsonl", "-o", "out.json").err
        process.send_signal(signal.SIGKILL)
    assert not (tmp_path / "out.json").exists()
    watch.clear()
    assert run("in.jsonl", "-o", "out.json", "--resume").code == 0
    assert watch == ["s8", "s9", "s10", "s11"]
    assert (tmp_path / "out.json").read_text() == run("in.jsonl", "--to", "json", "--workers", "2").out


def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    save(tmp_path, {"in.jsonl": stories(2000)})
    command = [
        sys.executable,
        "-m",
        "kbcoref",
        *RESOLVE,
        tmp_path / "in.jsonl",
        "--to",
        "json",
        "--workers",
        "2",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["id"] == "s0"
        process.stdout.close()
        assert process.stderr.read() == b""
