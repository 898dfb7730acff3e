"""Read documents from files, folders and standard input, one at a time."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kbcoref.errors import InputError, UsageError
from kbcoref.formats import conll, conllu, e2e, gap, json_lines, tables, trees
from kbcoref.formats.decoding import STANDARD_INPUT, name_of, read_lines
from kbcoref.formats.detection import detect
from kbcoref.formats.records import Record
from kbcoref.inputs import Failure, InputDocument
from kbcoref.limits import DOCUMENT_CHARACTERS
from kbcoref.options import StrPath


@dataclass(frozen=True, slots=True)
class InputFile:
    """A file to read, and its name: within the folder that was given, or else its last part."""

    path: str
    name: str


def _whole(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    held, size = [], 0
    for line in lines:
        held.append(line)
        size += len(line)
        if size > DOCUMENT_CHARACTERS:  # no need to read the rest in order to refuse it
            break
    yield 1, held


def _text(record: Record) -> InputDocument:
    text = "".join(record.lines)
    if len(text) > DOCUMENT_CHARACTERS:
        raise InputError(
            f"{record.file}: one document may have at most {DOCUMENT_CHARACTERS:,} characters. "
            "Split it into several files."
        )
    return InputDocument(record.name, text)


def _either_json(record: Record) -> InputDocument:
    """The two kinds of JSON lines differ only in their fields."""
    if '"sentences"' in record.lines[0] and not record.text_field:
        fields = json_lines.load(record)
        if "sentences" in fields and ("doc_key" in fields or not {"text", "turns"} & fields.keys()):
            return e2e.parse(record)
    return json_lines.parse(record)


_OBVIOUS_FIELDS = tables.Fields()
_Split = Callable[[Iterable[str]], Iterator[tuple[int, list[str]]]]
_READERS: dict[str, tuple[_Split, Callable[[Record], InputDocument]]] = {
    "text": (_whole, _text),
    "json": (json_lines.split, json_lines.parse),
    "e2e": (json_lines.split, e2e.parse),
    "conll": (conll.split, conll.parse),
    "conllu": (conllu.split, conllu.parse),
    "gap": (gap.split, gap.parse),
    "ptb": (trees.split, trees.parse),
}
_SEPARATED = ("csv", "tsv")
INPUT_FORMATS = (*_READERS, *_SEPARATED, "parquet")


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


def read_file(
    file: InputFile,
    format: str | None = None,
    *,
    tree_folder: StrPath | None = None,
    labels: bool = True,
    fields: tables.Fields = _OBVIOUS_FIELDS,
) -> Iterator[InputDocument | Failure]:
    """The documents of one file, with a Failure in the place of each that cannot be read."""
    check_format(format)
    try:
        if format == "parquet" or (format is None and file.name.lower().endswith(".parquet")):
            yield from tables.read_parquet(file.path, file.name, fields)
            return
        lines = read_lines(file.path)
        found, lines = (format, lines) if format else detect(file.name, lines)
        if found in _SEPARATED:
            yield from tables.read_separated(name_of(file.path), file.name, lines, fields)
            return
        split, parse = _READERS[found]
        if found == "json" and format is None:
            parse = _either_json
        for number, (line, held) in enumerate(split(lines), 1):
            record = Record(name_of(file.path), file.name, number, line, held, labels, *fields)
            try:
                document = parse(record)
                if tree_folder is not None:
                    trees.add_trees(document, Path(tree_folder))
            except InputError as error:
                yield Failure(f"{file.name}:{number}", str(error))
            else:
                yield document
    except InputError as error:
        yield Failure(file.name, str(error))
