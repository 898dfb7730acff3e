import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import kbcoref
from kbcoref import threads
from kbcoref.batch import map_documents
from kbcoref.cli import main
from kbcoref.encoder.session import Session
from kbcoref.errors import UsageError
from kbcoref.inputs import InputDocument
from kbcoref.options import Options

ARTICLE = (Path(__file__).parents[1] / "sample/article.txt").read_text(encoding="utf-8")
TEXTS = [
    ARTICLE,
    'Ann met Tom.\n\n"Are you well?" said she.\n\n"I am."',
    "Britain voted. The country is calm, and its leaders are pleased.",
    "Angela Merkel left Berlin. She said that the city had changed.",
]


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(threads, "usable_cores", lambda: 4)
    monkeypatch.setattr(threads, "_process_share", 4)


@pytest.fixture
def encoding_threads(monkeypatch):
    seen, run = set(), Session.__call__

    def noted(session, embedded):
        seen.add(threading.get_ident())
        return run(session, embedded)

    monkeypatch.setattr(Session, "__call__", noted)
    return seen


@pytest.mark.parametrize("most", [1, 2, 3])
def test_parts_come_in_order_from_no_more_threads_than_allowed(most):
    def work(number):
        time.sleep(0.002 * (number % 3))
        return number, threading.get_ident()

    with threads.at_most(most):
        numbers, used = zip(*threads.in_threads(work, range(60)), strict=True)
    assert numbers == tuple(range(60))
    assert len(set(used)) <= most and (len(set(used)) > 1) == (most > 1)


def test_an_error_in_a_part_reaches_the_caller_and_leaves_no_thread():
    before = threading.active_count()
    with pytest.raises(ZeroDivisionError):
        list(threads.in_threads(lambda number: 1 / (number - 30), range(60)))
    assert threading.active_count() == before


def test_one_document_uses_the_cores_and_its_result_is_the_same(encoding_threads):
    text = "\n\n".join([ARTICLE] * 14)
    alone = kbcoref.Resolver(threads=1).resolve(text)
    assert len(encoding_threads) == 1
    assert kbcoref.Resolver().resolve(text) == alone
    assert len(encoding_threads) > 1


def test_the_command_takes_the_limit(encoding_threads):
    with pytest.raises(SystemExit, match="0"):
        main(["resolve", "--text", ARTICLE * 4, "--threads", "1"])
    assert encoding_threads == {threading.get_ident()}


def test_the_limit_is_no_part_of_the_fingerprint():
    assert kbcoref.Resolver(threads=1).fingerprint() == kbcoref.Resolver().fingerprint()


@pytest.mark.parametrize("count", [0, -1, 1.5, "2"])
def test_a_wrong_number_of_threads_is_refused(count):
    with pytest.raises(UsageError, match="threads must be 1 or more"):
        kbcoref.Resolver(threads=count)


def count_threads(options):
    return lambda document: threads.thread_count()


@pytest.mark.parametrize(("workers", "share"), [(1, 4), (2, 2), (3, 1), (5, 1)])
def test_workers_share_the_cores(workers, share):
    results = map_documents(count_threads, Options(), [InputDocument("a", "")], workers=workers)
    assert [count for _, count in results] == [share]


def test_one_resolver_serves_several_threads(engine):
    expected = list(map(kbcoref.Resolver(engine=engine).resolve, TEXTS))
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as pool:
        before = threadpool_info()
        assert list(pool.map(kbcoref.Resolver(engine=engine).resolve, TEXTS * 6)) == expected * 6
        assert threadpool_info() == before
    assert gc.isenabled()
