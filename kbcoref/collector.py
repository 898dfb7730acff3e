"""Python's garbage collector, where it only costs time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused_collector() -> Iterator[None]:
    """For work that makes many lasting objects and no garbage, which the collector would scan in vain."""
    # Of several threads, only one that finds it running may stop it, or it could be left stopped.
    if was_enabled := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
