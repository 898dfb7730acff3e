import itertools
import multiprocessing

import pytest

from kbcoref.batch import map_documents, processes
from kbcoref.batch.tasks import AHEAD
from kbcoref.errors import ModelError, UsageError
from kbcoref.inputs import Failure, InputDocument
from kbcoref.options import Options
from tests.batch import toys
from tests.batch.toys import documents


def run(given, workers=2, task=toys.shout):
    return [result for _, result in map_documents(task, Options(), given, workers=workers)]


@pytest.fixture(params=["fork", "spawn"])
def start_method(request, monkeypatch):
    monkeypatch.setattr(processes, "START_METHOD", request.param)


def test_results_keep_input_order_though_the_first_finishes_last(tmp_path, start_method):
    texts = [f"await {tmp_path}/go", "b", "c" * 3_000_000, f"touch {tmp_path}/go"]
    assert run(documents(*texts)) == [text.upper() for text in texts]
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_is_named_and_the_rest_go_on(workers):
    unread = Failure("x", "x: unreadable")
    first, refused, crashed, last = run([unread, *documents("refuse", "crash", "ok")], workers)
    assert (first, refused, last) == (unread, Failure("d0", "d0: it is too odd."), "OK")
    assert crashed.id == "d1" and "KeyError" in crashed.message


def test_a_document_that_kills_its_workers_fails_alone():
    first, dead, *rest = run(documents("a", "die", "b", "c"))
    assert (first, rest) == ("A", ["B", "C"])
    assert dead.id == "d1" and "worker died" in dead.message


def test_a_worker_killed_by_chance_loses_nothing(tmp_path):
    texts = ["a", f"die-once {tmp_path}/died", "b"]
    assert run(documents(*texts)) == [text.upper() for text in texts]
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize("workers", [1, 3])
def test_endless_input_is_read_only_a_little_ahead(workers):
    counter = itertools.count()
    endless = (InputDocument(str(number), "a") for number in counter)
    results = map_documents(toys.shout, Options(), endless, workers=workers)
    assert [document.id for document, _ in itertools.islice(results, 200)] == list(map(str, range(200)))
    assert next(counter) <= 200 + AHEAD * workers
    results.close()
    assert multiprocessing.active_children() == []


def test_what_was_read_before_the_input_broke_still_comes_out():
    def broken():
        yield from documents("a", "b")
        raise OSError("the disk has gone")

    results = map_documents(toys.shout, Options(), broken(), workers=2)
    assert [next(results)[1], next(results)[1]] == ["A", "B"]
    with pytest.raises(OSError, match="disk"):
        next(results)


def test_a_fault_in_the_set_up_stops_the_run(start_method):
    with pytest.raises(ModelError):
        run(documents("a", "b"), task=toys.no_model)


def test_each_worker_loads_once_and_uses_one_thread(monkeypatch):
    import numpy  # noqa: F401
    from threadpoolctl import threadpool_limits

    monkeypatch.setattr(toys.Inspect, "made", 0)
    with threadpool_limits(2):
        results = run(documents(*"abcdef"), task=toys.Inspect)
    assert len({result["pid"] for result in results}) == 2
    assert all((result["made"], result["threads"]) == (1, {1}) for result in results)


@pytest.mark.parametrize("keywords", [{"workers": 0}, {"workers": 2, "scheduler": "tcp://127.0.0.1:1"}])
def test_wrong_workers_are_refused_at_once(keywords):
    with pytest.raises(UsageError):
        map_documents(toys.shout, Options(), [], **keywords)
