"""Open and change copies of a store, and kill each run at another of its SQL statements."""

import os
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from itertools import count
from pathlib import Path

from kbcoref import EntityStore
from kbcoref.entities.store import adding, files
from tests.entities.making import result

MOMENTS = 30


def change(store):
    with store.changing():
        store.add(result(str(n), f"[Firm {n}|organization] paid [Ida Voss|person].") for n in range(12))
        store.add([result("0", "Then [Firm 0|organization] paid [Ida Voss|person].")])
        store.remove("1")
        store.decide([{"same": ["local:firm-2", "local:firm-3"]}])


def run(path, fatal):
    """Gives the number of its statements, unless it reaches the fatal one."""
    statements, connect = count(), sqlite3.connect

    def traced(*arguments, **keywords):
        database = connect(*arguments, **keywords)
        database.set_trace_callback(
            lambda _: next(statements) == fatal and os.kill(os.getpid(), signal.SIGKILL)
        )
        return database

    sqlite3.connect = traced
    with EntityStore(path) as store:
        change(store)
    sqlite3.connect = connect
    return next(statements)


def main(folder, start):
    # So that unfinished work reaches the disk.
    adding._BATCH_DOCUMENTS, files._CACHE_KILOBYTES = 5, 1
    with closing(sqlite3.connect(before := folder / "before.db")) as database:
        if start != "nothing":
            database.executescript(Path(__file__).with_name(start).read_text("utf-8"))
    total = run(shutil.copy(before, folder / "after.db"), None)
    for moment in range(0, total // 10 * 9, total // MOMENTS):
        if not (child := os.fork()):
            run(shutil.copy(before, folder / f"killed-{moment}.db"), moment)
            os._exit(0)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
