"""GAP: a pronoun and two names a row. Its system file holds only the answers."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator

from kbcoref.document import Document, Span
from kbcoref.errors import InputError
from kbcoref.formats.cells import SEPARATORS, separator_of
from kbcoref.formats.gap_answers import gap_answers
from kbcoref.formats.records import Record, shown
from kbcoref.inputs import GapQuestion, InputDocument

ANSWER_ROW = re.compile(r"(.*?[^\s,;])[\t,; ]+(true|false)[\t,; ]+(true|false)[\s,;]*", re.IGNORECASE)
_REQUIRED = ("id", "text", "pronoun", "pronoun-offset", "a", "a-offset", "b", "b-offset")
_TRUTH = {"true": True, "false": False, "1": True, "0": False, "yes": True, "no": False}


def is_header(line: str) -> bool:
    return len(line) < 1000 and "pronoun-offset" in _names(line, separator_of(line))


def _names(header: str, separator: str) -> list[str]:
    return [re.sub("[_ ]", "-", cell.strip().strip('"').strip().lower()) for cell in header.split(separator)]


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row, followed by the header if there is one. Titles above the header are passed over."""
    header: list[str] = []
    above: list[tuple[int, list[str]]] = []
    for number, raw in enumerate(lines, 1):
        line = raw.rstrip("\r\n").removeprefix("\ufeff")
        if is_header(line):
            header, above = [line], []
        elif not line.strip(SEPARATORS + ' "\xa0'):
            continue
        elif header:
            yield number, [line, *header]
        else:
            above.append((number, [line]))
    if above and not any(_answers(row[0]) for _, row in above):
        above = above[:1]  # one complaint is enough
    yield from above


def _answers(line: str) -> re.Match[str] | None:
    return ANSWER_ROW.fullmatch(line.strip()) if len(line) < 1000 else None


def parse(record: Record) -> InputDocument:
    if len(record.lines) == 1:
        return _system_row(record)
    row, header = record.lines
    separator = separator_of(header)
    names = _names(header, separator)
    # As published, quotation marks and spaces are part of the text. A spreadsheet may have added its own.
    # The offsets show which reading is right.
    readings = [row.split(separator), _unquoted(row, separator)]
    if separator != "\t":
        readings.reverse()
    errors = []
    for cells in (*readings, [cell.strip() for cell in readings[0]]):
        try:
            return _document(record, dict(zip(names, cells, strict=False)))
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _unquoted(row: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([row], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return row.split(separator)


def _document(record: Record, cells: dict[str, str]) -> InputDocument:
    if missing := [name for name in _REQUIRED if name not in cells]:
        raise record.error(f"the row has no {missing[0]!r}. Each needs {', '.join(_REQUIRED)}.")
    if cells["id"].startswith('"'):
        raise record.error(f"the id {shown(cells['id'])} has a stray quotation mark.")
    pronoun, a, b = (_span(record, cells, name) for name in ("pronoun", "a", "b"))
    labels = [cells.get(name, "").strip().lower() for name in ("a-coref", "b-coref")]
    answers = None
    if record.labels and any(labels):
        if not all(label in _TRUTH for label in labels):
            raise record.error(f"A-coref and B-coref must be TRUE or FALSE, not {shown(labels)}.")
        answers = _TRUTH[labels[0]], _TRUTH[labels[1]]
    question = GapQuestion(pronoun, a, b, answers)
    return InputDocument(cells["id"].strip(), cells["text"], question=question, format="gap")


def _span(record: Record, cells: dict[str, str], name: str) -> Span:
    words, offset = cells[name].strip(), cells[f"{name}-offset"].strip()
    try:
        start = int(float(offset))
    except (ValueError, OverflowError):
        raise record.error(f"the offset of {name.title()} must be a number, not {shown(offset)}.") from None
    if start < 0 or not words or cells["text"][start : start + len(words)].split() != words.split():
        raise record.error(
            f"the text does not have {shown(words)} at offset {shown(offset)}. Count characters from 0."
        )
    return Span(start, start + len(words))


def _system_row(record: Record) -> InputDocument:
    match = _answers(record.lines[0])
    if match is None:
        raise record.error(
            "expected GAP's header (ID, Text, Pronoun, Pronoun-offset, A, A-offset, B, B-offset), "
            "or a row of answers such as `test-1 TRUE FALSE`."
        )
    if not record.labels:
        raise record.error("these are answers, with no text to resolve. Give GAP's own file.")
    nowhere = Span(0, 0)
    answers = _TRUTH[match[2].lower()], _TRUTH[match[3].lower()]
    return InputDocument(match[1], "", question=GapQuestion(nowhere, nowhere, nowhere, answers), format="gap")


def write(source: InputDocument, result: Document) -> str:
    if source.question is None:
        raise InputError(f"{source.id}: only a GAP file can be answered as GAP. Choose another --to.")
    a, b = gap_answers(source.question, result)
    return f"{source.id}\t{str(a).upper()}\t{str(b).upper()}\n"
