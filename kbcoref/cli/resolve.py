"""`kbcoref resolve`."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from kbcoref.cli import common
from kbcoref.errors import UsageError
from kbcoref.inputs import Failure, InputDocument
from kbcoref.loading import file_stamps
from kbcoref.options import Options, make_options
from kbcoref.version import __version__

if TYPE_CHECKING:
    from kbcoref.batch.collection import Outcome, Section
    from kbcoref.formats.reading import InputFile
    from kbcoref.formats.writing import Writer

_FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".html": "html",
    ".conll": "conll",
    ".conllu": "conllu",
}
_REWRITING = "Rewritten text"

Paths = Annotated[
    list[str] | None,
    typer.Argument(metavar="PATH", help="Files, folders, or - for standard input.", show_default=False),
]
Text = Annotated[str | None, common.option("--text", "TEXT", None, "Resolve this text.")]
OutputFormat = Annotated[
    str | None,
    common.option("--to", "FORMAT", None, "pretty (default), json, text, html, e2e, conll, conllu or gap."),
]
OutputPath = Annotated[
    str | None, common.option("--output/-o", "PATH", None, "Write to a file, or to a folder/ file by file.")
]
Explain = Annotated[bool, common.option("--explain", None, None, "Say why each link was made.")]
MinConfidence = Annotated[
    float, common.option("--min-confidence", "0..1", _REWRITING, "Leave alone links less sure than this.")
]
Descriptions = Annotated[
    bool, common.option("--descriptions", None, _REWRITING, 'Replace descriptions ("the company") too.')
]
Resume = Annotated[
    bool,
    common.option("--resume", None, common.COLLECTIONS, "Carry on where a run with the same -o stopped."),
]


@common.with_options
def resolve(
    settings: dict[str, Any],
    paths: Paths = None,
    text: Text = None,
    input_format: common.InputFormat = None,
    output_format: OutputFormat = None,
    output: OutputPath = None,
    explain: Explain = False,
    trees: common.Trees = None,
    min_confidence: MinConfidence = Options.min_confidence,
    descriptions: Descriptions = False,
    workers: common.Workers = 1,
    scheduler: common.Scheduler = None,
    resume: Resume = False,
) -> None:
    """Find the chains of a text, a corpus or a folder.

    For example: kbcoref resolve --text "Britain voted. The country is calm." --explain
    """
    from kbcoref.batch.collection import resolve_collection
    from kbcoref.batch.mapping import check_workers
    from kbcoref.formats.reading import check_format, read_file

    options = make_options(**settings, min_confidence=min_confidence, descriptions=descriptions)
    check_workers(workers, scheduler)
    check_format(input_format)
    output = None if output == "-" else output
    if resume and output is None:
        raise UsageError("--resume carries on with a file or a folder. Name it with -o.")
    if trees is not None and not trees.is_dir():
        raise UsageError(
            f"{trees} is not a folder. --trees takes a folder with a file ID.ptb for each document."
        )
    paths = paths or []
    files = _input_files(paths, text, input_format)
    writer = _writer(output_format, output, explain, several=len(files) > 1)

    read: Callable[[InputFile], Iterable[InputDocument | Failure]]
    if text is None:
        read = partial(read_file, format=input_format, tree_folder=trees, labels=False)
    else:
        read = partial(_given_text, text)

    with (
        _sections(paths, files, read, output, writer, options, resume) as (sections, total),
        _reporter(total, to_terminal=output is None and sys.stdout.isatty()) as report,
    ):
        resolve_collection(sections, options, writer, report, workers=workers, scheduler=scheduler)
    if report.failed:
        if report.seen > 1:
            common.say(f"{report.failed} of {report.seen} documents failed.")
        raise typer.Exit(common.FAILED)


def _given_text(text: str, _: InputFile) -> list[InputDocument]:
    """Bytes that the locale could not decode are read as a file's would be."""
    from kbcoref.formats.decoding import OR_WINDOWS_1252

    if re.search("[\udc80-\udcff]", text):
        text = os.fsencode(text).decode("utf-8", OR_WINDOWS_1252)
    return [InputDocument("text", text)]


def _input_files(paths: list[str], text: str | None, input_format: str | None) -> list[InputFile]:
    from kbcoref.formats.reading import InputFile, input_files

    if text is not None:
        if paths or input_format not in (None, "text"):
            raise UsageError("--text is plain text, and takes the place of files. Give one or the other.")
        return [InputFile("", "text")]
    if not paths and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError('Nothing to resolve. Give a file, a folder, or --text "Ann left. She was late."')
    files = []
    for path in paths or ["-"]:
        found = input_files(path)
        if not found:
            common.warn(f"{path}: this folder holds no files.")
        files += found
    return files


def _writer(output_format: str | None, output: str | None, explain: bool, several: bool) -> Writer:
    from kbcoref.formats.writing import Writer

    if output_format is None:
        output_format = _FORMAT_OF_SUFFIX.get(Path(output or "").suffix.lower(), "pretty")
    if output_format != "pretty":
        return Writer(output_format)
    writer = Writer("pretty", explain, titles=several)
    if output is not None:
        return writer
    screen = common.console()
    return replace(writer, colours=None if screen.no_color else screen.color_system, width=screen.width)


@contextmanager
def _sections(
    paths: list[str],
    files: list[InputFile],
    read: Callable[[InputFile], Iterable[InputDocument | Failure]],
    output: str | None,
    writer: Writer,
    options: Options,
    resume: bool,
) -> Iterator[tuple[Iterable[Section], int | None]]:
    """Each output with its documents, and the number of documents if the files' names tell it."""
    from kbcoref.batch import destinations
    from kbcoref.batch.outputs import FileOutput

    stamps = file_stamps(options)
    protected = [*(file.path for file in files), *map(str, stamps)]
    settings = f"{__version__} {options} {writer} {stamps}"
    if output is None or not destinations.is_folder(output, paths):
        target = destinations.to_one_place(output, writer, protected, settings, resume)
        yield [(target, chain.from_iterable(map(read, files)))], _count(files)
        return
    to_do = destinations.to_folder(Path(output), paths, files, protected, writer, settings, resume)
    sections = ((FileOutput(writer, path, settings, resume), read(file)) for file, path in to_do)
    yield sections, _count([file for file, _ in to_do])
    destinations.finish_folder(Path(output))


def _count(files: list[InputFile]) -> int | None:
    return len(files) if all(file.name.endswith((".txt", ".md")) for file in files) else None


class _Report:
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


@contextmanager
def _reporter(total: int | None, to_terminal: bool) -> Iterator[_Report]:
    # Results that scroll past show the progress themselves, and a bar would tear them.
    with common.progress("Resolving", total, shown=not to_terminal) as advance:
        yield _Report(advance)
