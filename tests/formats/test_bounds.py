"""Endless and deep input is refused, and the rest is still read. The limits are lowered for speed."""

import gzip
import io
import pickle
import sys
from itertools import chain, repeat
from types import SimpleNamespace

import pytest

from kbcoref.formats.reading import InputFile, read_file
from kbcoref.inputs import Failure
from kbcoref.limits import JSON_DEPTH
from tests.formats.documents import read_all

LONG = "x" * 300_000


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for name, value in {
        "decoding._PIECE": 10_000,
        "decoding.RECORD_CHARACTERS": 100_000,
        "bounds.SKIPPED_CHARACTERS": 1_000_000,
        "bounds.RECORD_CHARACTERS": 100_000,
        "bounds.RECORD_LINES": 5_000,
        "unpacking.UNPACKED_BYTES": 100_000,
    }.items():
        monkeypatch.setattr(f"kbcoref.formats.{name}", value)


class Endless(io.RawIOBase):
    def __init__(self, start, again):
        self.pieces, self.given = chain([start] * bool(start), repeat(again * (1000 // len(again)))), 0

    def readable(self):
        return True

    def readinto(self, buffer):
        piece = next(self.pieces)
        buffer[: len(piece)] = piece
        self.given += len(piece)
        assert self.given < 2_000_000
        return len(piece)


@pytest.mark.parametrize(
    ("start", "again", "cause"),
    [
        (b"", b"x", "line 1: this line is too long"),
        (b"", b"\n", "no document ends"),
        (b"", b"y\n", "no document ends"),
        (b'{"text": "', b"x", "has no end"),
        (b'[{"text": "a"},\n', b'{"text": "a"},\n', "no document ends"),
        (b"#begin document\n", b"a 0 0 word -\n", "no document ends"),
        (b"<html>", b"<p>", "this line is too long"),
        (b"%PDF-1.4\n", b"x", "unpacked, it is larger"),
    ],
)
def test_endless_standard_input_is_refused(monkeypatch, start, again, cause):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BufferedReader(Endless(start, again))))
    *_, last = read_file(InputFile("-", "stdin"))
    assert last.message.startswith("standard input") and cause in last.message


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("name", "heading", "row"),
    [
        ("a.jsonl", "\n", '{{"text": "{}"}}\n'),
        ("a.csv", "id,text\n", ",{}\n"),
        ("a.tsv", "id\ttext\n", "\t{}\n"),
    ],
)
def test_the_rows_after_a_long_line_are_read(tmp_path, pack, name, heading, row):
    texts = [LONG, "é" * 35_000, LONG, "Two."]
    found = read_all(tmp_path, pack((heading + "".join(map(row.format, texts))).encode()), name)
    assert [document.text for document in found[1::2]] == texts[1::2]
    for failure, line in zip(found[::2], (2, 4), strict=True):
        assert f"line {line}:" in failure.message and "this line is too long" in failure.message


def test_a_packed_collection_may_be_larger_than_any_limit(tmp_path):
    found = read_all(tmp_path, gzip.compress(b'{"text": "Ann left, and she ran."}\n' * 6000))
    assert [document.text for document in found] == ["Ann left, and she ran."] * 6000


@pytest.mark.parametrize("depth", [JSON_DEPTH, 600, 20_000])
@pytest.mark.parametrize("fields", ['"text": "a"', '"sentences": [["a"]]'])
def test_deep_json_is_refused_and_what_is_accepted_can_reach_a_worker(tmp_path, depth, fields):
    lines = [f'{{{fields}, "x": {"[" * n}{"]" * n}}}\n' for n in (depth, JSON_DEPTH - 1)]
    failure, document = read_all(tmp_path, "".join(lines))
    assert isinstance(failure, Failure) and "line 1: this JSON is nested too deeply" in failure.message
    assert pickle.loads(pickle.dumps(document)).text == "a"
