"""What a dump of all Wikidata needs: pipes, many cores, and carrying on without starting again."""

import bz2
import gzip
import json
import os
import random
import subprocess
import sys
import threading
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from kbcoref.cache_build import dump_file, dump_reading, unpacking
from kbcoref.errors import UsageError
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.store.reader import sqlite_address
from kbcoref.knowledge.store.writer import Writer
from kbcoref.options import Options
from tests.cache_build.support import Built, Listener, item, write

WD = "http://www.wikidata.org/entity/"
SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"


def entities(count):
    """Every tenth is well known. The noise keeps the file from packing into one block."""
    chance = random.Random(0)
    lines = (
        {
            "type": "item",
            "id": f"Q{number}",
            "labels": {"en": {"value": f"Name {number}"}, "de": {"value": chance.randbytes(400).hex()}},
            "sitelinks": {
                f"w{n}wiki": {"site": f"w{n}wiki", "title": "T"} for n in range(1 + 5 * (number % 10 == 0))
            },
        }
        for number in range(1, count + 1)
    )
    return ("[\n" + ",\n".join(map(json.dumps, lines)) + "\n]\n").encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_standard_input_gives_what_a_file_gives(cache, tmp_path, pack):
    data = entities(600)
    command = [sys.executable, "-m", "kbcoref", "cache", "build", "--cache", cache, "--min-sitelinks", "5"]
    subprocess.run([*command, "--dump", "-"], input=pack(data), check=True)
    from_file = Built(tmp_path / "file.db", write(tmp_path / "d", data), min_sitelinks=5)
    assert len(from_file.ids()) == 60
    assert Built(cache, write(tmp_path / "none", item(1, "A")), min_sitelinks=5).facts() == from_file.facts()


def test_a_named_pipe_that_is_fed_byte_by_byte_is_read(cache, tmp_path):
    if not hasattr(os, "mkfifo"):
        pytest.skip("needs named pipes")
    os.mkfifo(pipe := tmp_path / "pipe")

    def feed():
        with pipe.open("wb", buffering=0) as file:
            for byte in gzip.compress(entities(3)):
                file.write(bytes([byte]))

    threading.Thread(target=feed, daemon=True).start()
    assert len(Built(cache, pipe).ids()) == 3


def test_standard_input_is_not_both_the_dump_and_the_documents(cache, tmp_path):
    dash = type(tmp_path)("-")
    with pytest.raises(UsageError, match="standard input"):
        Built(cache, dash, documents=[dash])


class Stopper(Listener):
    def progress(self, task, done, total):
        self.sections = getattr(self, "sections", 0) + 1
        if self.sections == 120:
            raise KeyboardInterrupt


def one_stream(data):
    return bz2.compress(data, 1)


def many_streams(data):
    return b"".join(bz2.compress(data[start : start + 250_000], 1) for start in range(0, len(data), 250_000))


@pytest.mark.parametrize("pack", [one_stream, many_streams, gzip.compress, bytes])
def test_a_stopped_build_carries_on_from_the_middle(cache, tmp_path, monkeypatch, pack):
    monkeypatch.setattr(dump_file, "SECTION_BYTES", 30_000)
    monkeypatch.setattr(dump_reading, "BATCH", 100)
    dump = write(tmp_path / "d", pack(entities(4500)))
    with pytest.raises(KeyboardInterrupt):
        Built(cache, dump, observer=Stopper())
    starts = []

    def unpacker_at(raw, offset, entrance):
        starts.append((offset, entrance))
        return unpacking.unpacker_at(raw, offset, entrance)

    monkeypatch.setattr(dump_file, "unpacker_at", unpacker_at)
    built = Built(cache, dump)
    assert len(built.ids()) == 4500 and not built.errors and not built.heard.warnings
    [(offset, entrance)] = starts
    assert offset > 3_000_000
    assert (entrance.unpacked > 0) == (pack in (one_stream, many_streams))


def test_a_truncated_bzip2_file_keeps_what_came_before_the_break(cache, tmp_path):
    whole = one_stream(entities(2000))
    built = Built(cache, write(tmp_path / "d", whole[: len(whole) * 3 // 4]))
    assert "truncated" in built.errors[0] and 300 < len(built.ids()) < 2000


def test_a_dump_without_sitelinks_is_reported_long_before_its_end(cache, tmp_path, monkeypatch):
    monkeypatch.setattr(dump_file, "SECTION_BYTES", 10_000)
    heard = Listener()
    shares = []
    heard.progress = lambda task, done, total: heard.warnings or shares.append(done / total)
    Built(
        cache,
        write(tmp_path / "d", "".join(item(n, f"N {n}") for n in range(1, 9000))),
        observer=heard,
        top=5,
    )
    assert "no counts of sitelinks" in heard.warnings[0] and max(shares) < 0.4


def test_a_merged_item_leads_to_the_one_that_remains(cache, tmp_path):
    dump = (
        item(1, "Ida Wren", P31="Q5", P106="Q7", sitelinks=50)
        + f"<{WD}Q7> <{SAME_AS}> <{WD}Q8> .\n"
        + item(8, "pilot")
        # The starter cache knows Microsoft by the first of these ids.
        + f"<{WD}Q2283> <{SAME_AS}> <{WD}Q9> .\n"
        + item(9, "Microsoft", sitelinks=50)
    )
    Built(cache, write(tmp_path / "d", dump), min_sitelinks=20)
    catalogue = Knowledge(Options(cache=cache)).catalogue
    assert "pilot" in catalogue.entity(catalogue.named("Ida Wren")[0]).nouns
    assert {catalogue.entity(one).entity.id for one in catalogue.named("Microsoft")} == {"wikidata:Q9"}


def test_a_windows_share_has_an_address_that_sqlite_accepts():
    assert sqlite_address(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert sqlite_address(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db"


@pytest.mark.parametrize(("system", "mode"), [("nfs4", "delete"), ("fuse.sshfs", "delete"), ("ext4", "wal")])
def test_a_network_disk_gets_no_write_ahead_log(cache, tmp_path, monkeypatch, system, mode):
    mount = SimpleNamespace(mountpoint=str(tmp_path.resolve()), fstype=system, opts="rw")
    monkeypatch.setattr("psutil.disk_partitions", lambda all: [mount])
    with Writer(cache) as writer:
        writer.put([])
        assert writer.db.execute("PRAGMA journal_mode").fetchone() == (mode,)
