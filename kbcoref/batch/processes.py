"""Worker processes on this machine.

The standard pools break when a worker dies, and cannot say what it held. Here each worker has its own
pipe and one document at a time, so a death costs that document a second try and nothing else.
"""

from __future__ import annotations

import gc
import multiprocessing
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any

from kbcoref.batch.tasks import AHEAD, Named, Task, attempt, killed_its_worker, work_beside_others
from kbcoref.errors import KbcorefError
from kbcoref.inputs import Failure

# A fork shares the parent's loaded models, and starts at once. Only Linux makes that safe.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_TRIES = 2


@dataclass(slots=True)
class _Job:
    document: Named
    tries: int = 0
    done: bool = False
    result: Any = None


@dataclass(slots=True)
class _Worker:
    process: BaseProcess
    connection: Connection
    ready: bool = False
    job: _Job | None = None


def map_in_processes(
    local_task: Callable[[], Task], fresh_task: Callable[[], Task], documents: Iterator[Any], size: int
) -> Generator[tuple[Any, Any], None, None]:
    pool = _Pool(local_task, fresh_task, size)
    window: deque[_Job] = deque()
    stopped: Exception | None = None
    more = True
    try:
        while more or window:
            while more and len(window) < AHEAD * size and pool.has_room():
                try:
                    window.append(_Job(next(documents)))
                except StopIteration:
                    more = False
                except Exception as error:  # as in one process, what was read before it still comes out
                    more, stopped = False, error
                else:
                    pool.submit(window[-1])
            if window and window[0].done:
                job = window.popleft()
                yield job.document, job.result
            elif window:
                pool.collect()
    finally:
        pool.close()
    if stopped is not None:
        raise stopped


class _Pool:
    """Workers start as they are needed, so a short input starts few."""

    def __init__(self, local_task: Callable[[], Task], fresh_task: Callable[[], Task], size: int) -> None:
        self._local_task, self._fresh_task, self._size = local_task, fresh_task, size
        self._workers: list[_Worker] = []

    def has_room(self) -> bool:
        return sum(worker.job is not None for worker in self._workers) < self._size

    def submit(self, job: _Job) -> None:
        if isinstance(job.document, Failure):
            job.done, job.result = True, job.document
            return
        worker = next((worker for worker in self._workers if worker.job is None), None) or self._start()
        worker.job = job
        job.tries += 1
        if worker.ready:
            self._send(worker)

    def collect(self) -> None:
        """Wait until some worker has answered or died."""
        spoke = wait([worker.connection for worker in self._workers])
        for worker in [worker for worker in self._workers if worker.connection in spoke]:
            try:
                answer = worker.connection.recv()
            except (EOFError, OSError):
                self._bury(worker)
                continue
            if isinstance(answer, _Fatal):
                raise answer.error
            if not worker.ready:
                worker.ready = True
                self._send(worker)
            elif worker.job is not None:
                worker.job.done, worker.job.result = True, answer
                worker.job = None

    def close(self) -> None:
        while self._workers:
            _stop(self._workers.pop())

    def _start(self) -> _Worker:
        context: Any = multiprocessing.get_context(START_METHOD)
        ours, theirs = context.Pipe()
        if START_METHOD == "fork":
            self._local_task()
            arguments = self._local_task, theirs, [ours, *(worker.connection for worker in self._workers)]
        else:
            arguments = self._fresh_task, theirs, []
        process = context.Process(target=_serve, args=(*arguments, self._size), daemon=True)
        process.start()
        theirs.close()
        self._workers.append(_Worker(process, ours))
        return self._workers[-1]

    def _send(self, worker: _Worker) -> None:
        if worker.job is not None:
            with suppress(OSError):  # `collect` will find it dead
                worker.connection.send(worker.job.document)

    def _bury(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        _stop(worker)
        if (job := worker.job) is None:
            return
        if job.tries < _TRIES:
            self.submit(job)
        elif worker.ready:
            job.done, job.result = True, killed_its_worker(job.document)
        else:
            raise KbcorefError(
                "The workers die as they start. Use fewer if memory is short; in a script, "
                'start them under `if __name__ == "__main__":`.'
            )


def _stop(worker: _Worker) -> None:
    worker.process.kill()
    worker.process.join()
    worker.connection.close()


@dataclass(slots=True)
class _Fatal:
    error: KbcorefError


def _serve(
    make_task: Callable[[], Task], connection: Connection, inherited: list[Connection], size: int
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    for other in inherited:  # while we hold the parent's ends, its death would go unnoticed
        other.close()
    sys.stderr = sys.__stderr__  # a progress bar's stand-in may have been locked at the fork
    gc.freeze()  # the collector would write to, and so copy, the pages shared with the parent
    work_beside_others(size)
    with suppress(EOFError, ConnectionError):
        try:
            task = make_task()
            connection.send(None)
            while True:
                connection.send(attempt(task, connection.recv()))
        except KbcorefError as error:
            connection.send(_Fatal(error))
