"""What `resolve` and `entities` share: their inputs, and how they report on each document."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from kbcoref.cli import common
from kbcoref.errors import UsageError
from kbcoref.inputs import Failure, InputDocument

if TYPE_CHECKING:
    from kbcoref.batch.collection import Outcome
    from kbcoref.formats.reading import InputFile
    from kbcoref.intake import Intake

Read = Callable[["InputFile"], Iterable[InputDocument | Failure]]

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Files, folders, or - for standard input.", show_default=False),
]
Text = Annotated[str | None, common.option("--text", "TEXT", None, "Resolve this text.")]
TextField = Annotated[
    str | None, common.option("--text-field", "NAME", common.COLLECTIONS, "A table's column of texts.")
]
CorrectionsFile = Annotated[
    str | None, common.option("--corrections", "FILE", None, "Your corrections, which bind every engine.")
]
StoreFile = Annotated[
    str | None,
    common.option("--store", "FILE", common.COLLECTIONS, "Keep the entities in this file, with lasting ids."),
]
IdField = Annotated[
    str | None, common.option("--id-field", "NAME", common.COLLECTIONS, "A table's column of ids.")
]
Encoding = Annotated[
    str | None, common.option("--encoding", "NAME", None, "The files' encoding. Detected by default.")
]


def inputs(paths: list[str], text: str | None, intake: Intake) -> tuple[list[InputFile], Read]:
    """The files, and what reads one."""
    from kbcoref.formats.reading import InputFile

    if text is not None:
        if paths or intake.format not in (None, "text"):
            raise UsageError("--text is plain text, and takes the place of files. Give one or the other.")
        if {intake.text_field, intake.id_field, intake.encoding, intake.trees} != {None}:
            raise UsageError(
                "--text-field, --id-field, --encoding and --trees are for files, not --text. Leave them out."
            )
        return [InputFile("", "text")], partial(_given_text, text)
    if not paths and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError('Nothing to resolve. Give a file, a folder, or --text "Ann left. She was late."')
    return intake.files(paths or ["-"]), intake.read


@contextmanager
def correcting(path: str | None, files: list[InputFile], read: Read) -> Iterator[Read]:
    """The same reader, with each document's corrections. In the end, names those that found no document."""
    if path is None:
        yield read
        return
    from kbcoref.formats.corrections import Corrections

    corrections = Corrections(path)
    yield lambda file: corrections.for_each(read(file), one_file=len(files) == 1)
    corrections.check_used(common.warn)


def _given_text(text: str, _: InputFile) -> list[InputDocument]:
    """Bytes that the locale could not decode are read as a file's would be."""
    from kbcoref.formats.decoding import text_of

    if re.search("[\udc80-\udcff]", text):
        text = text_of(os.fsencode(text))
    return [InputDocument("text", text)]


def count(files: list[InputFile]) -> int | None:
    single = (".txt", ".md", ".html", ".eml", ".srt", ".vtt", ".docx", ".pdf", ".epub")
    return len(files) if all(file.name.endswith(single) for file in files) else None


class Report:
    """Tells the user about each document as it is done."""

    def __init__(self, advance: Callable[[], None]) -> None:
        self._advance = advance
        self.seen = self.failed = 0

    def __call__(self, outcome: Outcome) -> None:
        self.seen += 1
        if outcome.problem is not None:
            self.failed += 1
            common.complain(outcome.problem)
        for warning in outcome.warnings:
            common.warn(f"{outcome.id}: {warning}")
        self._advance()

    def exit_if_any_failed(self) -> None:
        if self.failed:
            if self.seen > 1:
                common.say(f"{self.failed} of {self.seen} documents failed.")
            raise typer.Exit(common.FAILED)


@contextmanager
def reporter(total: int | None, to_terminal: bool) -> Iterator[Report]:
    # Results that scroll past show the progress themselves, and a bar would tear them.
    with common.progress("Resolving", total, shown=not to_terminal) as advance:
        yield Report(advance)
