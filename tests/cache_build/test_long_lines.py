import bz2
import gzip
import io
import json
import subprocess
import sys

import pytest

from kbcoref.cache_build import dump_file, dump_reading
from kbcoref.cache_build.sources import dump_format, wikidata_json
from kbcoref.knowledge.store import Store
from tests.cache_build.support import Built, Listener, item, page, wiki, write


def entity(number, label):
    return json.dumps({"type": "item", "id": f"Q{number}", "labels": {"en": {"value": label}}}) + "\n"


TURTLE = "@prefix wd: <http://www.wikidata.org/entity/> .\n"
# Each makes a dump of three things, from the name of the second. With it, the line where that one begins.
DUMPS = {
    "json": (lambda name: entity(1, "Ann") + entity(2, name) + entity(3, "Eve"), 2),
    "n-triples": (lambda name: item(1, "Ann") + item(2, name) + item(3, "Eve"), 2),
    "turtle": (lambda name: TURTLE + item(1, "Ann") + item(2, name) + item(3, "Eve"), 3),
    "xml": (lambda name: wiki(page("Ann", "A."), page("Bob", name), page("Eve", "E.")), 4),
}
PACKINGS = {
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
    "utf-16": lambda data: data.decode().encode("utf-16"),
}


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(dump_format, "LONGEST", 100_000)
    monkeypatch.setattr(dump_format, "ENDLESS", 2_000_000)
    monkeypatch.setattr(dump_file, "SECTION_BYTES", 1000)


def names(store):
    return [name for name in ("Ann", "Bob", "Eve") if store.named(name)]


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("kind", DUMPS)
def test_a_line_that_is_too_long_costs_only_itself(tmp_path, small_limits, kind, packing):
    make, line = DUMPS[kind]
    built = Built(tmp_path / "c.db", write(tmp_path / "d", PACKINGS[packing](make("b" * 500_000).encode())))
    [warning] = built.heard.warnings
    assert f"at line {line}: " in warning and "too long" in warning
    assert (built.errors, names(built.store), built.changed) == ([], ["Ann", "Eve"], 2)


@pytest.mark.parametrize("kind", DUMPS)
def test_a_pipe_that_never_ends_is_given_up(tmp_path, small_limits, monkeypatch, kind):
    make, line = DUMPS[kind]
    start = io.BytesIO(make("\0").replace("\\u0000", "\0").partition("\0")[0].encode())
    endless = dump_file._Stream(lambda most: start.read(most) or b"b" * most)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(endless)))
    built = Built(tmp_path / "c.db", "-", write(tmp_path / "other", item(9, "Eve")))
    [error] = built.errors
    assert error.startswith(f"Standard input: what begins at line {line} has no end")
    assert names(built.store) == ["Ann", "Eve"]


def test_a_build_carries_on_after_a_long_line(tmp_path, small_limits, monkeypatch):
    monkeypatch.setattr(dump_reading, "BATCH", 5)
    later = "".join(entity(n, f"Name {n}") for n in range(10, 2000))
    dump = write(tmp_path / "d", DUMPS["json"][0]("b" * 500_000) + later + "{bad\n")

    class Stopping(Listener):
        def progress(self, task, done, total):
            if done > total - 50_000:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Built(tmp_path / "c.db", dump, observer=Stopping())
    built = Built(tmp_path / "c.db", dump)
    assert "Carrying on" in built.heard.notes[0] and built.changed == 1992
    bad, long = built.heard.warnings
    assert "1 bad line, at line 1,994" in bad and "at line 2: " in long


def test_one_json_value_that_is_too_long_is_refused_with_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr(wikidata_json, "_LONGEST_DOCUMENT", 100)
    dump = write(tmp_path / "d", json.dumps([json.loads(entity(1, "Ann"))] * 2, indent=1))
    [error] = Built(tmp_path / "c.db", dump).errors
    assert "each entity on a line of its own" in error


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_line_longer_than_memory_is_passed_over(tmp_path):
    import resource

    before, after = DUMPS["json"][0]("@").encode().split(b"@")
    parts = [gzip.compress(before), *[gzip.compress(b"b" * 10**7)] * 120, gzip.compress(after)]
    dump, cache = write(tmp_path / "d.gz", b"".join(parts)), tmp_path / "c.db"
    done = subprocess.run(
        [sys.executable, "-m", "kbcoref", "cache", "build", "--cache", cache, "--dump", dump],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "too long" in done.stderr
    with Store(cache) as store:
        assert names(store) == ["Ann", "Eve"]
