"""The same work on a Dask cluster."""

from __future__ import annotations

import shutil
import tempfile
import threading
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from kbcoref.batch import worker_files
from kbcoref.batch.tasks import AHEAD, MakeTask, Named, Task, attempt, killed_its_worker, work_beside_others
from kbcoref.errors import KbcorefError, UsageError
from kbcoref.inputs import Failure
from kbcoref.options import Options

CONNECT_SECONDS = 10
# How long a cluster may be without any worker.
PATIENCE_SECONDS = 120
_POLL_SECONDS = 2


def map_on_cluster(
    make_task: MakeTask, options: Options, documents: Iterator[Any], address: str
) -> Generator[tuple[Any, Any], None, None]:
    with tempfile.TemporaryDirectory(prefix="kbcoref-") as scratch:
        parcels = worker_files.pack(make_task, options, Path(scratch))
        with _connect(address) as client:
            run = _Run(client, address, parcels)
            try:
                yield from run.map(documents)
            finally:
                run.close()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError('A scheduler needs Dask. Install it with: pip install "dask[distributed]"') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError):
        raise UsageError(f"{address!r} is not a scheduler's address. Write it as tcp://HOST:8786.") from None
    except OSError:
        raise KbcorefError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from None


@dataclass(slots=True)
class _Job:
    document: Named
    future: Any


@dataclass(frozen=True, slots=True)
class _Unsupplied:
    """The answer of a worker that joined after the files were sent."""

    address: str


class _Run:
    def __init__(self, client: Any, address: str, parcels: list[worker_files.Parcel]) -> None:
        self._client, self._address, self._parcels = client, address, parcels
        self._token = uuid.uuid4().hex
        self._window: deque[_Job] = deque()
        self._width, self._counted = AHEAD, 0.0

    def map(self, documents: Iterator[Any]) -> Iterator[tuple[Any, Any]]:
        for worker in self._workers():
            self._supply(worker)
        while True:
            if time.monotonic() - self._counted > _POLL_SECONDS:
                self._workers()
            for document in islice(documents, max(0, self._width - len(self._window))):
                self._window.append(_Job(document, self._submit(document)))
            if not self._window:
                return
            result = self._result(self._window[0])
            yield self._window.popleft().document, result

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError, CancelledError):
                self._client.cancel([job.future for job in self._window if job.future])
                self._client.run(_forget, self._token, on_error="ignore")

    def _workers(self) -> list[str]:
        try:
            workers = list(self._client.nthreads())
        except (OSError, CancelledError, AttributeError):  # a closed client has no scheduler to ask
            raise self._lost() from None
        self._width, self._counted = AHEAD * max(1, len(workers)), time.monotonic()
        return workers

    def _lost(self) -> KbcorefError:
        return KbcorefError(f"The Dask scheduler at {self._address} has gone. Restart it, and resume.")

    def _submit(self, document: Named) -> Any:
        if isinstance(document, Failure):
            return None
        if self._client.status != "running":
            raise self._lost()
        return self._client.submit(_work, self._token, document, key=f"kbcoref-{uuid.uuid4().hex}")

    def _result(self, job: _Job) -> Any:
        from distributed import KilledWorker

        if job.future is None:
            return job.document
        alone = False
        while True:
            try:
                result = self._wait(job.future)
            except KilledWorker:
                if alone:
                    return killed_its_worker(job.document)
                # Dask blames every task that a dead worker held. By itself, an innocent one succeeds.
                self._settle()
                alone, job.future = True, self._submit(job.document)
                continue
            if not isinstance(result, _Unsupplied):
                return result
            self._supply(result.address)
            job.future = self._submit(job.document)
            self._resubmit_unsupplied()

    def _wait(self, future: Any) -> Any:
        seen = time.monotonic()
        while True:
            try:
                return future.result(timeout=_POLL_SECONDS)
            except TimeoutError:
                if self._workers():
                    seen = time.monotonic()
                elif time.monotonic() - seen > PATIENCE_SECONDS:
                    raise KbcorefError(
                        f"The Dask scheduler has no workers. Start some: dask worker {self._address}"
                    ) from None
            except (CancelledError, OSError):
                raise self._lost() from None
            except (ImportError, RuntimeError) as error:
                raise self._mismatch(error) from error

    def _mismatch(self, error: Exception) -> KbcorefError:
        return KbcorefError(
            f"The cluster at {self._address} cannot run kbcoref ({error}). "
            "Install this same version on its scheduler and on every worker."
        )

    def _settle(self) -> None:
        from distributed import KilledWorker

        for job in self._window:
            if job.future is not None:
                with suppress(KilledWorker):
                    self._wait(job.future)

    def _resubmit_unsupplied(self) -> None:
        for job in self._window:
            if job.future is not None and job.future.type is _Unsupplied:
                job.future = self._submit(job.document)

    def _supply(self, worker: str) -> None:
        """Send the files in pieces, so that a cache of any size fits in memory."""

        def call(function: Any, *arguments: Any) -> Any:
            return self._client.run(function, self._token, *arguments, workers=[worker])[worker]

        try:
            if call(_is_supplied):
                return
            for parcel in self._parcels:
                if parcel.size < worker_files.LARGE or not call(_link, parcel):
                    for number, chunk in enumerate(parcel.chunks()):
                        call(_receive, parcel.name, chunk, number == 0)
            call(_open_for_work)
        except ImportError as error:
            raise self._mismatch(error) from error
        except (OSError, KeyError) as error:
            time.sleep(_POLL_SECONDS)  # for the scheduler to notice a death
            if worker in self._workers():
                raise KbcorefError(f"Cannot send your files to the Dask worker {worker}: {error}") from error


# What follows runs on the workers.

_supplied: set[Path] = set()
_tasks: dict[Path, Task] = {}
# A worker's threads share one loaded task, and take turns with it.
_turn = threading.Lock()


def _folder(token: str, worker: Any) -> Path:
    return Path(worker.local_directory, f"kbcoref-{token}")


def _place(token: str, name: str, worker: Any) -> Path:
    path = _folder(token, worker) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _is_supplied(token: str, dask_worker: Any) -> bool:
    return _folder(token, dask_worker) in _supplied


def _link(token: str, parcel: worker_files.Parcel, dask_worker: Any) -> bool:
    with suppress(OSError):
        if parcel.is_here():
            _place(token, parcel.name, dask_worker).symlink_to(parcel.path)
            return True
    return False


def _receive(token: str, name: str, chunk: bytes, first: bool, dask_worker: Any) -> None:
    with _place(token, name, dask_worker).open("wb" if first else "ab") as stream:
        stream.write(chunk)


def _open_for_work(token: str, dask_worker: Any) -> None:
    _supplied.add(_folder(token, dask_worker))


def _forget(token: str, dask_worker: Any) -> None:
    folder = _folder(token, dask_worker)
    _supplied.discard(folder)
    _tasks.pop(folder, None)
    shutil.rmtree(folder, ignore_errors=True)


def _work(token: str, document: Named) -> Any:
    from distributed import get_worker

    worker = get_worker()
    folder = _folder(token, worker)
    with _turn:
        if folder not in _supplied:
            return _Unsupplied(worker.address)
        if folder not in _tasks:
            work_beside_others()
            _tasks[folder] = worker_files.unpack(folder)
        return attempt(_tasks[folder], document)
