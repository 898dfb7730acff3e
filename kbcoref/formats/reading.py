"""Read documents from files, folders and standard input, one at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import tee
from pathlib import Path
from typing import IO

from kbcoref.errors import InputError, UsageError
from kbcoref.formats import (
    conll,
    conllu,
    e2e,
    epub,
    gap,
    json_lines,
    mail,
    pdf,
    subtitles,
    tables,
    trees,
    web_pages,
    word,
)
from kbcoref.formats.bounds import Meter, TooLongError, whole
from kbcoref.formats.decoding import STANDARD_INPUT, USUAL_ENCODINGS, decoded, name_of, opened, pieces_of
from kbcoref.formats.detection import detect, detect_binary
from kbcoref.formats.foreign import refuse_foreign
from kbcoref.formats.records import Record
from kbcoref.formats.unpacking import rewindable
from kbcoref.inputs import Failure, InputDocument
from kbcoref.limits import DOCUMENT_CHARACTERS, MARKUP_CHARACTERS
from kbcoref.options import StrPath


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file to read, and its name: within the folder that was given, or else its last part."""

    path: str
    name: str


def _text(record: Record) -> InputDocument:
    return InputDocument(record.name, record.lines[0])


def _markdown(record: Record) -> InputDocument:
    return InputDocument(record.name, record.lines[0], is_markdown=True)


def _either_json(record: Record) -> InputDocument:
    """The two kinds of JSON lines differ only in their fields."""
    if '"sentences"' in record.lines[0] and not record.text_field:
        fields = json_lines.load(record)
        if "sentences" in fields and ("doc_key" in fields or not {"text", "turns"} & fields.keys()):
            return e2e.parse(record)
    return json_lines.parse(record)


_OBVIOUS_FIELDS = tables.Fields()
_WHOLE_TEXT = partial(whole, most=DOCUMENT_CHARACTERS)
_WHOLE_MARKUP = partial(whole, most=MARKUP_CHARACTERS)
_Split = Callable[[Iterable[str]], Iterator[tuple[int, list[str]]]]
_READERS: dict[str, tuple[_Split, Callable[[Record], InputDocument]]] = {
    "text": (_WHOLE_TEXT, _text),
    "markdown": (_WHOLE_TEXT, _markdown),
    "html": (_WHOLE_MARKUP, web_pages.parse),
    "email": (mail.split, mail.parse),
    "srt": (_WHOLE_MARKUP, partial(subtitles.parse, is_srt=True)),
    "vtt": (_WHOLE_MARKUP, partial(subtitles.parse, is_srt=False)),
    "json": (json_lines.split, json_lines.parse),
    "e2e": (json_lines.split, e2e.parse),
    "conll": (conll.split, conll.parse),
    "conllu": (conllu.split, conllu.parse),
    "gap": (gap.split, gap.parse),
    "ptb": (trees.split, trees.parse),
}
_SEPARATED = ("csv", "tsv")
_BINARY_READERS = {"docx": word.read, "pdf": pdf.read, "epub": epub.read}
INPUT_FORMATS = (*_READERS, *_SEPARATED, *_BINARY_READERS, "parquet")
BINARY_FORMATS = (*_BINARY_READERS, "parquet")
# After a line that is too long, these can go on with the next.
_LINE_BY_LINE = ("json", "e2e", *_SEPARATED)


def read_corpus(
    path: StrPath, format: str | None = None, *, trees: StrPath | None = None, labels: bool = True
) -> Iterator[InputDocument]:
    """The documents of a file, a folder or "-". The first that cannot be read raises InputError."""
    for file in input_files(path):
        for document in read_file(file, format, tree_folder=trees, labels=labels):
            if isinstance(document, Failure):
                raise InputError(document.message)
            yield document


def input_files(path: StrPath) -> list[InputFile]:
    """A folder gives its files at any depth, in order of name, but for hidden ones."""
    if path == STANDARD_INPUT:
        return [InputFile(STANDARD_INPUT, "stdin")]
    if not Path(path).is_dir():
        return [InputFile(str(path), Path(path).name)]
    found = []
    for folder, subfolders, names in os.walk(path, onerror=_refuse_folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        found += [Path(folder, name) for name in names if _is_document(Path(folder, name))]
    return [InputFile(str(file), file.relative_to(path).as_posix()) for file in sorted(found)]


def _is_document(path: Path) -> bool:
    """A named pipe would block for ever. A broken link is kept, to be reported."""
    hidden = path.name.startswith((".", "~$")) or path.name.lower() in ("thumbs.db", "desktop.ini")
    return not hidden and (path.is_file() or not path.exists())


def _refuse_folder(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read ({error.strerror}).")


def check_format(format: str | None) -> None:
    if format is not None and format not in INPUT_FORMATS:
        raise UsageError(f"There is no input format {format!r}. Choose from: {', '.join(INPUT_FORMATS)}.")


@contextmanager
def opened_as(
    file: InputFile, format: str | None, encoding: str | None
) -> Iterator[tuple[str, IO[bytes], Iterator[str]]]:
    """The format, with the bytes of a binary one or the lines of any other."""
    place = name_of(file.path)
    with opened(file.path) as stream:
        found = format or detect_binary(place, stream.peek())
        if found in BINARY_FORMATS:
            yield found, rewindable(stream, place), iter(())
            return
        refuse_foreign(place, head := stream.peek())
        start, pieces = tee(pieces_of(stream))
        found = detect(place, decoded(start, place, encoding), format)
        del start  # or it would hold every piece
        if encoding:
            yield found, stream, decoded(pieces, place, encoding, "strict")
        elif found == "email" and b"\0" not in head:  # each of its parts names an encoding of its own
            yield found, stream, decoded(pieces, place, "utf-8", "surrogateescape")
        else:
            yield found, stream, decoded(pieces, place, among=None if found == "html" else USUAL_ENCODINGS)


def read_file(
    file: InputFile,
    format: str | None = None,
    *,
    tree_folder: StrPath | None = None,
    labels: bool = True,
    fields: tables.Fields = _OBVIOUS_FIELDS,
    encoding: str | None = None,
    check: Callable[[str], None] = lambda format: None,
) -> Iterator[InputDocument | Failure]:
    """The documents of one file, with a Failure in the place of each that cannot be read.

    `check` is told the format before any is read.
    """
    check_format(format)
    place = name_of(file.path)
    try:
        with opened_as(file, format, encoding) as (found, stream, lines):
            check(found)
            if found == "parquet":
                yield from tables.read_parquet(place, file.name, stream, fields)
            elif found in _BINARY_READERS:
                yield _BINARY_READERS[found](stream, place, file.name)
            else:
                documents = _read_lines(file, lines, found, format, tree_folder, labels, fields)
                yield from map(_noting_misfits, documents)
    except InputError as error:
        yield Failure(file.name, str(error))
    except MemoryError:
        yield Failure(
            file.name, f"{place}: there is not enough memory to read it. Split it into several files."
        )


def _noting_misfits(document: InputDocument | Failure) -> InputDocument | Failure:
    if isinstance(document, InputDocument) and (first := document.text.find("\ufffd")) >= 0:
        problem = f"character {first} could not be decoded, and reads as U+FFFD. Name the file's --encoding."
        document.warnings += (problem,)
    return document


def _read_lines(
    file: InputFile,
    lines: Iterator[str],
    found: str,
    format: str | None,
    tree_folder: StrPath | None,
    labels: bool,
    fields: tables.Fields,
) -> Iterator[InputDocument | Failure]:
    place = name_of(file.path)
    meter = Meter(place, passes_long_lines=found in _LINE_BY_LINE)
    lines = meter.measured(lines)
    if found in _SEPARATED:
        yield from meter.each(tables.read_separated(place, file.name, lines, fields))
        return
    split, parse = _READERS[found]
    if found == "json" and format is None:
        parse = _either_json
    try:
        for number, (line, held) in enumerate(meter.each(split(lines)), 1):
            try:
                document = parse(Record(place, file.name, number, line, held, labels, *fields))
                if tree_folder is not None:
                    trees.add_trees(document, Path(tree_folder))
            except InputError as error:
                yield Failure(f"{file.name}:{number}", str(error))
            else:
                yield document
    except TooLongError as error:
        raise InputError(f"{place}: {error}") from None
