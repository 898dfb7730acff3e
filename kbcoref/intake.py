"""Which of the user's files are read, and whether each option for reading can act on one of them."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kbcoref.errors import InputError, UsageError
from kbcoref.formats.decoding import name_of
from kbcoref.formats.foreign import ForeignError
from kbcoref.formats.reading import (
    BINARY_FORMATS,
    INPUT_FORMATS,
    InputFile,
    check_format,
    input_files,
    opened_as,
    read_file,
)
from kbcoref.formats.tables import Fields
from kbcoref.inputs import Failure, InputDocument
from kbcoref.options import StrPath

_MOST_LISTED = 5


class _Need(NamedTuple):
    formats: Collection[str]
    reason: str


_TABLES = ("csv", "tsv", "json", "parquet")
_NEEDS = {
    "text_field": _Need(_TABLES, "--text-field chooses a column of a table"),
    "id_field": _Need(_TABLES, "--id-field chooses a column of a table"),
    "encoding": _Need({*INPUT_FORMATS} - {*BINARY_FORMATS}, "--encoding is for a file that is made of text"),
    "trees": _Need(("json", "e2e", "conll", "conllu", "ptb"), "--trees is for a tokenised corpus"),
}


@dataclass
class Intake:
    """How the user wants their documents read."""

    format: str | None = None
    text_field: str | None = None
    id_field: str | None = None
    encoding: str | None = None
    trees: Path | None = None
    warn: Callable[[str], None] = warnings.warn
    # It may lie among the documents.
    store: str | None = None
    # Whether to read a corpus's gold chains too.
    labels: bool = False
    _is_alone: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        check_format(self.format)
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding if self.encoding is not None else "utf-8")
        except (LookupError, ValueError):
            raise UsageError(
                f"There is no encoding {self.encoding!r}. Give one such as utf-8, cp1250 or mac-roman."
            ) from None

    def files(self, paths: Sequence[StrPath]) -> list[InputFile]:
        """In a folder, files of kinds that are not read are skipped and counted."""
        files: list[InputFile] = []
        for path in paths:
            found = [file for file in input_files(path) if not self._is_of_store(file, path)]
            if not found:
                self.warn(f"{path}: this folder holds no files.")
            foreign = {file for file in found if self._is_foreign(file)} if Path(path).is_dir() else set()
            if foreign:
                names = sorted(file.name for file in foreign)
                listed = ", ".join(names[:_MOST_LISTED]) + ", …" * (len(names) > _MOST_LISTED)
                problem = f"{path}: skipped {len(names)} of {len(found)} files, of kinds that are not read"
                if len(foreign) == len(found):
                    raise InputError(f"{problem}: {listed}. Give one by itself to learn what to do.")
                self.warn(f"{problem}: {listed}. Give one by itself to learn what to do.")
            files += (file for file in found if file not in foreign)
        # One file is checked as it is read, since it may be a pipe.
        self._is_alone = len(files) == 1
        if len(files) > 1:
            self._check(map(self._format_of, files))
        return files

    def read(self, file: InputFile) -> Iterator[InputDocument | Failure]:
        documents = read_file(
            file,
            self.format,
            tree_folder=self.trees,
            labels=self.labels,
            fields=Fields(self.text_field, self.id_field),
            encoding=self.encoding,
            check=lambda format: self._check([format]) if self._is_alone else None,
        )
        if (first := next(documents, None)) is None:
            self.warn(f"{name_of(file.path)}: no document was found in it. A table needs headings and rows.")
        else:
            yield first
            yield from documents

    def _check(self, formats: Iterable[str | None]) -> None:
        """A format that is not known yet may be any."""
        waiting = [need for option, need in _NEEDS.items() if getattr(self, option) is not None]
        for format in formats if waiting else ():
            waiting = [need for need in waiting if format is not None and format not in need.formats]
            if not waiting:
                return
        if waiting:
            raise UsageError(f"{waiting[0].reason}, and no input is one. Leave it out, or give --from.")

    def _format_of(self, file: InputFile) -> str | None:
        with suppress(InputError):  # reading will report it
            if Path(file.path).is_file():
                with opened_as(file, self.format, self.encoding) as (format, _, _):
                    return format
        return None

    def _is_of_store(self, file: InputFile, given: StrPath) -> bool:
        """The store itself, or its journal, in a folder that was given."""
        if self.store is None or file.path == str(given):
            return False
        store = os.path.realpath(self.store)
        return os.path.realpath(file.path) in (store, f"{store}-wal", f"{store}-shm", f"{store}-journal")

    def _is_foreign(self, file: InputFile) -> bool:
        try:
            with opened_as(file, self.format, self.encoding):
                return False
        except InputError as error:
            return isinstance(error, ForeignError)
