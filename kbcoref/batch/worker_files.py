"""The user's files, packed for machines that do not share their disk."""

from __future__ import annotations

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kbcoref.batch.tasks import MakeTask, Task
from kbcoref.errors import CacheError, InputError, ModelError
from kbcoref.knowledge.lexicon_files.gathering import read_lexicon
from kbcoref.knowledge.store.location import find_user_cache
from kbcoref.options import Options
from kbcoref.version import __version__

SETUP = "setup.pickle"
# A file this large is read in place by a worker that can see it. Smaller ones are simply copied.
LARGE = 64 << 20
_CHUNK = 8 << 20
_MISSING = {"cache": CacheError, "lexicon": InputError, "weights": ModelError}


@dataclass(frozen=True, slots=True)
class Parcel:
    """One file, and its name within a worker's folder."""

    name: str
    path: str
    size: int
    modified: int

    def is_here(self) -> bool:
        """Whether this machine has the very file."""
        return Path(self.path).is_file() and _parcel(self.name, Path(self.path)) == self

    def chunks(self) -> Iterator[bytes]:
        with Path(self.path).open("rb") as stream:
            yield stream.read(_CHUNK)
            yield from iter(lambda: stream.read(_CHUNK), b"")


def _parcel(name: str, path: Path) -> Parcel:
    status = path.stat()
    return Parcel(name, str(path.absolute()), status.st_size, status.st_mtime_ns)


def pack(make_task: MakeTask, options: Options, scratch: Path) -> list[Parcel]:
    """All that a worker needs: the files that the options name, and the task to make from them."""
    cache = find_user_cache(options.cache) if options.knowledge and not options.starter_only else None
    # Without a cache of the user's, a worker must not fall back on one of its own.
    options = replace(options, cache=cache, starter_only=cache is None)
    if isinstance(options.lexicon, tuple):
        # Several lexicons travel as the records that they add up to.
        options = replace(options, lexicon=[entry._asdict() for entry in read_lexicon(options.lexicon)])
    parcels, names = [], {}
    for option in ("cache", "lexicon", "weights", "parser", "encoder"):
        path = _named_path(getattr(options, option))
        if path is None or not path.exists():
            if path is not None and option in _MISSING:
                raise _MISSING[option](f"{path}: there is no such {option} file. Check the path.")
            continue  # a model's name, which each worker finds for itself
        names[option] = f"{option}/{path.resolve().name}"
        if path.is_dir():
            files = sorted(file for file in path.rglob("*") if file.is_file())
            parcels += [
                _parcel(f"{names[option]}/{file.relative_to(path).as_posix()}", file) for file in files
            ]
        else:
            parcels.append(_parcel(names[option], _settled(path, scratch) if option == "cache" else path))
    (scratch / SETUP).write_bytes(pickle.dumps((__version__, make_task, options, names)))
    return [*parcels, _parcel(SETUP, scratch / SETUP)]


def unpack(folder: Path) -> Task:
    version, make_task, options, names = pickle.loads((folder / SETUP).read_bytes())
    if version != __version__:
        raise ModelError(f"A Dask worker has kbcoref {__version__}. Install {version} there, as it is here.")
    return make_task(replace(options, **{option: folder / name for option, name in names.items()}))


def _named_path(value: Any) -> Path | None:
    """An option's value as a path, if it could be one."""
    return Path(value).expanduser() if isinstance(value, str) or hasattr(value, "__fspath__") else None


def _settled(cache: Path, scratch: Path) -> Path:
    """A cache that is being built keeps its newest rows in a second file, so it is copied by SQLite."""
    if not Path(f"{cache}-wal").exists():
        return cache
    copy = scratch / "cache.db"
    with closing(sqlite3.connect(cache)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)
    return copy
