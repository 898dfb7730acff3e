"""Share a document's heavy steps among the cores, in parts that are the same whatever their number."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# The rules run on one core, so more threads than this would gain little and cost memory.
_MOST_USEFUL = 8
# For each thread, the parts that may be begun before their results are wanted.
_AHEAD = 4

_limit: ContextVar[int | None] = ContextVar("threads", default=None)
_process_share = _MOST_USEFUL


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_cores(processes: int) -> None:
    """This process is one of so many that work side by side."""
    global _process_share
    _process_share = min(_process_share, max(1, usable_cores() // processes))


@contextmanager
def at_most(threads: int | None) -> Iterator[None]:
    token = _limit.set(threads)
    try:
        yield
    finally:
        _limit.reset(token)


def thread_count() -> int:
    return min(usable_cores(), _process_share, _limit.get() or _MOST_USEFUL)


def in_threads(work: Callable[[T], R], parts: Iterable[T]) -> Generator[R, None, None]:
    """Like `map`. The caller's thread counts as one: it takes a part whenever it would have to wait."""
    count, waiting = thread_count(), deque[list[Any]]()
    if count == 1:
        yield from map(work, parts)
        return

    def first_result() -> R:
        for entry in waiting:
            if waiting[0][0].done():
                break
            if entry[0].cancel():
                entry[0] = Future()
                entry[0].set_result(work(entry[1]))
        return waiting.popleft()[0].result()

    # A pool that outlived the call would not survive a fork.
    pool = ThreadPoolExecutor(count - 1)
    try:
        for part in parts:
            waiting.append([pool.submit(work, part), part])
            while waiting and (waiting[0][0].done() or len(waiting) > _AHEAD * count):
                yield first_result()
        while waiting:
            yield first_result()
    finally:
        pool.shutdown(cancel_futures=True)


class _SingleThreadedBlas:
    """Our matrices are too small to gain from its threads. The setting is the whole process's."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self._lock, self._users, self._limited = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limited.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limited.close()


single_threaded_blas = _SingleThreadedBlas()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=single_threaded_blas.reset)


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
