"""Every command on a full disk, and with escape characters on a terminal."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from kbcoref.cli import main
from tests.cache_build.support import write
from tests.formats import samples

TEXT = "Ann \x1b[2JLee left \0 now \x9b2J. She met Bob\x1b]0;x\x07 Smith. He ran."


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("command", ["score key key", "score key key --json", "resolve key --engine sieves"])
def test_standard_output_on_a_full_disk_gets_one_line(tmp_path, command):
    key = write(tmp_path / "key", samples.CONLL)
    arguments = [str(key) if word == "key" else word for word in command.split()]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [sys.executable, "-m", "kbcoref", *arguments],
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
            env={name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"},
        )
    [line] = done.stderr.splitlines()
    assert done.returncode == 1 and "the disk is full" in line and "Free some space" in line


@pytest.fixture
def on_terminal(capsys, monkeypatch):
    def call(*arguments):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        with pytest.raises(SystemExit, match="0"):
            main(list(map(str, arguments)))
        out = capsys.readouterr().out
        assert "Ann" in out and re.sub("\r?\n|\t", "", out).isprintable()
        return out

    return call


@pytest.mark.parametrize("format", ["text", "csv", "html", "chunks", "e2e", "conll"])
def test_no_control_character_reaches_a_terminal(on_terminal, format):
    on_terminal("resolve", "--text", TEXT, "--engine", "sieves", "--to", format)


def test_json_on_a_terminal_still_holds_the_text(on_terminal):
    assert (
        json.loads(on_terminal("resolve", "--text", TEXT, "--engine", "sieves", "--to", "json"))["text"]
        == TEXT
    )


def test_nor_does_one_among_entities(on_terminal, tmp_path):
    write(tmp_path / "a\x1b[2J.txt", "Ann Lee left.")
    assert "2J" in on_terminal("entities", tmp_path, "--engine", "sieves", "--to", "json")
