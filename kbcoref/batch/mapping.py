"""The one way to run a task over documents."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator
from functools import cache, partial
from typing import Any, TypeVar

from kbcoref.batch.tasks import Named, Task, attempt
from kbcoref.errors import UsageError
from kbcoref.inputs import Failure
from kbcoref.options import Options

D = TypeVar("D", bound=Named)
R = TypeVar("R")


def map_documents(
    make_task: Callable[[Options], Callable[[Any], R]],
    options: Options,
    documents: Iterable[D],
    *,
    workers: int = 1,
    scheduler: str | None = None,
    loaded: Callable[[Any], R] | None = None,
) -> Generator[tuple[D, R | Failure], None, None]:
    """Each document with its result, lazily and in input order.

    `make_task(options)` is called at most once in each process, so it is the place to load models.
    It must be picklable, like the documents and the results. `loaded` is its result, if the caller
    has that already. A Failure among the documents is its own result.
    """
    check_workers(workers, scheduler)
    if scheduler is not None:
        from kbcoref.batch.cluster import map_on_cluster

        return map_on_cluster(make_task, options, iter(documents), scheduler)
    local_task = cache(lambda: loaded or make_task(options))
    if workers == 1:
        return _map_here(local_task, iter(documents))
    from kbcoref.batch.processes import map_in_processes

    return map_in_processes(local_task, partial(make_task, options), iter(documents), workers)


def check_workers(workers: int, scheduler: str | None) -> None:
    if not isinstance(workers, int) or workers < 1:
        raise UsageError(f"The number of workers must be 1 or more, not {workers!r}.")
    if scheduler is not None and workers > 1:
        raise UsageError("A Dask scheduler has its own workers. Give either workers or a scheduler.")


def _map_here(task: Callable[[], Task], documents: Iterator[D]) -> Generator[tuple[D, Any], None, None]:
    for document in documents:
        yield document, document if isinstance(document, Failure) else attempt(task(), document)
