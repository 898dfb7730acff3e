"""Decide which inputs go to which output, and never let an output take an input's place."""

from __future__ import annotations

import os
import stat
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from kbcoref.batch.outputs import FileOutput, Output, StreamOutput, header, read_header
from kbcoref.errors import UsageError
from kbcoref.formats.decoding import STANDARD_INPUT
from kbcoref.formats.reading import InputFile
from kbcoref.formats.writing import OUTPUT_FORMATS, Writer

# Stands in an output folder while a run is unfinished.
_MARKER = ".kbcoref-unfinished"


def is_folder(output: str, paths: Sequence[str]) -> bool:
    """A folder is one that exists, ends in a slash, or has no suffix while the input is a folder."""
    if Path(output).exists():
        return Path(output).is_dir()
    return output.endswith(("/", os.sep)) or (not Path(output).suffix and any(map(os.path.isdir, paths)))


def to_one_place(
    output: str | None, writer: Writer, protected: Iterable[str | Path], settings: str, resume: bool
) -> Output:
    target = None if output is None else Path(output)
    if target and not (target.exists() and _identity(target) in (None, _identity_of_stream(sys.stdout))):
        check_file(output, protected)
        return FileOutput(writer, target, settings, resume)
    if writer.format == "parquet":
        raise UsageError("Parquet is no text, so it needs a file. Name one with -o.")
    if target:
        _check_targets([target], protected)
    else:
        check_file(None, protected)
    return StreamOutput(writer, target)


def check_file(output: str | None, protected: Iterable[str | Path]) -> None:
    """Refuse a file that cannot be replaced, or must not be. None is standard output."""
    if output is None:
        if _identity_of_stream(sys.stdout) in _identities(protected):  # it would be read as it grew
            raise UsageError("Standard output goes to a file that is also an input. Send it somewhere else.")
        return
    target = Path(output)
    if output.endswith(("/", os.sep)) or (target.exists() and not target.is_file()):
        raise UsageError(f"{output} is a folder or a device. Give -o the name of a file.")
    _check_targets([target], protected)
    _prepare(target.resolve().parent, target)


def to_folder(
    folder: Path,
    paths: Sequence[str],
    files: Sequence[InputFile],
    protected: Iterable[str | Path],
    writer: Writer,
    settings: str,
    resume: bool,
) -> list[tuple[InputFile, Path]]:
    """The files that are still to do, each with its target."""
    for path in paths:
        if Path(path).is_dir() and folder.resolve().is_relative_to(Path(path).resolve()):
            raise UsageError(
                f"The results in {folder} would mix with the inputs in {path}. Put them outside it."
            )
    targets = [folder / name for name in _target_names(files, OUTPUT_FORMATS[writer.format])]
    _check_targets(targets, protected)
    since = _begin(folder, settings, resume)
    pairs = zip(files, targets, strict=True)
    return [(file, target) for file, target in pairs if not (resume and _is_done(file, target, since))]


def finish_folder(folder: Path) -> None:
    (folder / _MARKER).unlink(missing_ok=True)


def _begin(folder: Path, settings: str, resume: bool) -> int:
    """Mark the folder, and return the time before which its files are not this run's."""
    marker = folder / _MARKER
    if resume and marker.is_file() and (fields := read_header(marker.read_bytes(), settings, folder)):
        return 0 if fields.get("adding") else marker.stat().st_mtime_ns
    adding = resume and not marker.exists()  # to the results of a run that finished
    _prepare(folder, folder)
    marker.write_text(header(settings, adding=adding), encoding="utf-8")
    return 0 if adding else marker.stat().st_mtime_ns


def _prepare(folder: Path, output: Path) -> None:
    """Find out now, not after a whole book, that the output cannot be written."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UsageError(f"{output}: cannot be written ({error.strerror}). Choose another -o.") from None


def _is_done(file: InputFile, target: Path, since: int) -> bool:
    try:
        return target.stat().st_mtime_ns >= max(since, Path(file.path).stat().st_mtime_ns)
    except OSError:
        return False


def _target_names(files: Sequence[InputFile], suffix: str) -> Iterator[str]:
    """A file's name with the format's suffix in place of its own, or after it where two would clash."""
    short = [file.name.removesuffix(PurePosixPath(file.name).suffix) + suffix for file in files]
    counts = Counter(short)
    owners: dict[str, InputFile] = {}
    for file, name in zip(files, short, strict=True):
        chosen = name if counts[name] == 1 else file.name + suffix
        if (owner := owners.setdefault(chosen, file)) is not file:
            raise UsageError(
                f"{owner.path} and {file.path} would both be written to {chosen}. "
                "Give the folder that holds them both, or write to one file."
            )
        yield chosen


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
