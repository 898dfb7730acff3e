"""Decide which inputs go to which output, and never let an output take an input's place."""

from __future__ import annotations

import os
import stat
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import IO

from kbcoref.batch import digests
from kbcoref.batch.collection import Kept, Section
from kbcoref.batch.folders import Read, folder_sections
from kbcoref.batch.locks import claimed
from kbcoref.batch.outputs import FileOutput, Output, StreamOutput, hidden_beside
from kbcoref.entities.store import EntityStore
from kbcoref.errors import KbcorefError, UsageError, cannot_write, is_disk_full
from kbcoref.formats.decoding import STANDARD_INPUT
from kbcoref.formats.reading import InputFile
from kbcoref.formats.writing import OUTPUT_FORMATS, Writer
from kbcoref.loading import file_stamps
from kbcoref.options import Options
from kbcoref.overwriting import check_replaceable


@contextmanager
def sections(
    output: str | None,
    paths: Sequence[str],
    files: Sequence[InputFile],
    read: Read,
    writer: Writer,
    options: Options,
    *,
    resume: bool,
    warn: Callable[[str], None],
    also_read: Iterable[str | Path] = (),
    store: EntityStore | None = None,
) -> Iterator[Iterable[Section | Kept]]:
    """Each output with its documents, held against other runs. None is standard output."""
    protected = [*_read_files(files, options), *also_read, *([store.path] if store and store.path else [])]
    settings = "" if output is None else digests.of_settings(options, writer)
    if store:  # what was written for another store has other ids
        settings = digests.of_value((settings, store.identity()))
    if output is not None and _is_folder(output, paths):
        names = _names_in_folder(Path(output), paths, files, protected, writer)
        with folder_sections(Path(output), names, read, writer, settings, resume, warn) as found:
            yield found
        return
    target = _one_place(output, writer, protected, settings, resume)
    try:
        yield [Section(target, chain.from_iterable(map(read, files)))]
    finally:
        target.abandon()


@contextmanager
def reserved(
    output: str | None, files: Sequence[InputFile], options: Options, also_read: Iterable[str | Path] = ()
) -> Iterator[None]:
    """Hold a file that will be written in one go at the end. None is standard output."""
    _check_file(output, [*_read_files(files, options), *also_read])
    if output is None:
        yield
        return
    target = Path(output).resolve()
    with claimed(target, hidden_beside(target, "lock")):
        yield


def _read_files(files: Sequence[InputFile], options: Options) -> list[str | Path]:
    return [*(file.path for file in files), *file_stamps(options)]


def _is_folder(output: str, paths: Sequence[str]) -> bool:
    """A folder is one that exists, ends in a slash, or has no suffix while the input is a folder."""
    if Path(output).exists():
        return Path(output).is_dir()
    return output.endswith(("/", os.sep)) or (not Path(output).suffix and any(map(os.path.isdir, paths)))


def _one_place(
    output: str | None, writer: Writer, protected: Iterable[str | Path], settings: str, resume: bool
) -> Output:
    target = None if output is None else Path(output)
    if target and not (target.exists() and _identity(target) in (None, _identity_of_stream(sys.stdout))):
        _check_file(output, protected)
        file = FileOutput(writer, target, settings, resume)
        file.claim()
        return file
    if resume:
        raise UsageError(f"{output} is a device or a pipe, which cannot be resumed. Leave out --resume.")
    if writer.format == "parquet":
        raise UsageError("Parquet is no text, so it needs a file. Name one with -o.")
    if target:
        _check_targets([target], protected)
    else:
        _check_file(None, protected)
    return StreamOutput(writer, target)


def _check_file(output: str | None, protected: Iterable[str | Path]) -> None:
    """Refuse a file that cannot be replaced, or must not be. None is standard output."""
    if output is None:
        if _identity_of_stream(sys.stdout) in _identities(protected):  # it would be read as it grew
            raise UsageError("Standard output goes to a file that is also an input. Send it somewhere else.")
        return
    target = Path(output)
    if output.endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
        raise UsageError(f"{output} is a folder or a device. Give -o the name of a file.")
    _check_targets([target], protected)
    check_replaceable(target)
    _prepare(target.resolve().parent, target)


def _names_in_folder(
    folder: Path,
    paths: Sequence[str],
    files: Sequence[InputFile],
    protected: Iterable[str | Path],
    writer: Writer,
) -> dict[str, InputFile]:
    for path in paths:
        if Path(path).is_dir() and folder.resolve().is_relative_to(Path(path).resolve()):
            raise UsageError(
                f"The results in {folder} would mix with the inputs in {path}. Put them outside it."
            )
    names = dict(zip(_target_names(files, OUTPUT_FORMATS[writer.format]), files, strict=True))
    _check_targets((folder / name for name in names), protected)
    _prepare(folder, folder)
    return names


def _prepare(folder: Path, output: Path) -> None:
    """Find out now, not after a whole book, that the output cannot be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        if is_disk_full(error):
            raise KbcorefError(cannot_write(output, error)) from None
        raise UsageError(f"{output}: cannot be written ({error.strerror}). Choose another -o.") from None


def _target_names(files: Sequence[InputFile], suffix: str) -> Iterator[str]:
    """A file's name with the format's suffix in place of its own, or after it where two would clash."""
    short = [file.name.removesuffix(PurePosixPath(file.name).suffix) + suffix for file in files]
    counts, taken = Counter(map(_folded, short)), set[str]()
    owners: dict[str, InputFile] = {}
    for file, name in zip(files, short, strict=True):
        chosen = name if counts[_folded(name)] == 1 else file.name + suffix
        if (owner := owners.setdefault(chosen, file)) is not file:
            raise UsageError(
                f"{owner.path} and {file.path} would both be written to {chosen}. "
                "Give the folder that holds them both, or write to one file."
            )
        numbered = (f"{file.name}~{number}{suffix}" for number in count(2))
        chosen = next(one for one in chain([chosen], numbered) if _folded(one) not in taken)
        taken.add(_folded(chosen))
        yield chosen


def _folded(name: str) -> str:
    """On macOS and Windows, names that are alike in this form are one file."""
    return unicodedata.normalize("NFC", name).casefold()


def _check_targets(targets: Iterable[Path], protected: Iterable[str | Path]) -> None:
    inputs = _identities(protected)
    for target in targets:
        if _identity(target) in inputs:
            raise UsageError(f"{target} is an input, and the output would replace it. Choose another -o.")


def _identities(paths: Iterable[str | Path]) -> set[tuple[int, int]]:
    found = (_identity_of_stream(sys.stdin) if path == STANDARD_INPUT else _identity(path) for path in paths)
    return {identity for identity in found if identity}


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """What a regular file is, whatever link, spelling or descriptor leads to it."""
    with suppress(OSError):
        status = os.fstat(file) if isinstance(file, int) else Path(file).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def _identity_of_stream(stream: IO[str] | None) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        return None if stream is None else _identity(stream.fileno())
    return None
