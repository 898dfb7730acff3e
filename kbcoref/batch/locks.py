"""One run at a time for each output."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from kbcoref.errors import KbcorefError, writing


@contextmanager
def claimed(output: Path, lock: Path) -> Iterator[None]:
    """Hold `output` by means of the file `lock`, which is gone afterwards. A killed run holds nothing."""
    with writing(output):
        stream = _locked(lock, output)
    try:
        yield
    finally:
        if sys.platform == "win32":  # an open file cannot be removed there
            stream.close()
        with stream, suppress(OSError):
            lock.unlink()


def _locked(lock: Path, output: Path) -> IO[bytes]:
    while True:
        stream = lock.open("ab")
        if not _take(stream):
            stream.close()
            raise KbcorefError(f"{output} is being written by another run. Wait for it, or stop it.")
        with suppress(FileNotFoundError):
            if os.path.samestat(os.fstat(stream.fileno()), lock.stat()):
                return stream
        stream.close()  # its last holder removed it while we took it


def _take(stream: IO[bytes]) -> bool:
    """Not filelock's kind of lock: forked workers would inherit that, and hold it after a kill."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(stream.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.lockf(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    except OSError:
        pass  # some network file systems have no locks
    return True
