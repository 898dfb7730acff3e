"""An output folder: a file for each input, and a ledger of what each was made from."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from kbcoref.batch import digests
from kbcoref.batch.collection import Kept, Outcome, Section
from kbcoref.batch.locks import claimed
from kbcoref.batch.outputs import Entry, FileOutput, can_carry_on, header, hidden_beside
from kbcoref.drafts import drafted
from kbcoref.errors import UsageError, writing
from kbcoref.formats.reading import InputFile
from kbcoref.formats.writing import Writer
from kbcoref.inputs import Failure, InputDocument

Read = Callable[[InputFile], Iterable[InputDocument | Failure]]

# Stands in the folder while a run is unfinished.
_MARKER = ".kbcoref-unfinished"


class Ledger:
    """A line for each finished file: its name, and the digests of what it was made from and of itself."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._path = folder, _ledger_path(folder.resolve())
        # A line is written before its file takes its place, so after a kill an earlier one may be true.
        lines: dict[str, dict[str, str]] = {}
        for line in self._path.read_bytes().splitlines() if self._path.is_file() else ():
            with suppress(ValueError, TypeError):  # a kill cut it short
                name, source, content = json.loads(line)
                if (folder / name).is_file():
                    lines.setdefault(name, {})[content] = source
        for name, sources in lines.items():
            if len(sources) > 1 and (content := digests.of_file(folder / name)) in sources:
                lines[name] = {content: sources[content]}
        self._sources = lines
        with writing(self._path), drafted(self._path) as draft:
            kept = (_line(name, source, content) for name in lines for content, source in lines[name].items())
            draft.write_text("".join(kept), encoding="ascii")

    def source_of(self, name: str) -> str | None:
        """None unless the file is still as it was written, and empty if it must be made again."""
        with suppress(KeyError, OSError):
            return self._sources[name][digests.of_file(self._folder / name)]
        return None

    def __contains__(self, name: str) -> bool:
        return name in self._sources

    def record(self, name: str, source: str, draft: Path) -> None:
        with writing(self._path), self._path.open("a", encoding="ascii") as stream:
            stream.write(_line(name, source, digests.of_file(draft)))


def _line(name: str, source: str, content: str) -> str:
    return json.dumps([name, source, content]) + "\n"


def _ledger_path(folder: Path) -> Path:
    """Beside the folder if it can be, so that a program may take every file within for a result."""
    if os.path.ismount(folder) or not os.access(folder.parent, os.W_OK):
        return folder / ".kbcoref.ledger"
    return hidden_beside(folder, "ledger")


class _RecordedOutput(FileOutput):
    """One of a folder's files. The ledger has no source for it if a document must be tried again."""

    def __init__(
        self, writer: Writer, target: Path, settings: str, resume: bool, record: Callable[[str, Path], None]
    ) -> None:
        super().__init__(writer, target, settings, resume)
        self._record, self._source, self._complete = record, settings, True

    def recall(self, digest: str, readable: bool) -> Entry | None:
        self._source = digests.of_value((self._source, digest))
        return super().recall(digest, readable)

    def add(self, digest: str, piece: str, problem: str | None = None, readable: bool = True) -> None:
        self._complete &= problem is None or not readable
        super().add(digest, piece, problem)

    def _publish(self, whole: Path) -> None:
        self._record(self._source if self._complete else "", whole)
        super()._publish(whole)


@contextmanager
def folder_sections(
    folder: Path,
    names: dict[str, InputFile],
    read: Read,
    writer: Writer,
    settings: str,
    resume: bool,
    warn: Callable[[str], None],
) -> Iterator[Iterator[Section | Kept]]:
    """`names` gives each file to be written, with its input."""

    def sections() -> Iterator[Section | Kept]:
        for name, file in names.items():
            # A pipe can be read only once.
            source = ledger.source_of(name) if resume and Path(file.path).is_file() else None
            if source and (kept := _unchanged(read(file), settings, source)):
                yield kept
            else:
                record = partial(ledger.record, name)
                yield Section(_RecordedOutput(writer, folder / name, settings, resume, record), read(file))

    marker = folder / _MARKER
    with claimed(folder, folder / ".kbcoref.lock"):
        if resume and marker.is_file():
            can_carry_on(marker.read_bytes(), settings, folder)
        ledger = Ledger(folder)
        _make_way(folder, names, ledger, resume, warn)
        with writing(folder):
            marker.write_text(header(settings), encoding="utf-8")
        yield sections()
        marker.unlink(missing_ok=True)


def _make_way(
    folder: Path, names: Iterable[str], ledger: Ledger, resume: bool, warn: Callable[[str], None]
) -> None:
    """The user never typed these names, so only what is still as we wrote it may be replaced."""
    theirs = [name for name in names if os.path.lexists(folder / name) and ledger.source_of(name) is None]
    if refused := [name for name in theirs if not (resume and name in ledger)]:
        others = f" So would {len(refused) - 1} more." if refused[1:] else ""
        raise UsageError(
            f"{folder / refused[0]} is not on record as a result of kbcoref, or has been changed, and would "
            f"be replaced.{others} Choose another -o, or move such files away."
        )
    for path in (folder / name for name in theirs):
        copy = hidden_beside(path, digests.of_file(path)[:8])
        with writing(copy):
            path.replace(copy)
        warn(f"{path} has been changed, and is made again. The changed file is kept as {copy.name}.")


def _unchanged(documents: Iterable[InputDocument | Failure], settings: str, source: str) -> Kept | None:
    outcomes, found = [], settings
    for document in documents:
        found = digests.of_value((found, digests.of_value(document)))
        outcomes.append(Outcome(document.id, document.message if isinstance(document, Failure) else None))
    return Kept(outcomes) if found == source else None
