"""What is done to each document, wherever it is done."""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from kbcoref.errors import CacheError, KbcorefError, ModelError, StoreError, UsageError
from kbcoref.inputs import Failure
from kbcoref.options import Options
from kbcoref.threads import share_cores, usable_cores


class Named(Protocol):
    """A document, or a job that holds one."""

    @property
    def id(self) -> str: ...


Task = Callable[[Any], Any]
MakeTask = Callable[[Options], Task]

# How many documents may be under way for each worker. It bounds memory, and it lets the other workers
# carry on while one has a long document.
AHEAD = 16


def attempt(task: Task, document: Named) -> Any:
    """The task's result, or a Failure. An error that every document would meet is raised instead."""
    try:
        return task(document)
    except (CacheError, ModelError, StoreError, UsageError):
        raise
    except KbcorefError as error:
        return failure(document, str(error).removeprefix(f"{document.id}: "))
    except MemoryError:
        return failure(document, "there is not enough memory for it. Split it, or use fewer workers.")
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        cause = f"{type(error).__name__}: {error}, in {Path(place.filename).name} line {place.lineno}"
        return failure(document, f"kbcoref failed on it ({cause}). Please report this.")


def failure(document: Named, problem: str) -> Failure:
    return Failure(document.id, f"{document.id}: {problem}")


def killed_its_worker(document: Named) -> Failure:
    return failure(document, "its worker died each time, perhaps for lack of memory. Try it by itself.")


def work_beside_others(processes: int | None = None) -> None:
    """Take a share of the cores, or one if the processes' number is unknown. Libraries get one thread."""
    from threadpoolctl import threadpool_limits

    share_cores(processes or usable_cores())
    threadpool_limits(1)
    # For the libraries that are not loaded yet.
    os.environ.update(
        OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false"
    )
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
