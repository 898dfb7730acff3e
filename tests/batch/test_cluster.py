"""A real Dask scheduler and real workers, each in its own process, on loopback."""

import importlib.util
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from kbcoref import EntityStore, Resolver
from kbcoref.batch import cluster, map_documents, worker_files
from kbcoref.cli import main
from kbcoref.errors import CacheError, KbcorefError, ModelError
from kbcoref.inputs import Failure
from kbcoref.knowledge import record
from kbcoref.knowledge.store.writer import Writer
from kbcoref.options import Options
from tests.batch import toys
from tests.batch.toys import documents
from tests.support import require

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        while not (file.exists() and file.read_text().rstrip().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(file.read_text())["address"]

    def _start(self, role, *arguments):
        environment = {
            **os.environ,
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "KBCOREF_CACHE": "a-cache-that-workers-must-not-use.db",
            "DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES": "0",
        }
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=environment))
        return self.processes[-1]

    def grow(self, size):
        from distributed import Client

        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < size:
            options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
            self.workers.append(self._start("worker", self.address, *options))
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(size, timeout=120)

    def run(self, task, given, options=None):
        pairs = map_documents(task, options or Options(), given, scheduler=self.address)
        return (result for _, result in pairs)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    require(importlib.util.find_spec("distributed"), "needs the dask extra")
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


def test_a_cluster_without_workers_is_reported(dask, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.1)
    with pytest.raises(KbcorefError, match="has no workers"):
        list(dask.run(toys.shout, documents("a")))


def test_a_worker_that_joins_late_is_set_up_once(dask):
    def arriving():
        dask.grow(1)
        yield from documents(*"abcde")

    results = list(dask.run(toys.Inspect, arriving()))
    assert [result["made"] for result in results] == [1] * 5
    assert results[0]["options"].starter_only


@pytest.mark.parametrize("large", [False, True])
def test_workers_get_copies_of_the_users_files_unless_large_and_in_sight(dask, tmp_path, monkeypatch, large):
    dask.grow(1)
    monkeypatch.setattr(worker_files, "_CHUNK", 4)
    monkeypatch.setattr(worker_files, "LARGE", 0 if large else worker_files.LARGE)
    paths = [tmp_path / name for name in ("my.db", "names.csv", "weights.npz", "parser/ner/model")]
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(path.name)
    monkeypatch.setenv("KBCOREF_CACHE", str(paths[0]))
    options = Options(lexicon=paths[1], weights=paths[2], parser=tmp_path / "parser")
    [found] = dask.run(toys.read_files, documents("a"), options)
    assert [content for _, content in found] == [path.read_bytes() for path in paths]
    assert all(place.is_relative_to(tmp_path if large else dask.folder) for place, _ in found)
    assert list(dask.folder.rglob("kbcoref-*")) == [] and all(path.exists() for path in paths)


def test_failures_of_documents_and_of_the_set_up(dask):
    dask.grow(1)
    unread = Failure("x", "x: unreadable")
    results = list(dask.run(toys.shout, [unread, *documents("refuse", "ok")]))
    assert results == [unread, Failure("d0", "d0: it is too odd."), "OK"]
    with pytest.raises(ModelError):
        list(dask.run(toys.no_model, documents("a")))
    with pytest.raises(CacheError):
        list(dask.run(toys.shout, documents("a"), Options(cache="absent.db")))


def test_a_worker_with_another_version_is_refused(dask, monkeypatch):
    dask.grow(1)
    monkeypatch.setattr(worker_files, "__version__", "0.0.0")
    with pytest.raises(ModelError, match=r"Install 0\.0\.0"):
        list(dask.run(toys.shout, documents("a")))


def test_a_document_that_kills_its_workers_fails_alone(dask):
    dask.grow(3)
    results = list(dask.run(toys.shout, documents("a", "die", *"bcdefg")))
    assert results.pop(1).id == "d1"
    assert results == list("ABCDEFG")


def test_a_store_is_filled_from_a_cluster(dask, tmp_path):
    dask.grow(1)
    found = []
    for command, how in (
        ("entities", []),
        *((name, ["--scheduler", dask.address]) for name in ("entities", "resolve")),
    ):
        store = str(tmp_path / f"{len(found)}.db")
        with pytest.raises(SystemExit, match="0"):
            main(
                [command, "--text", "Ilse Brandt left France.", "--engine", "sieves", "--store", store, *how]
            )
        with EntityStore(store) as opened:
            found.append(opened.entities())
    assert found[0] and found[0] == found[1] == found[2]


def test_killing_a_worker_midway_gives_the_one_process_result(dask, tmp_path):
    dask.grow(2)
    known = record.Record("wikidata:Q1", popularity=50)
    known.add(record.LABEL, "Quellmark")
    known.add(record.ENTITY_TYPE, "organization")
    with Writer(tmp_path / "my.db") as writer:
        writer.put([known])
    (tmp_path / "names.csv").write_text("name,aliases,types\nOrla Finch,Captain Zero,person\n")
    resolver = Resolver(cache=tmp_path / "my.db", lexicon=tmp_path / "names.csv")
    texts = [f"Quellmark paid Orla Finch {n} times. Captain Zero thanked Quellmark." for n in range(60)]

    results = []
    for result in resolver.pipe(texts, scheduler=dask.address):
        results.append(result)
        if len(results) == 5:
            dask.workers[0].kill()
    assert results == list(resolver.pipe(texts))
    assert [chain.entity.id.partition(":")[0] for chain in results[-1].chains] == ["wikidata", "lexicon"]


def test_a_scheduler_that_goes_or_was_never_there_is_reported(dask, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)

    def leaving():
        dask.scheduler.kill()
        yield from documents("a")

    with pytest.raises(KbcorefError, match="has gone"):
        list(dask.run(toys.shout, leaving()))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(KbcorefError, match="No Dask scheduler answers"):
            list(map_documents(toys.shout, Options(), documents("a"), scheduler=address))
