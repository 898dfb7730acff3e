"""Tables as collections: one document a row of CSV, TSV, Parquet or JSON lines."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from kbcoref.errors import InputError
from kbcoref.formats.decoding import LongLine
from kbcoref.formats.records import shown
from kbcoref.formats.turns import TURN_LISTS, from_turns, turns_in
from kbcoref.inputs import Failure, InputDocument
from kbcoref.limits import DOCUMENT_CHARACTERS

_TEXT_COLUMNS = "text body content article document message transcript abstract description".split()
_ID_COLUMNS = "id doc_id document_id".split()
# With only one column there is none, and its texts may hold commas.
_SEPARATORS = "\t,;"
_HEADING = re.compile(r"[\w#-]+(?: [\w()-]+){0,2}")
_MOST_TITLE_LINES = 10
_PARQUET_ROWS = 256
_MOST_LISTED = 20

Row = Mapping[str, Any]


class Fields(NamedTuple):
    """The columns that hold a row's text and its id. None is the obvious one."""

    text: str | None = None
    id: str | None = None

    def found_in(self, columns: Sequence[str], *, required: bool = True) -> Fields:
        """Raises InputError if one that is named, or a required text, is not among the columns."""
        text, id = _column(self.text, _TEXT_COLUMNS, columns), _column(self.id, _ID_COLUMNS, columns)
        if (
            required
            and not (text or id or self.text)
            and len(columns) == 1
            and _HEADING.fullmatch(columns[0])
        ):
            text = columns[0]
        listed = ", ".join(map(shown, columns[:_MOST_LISTED]))
        for option, named, found in (("--text-field", self.text, text), ("--id-field", self.id, id)):
            if named and not found:
                raise InputError(f"there is no column {shown(named)}. Give {option} one of: {listed}.")
        if required and not text:
            raise InputError(f"no column is plainly the text. Give --text-field one of: {listed}.")
        return Fields(text, id)


def _column(named: str | None, obvious: list[str], columns: Sequence[str]) -> str | None:
    if named in columns:
        return named
    by_plain_name = {_plain(column): column for column in reversed(columns)}
    wanted = [_plain(named)] if named else obvious
    return next((by_plain_name[name] for name in wanted if name in by_plain_name), None)


def _plain(column: str) -> str:
    return re.sub(r"[\s-]+", "_", column.strip().casefold())


def read_separated(
    file: str, name: str, lines: Iterator[str], fields: Fields
) -> Iterator[InputDocument | Failure]:
    """`file` is for messages, and `name` for ids."""
    csv.field_size_limit(max(csv.field_size_limit(), DOCUMENT_CHARACTERS))
    start = list(islice(lines, _MOST_TITLE_LINES))
    if (skipped := _lines_before_headings(start, fields)) is None:
        return
    heading, lines = start[skipped], chain(start[skipped:], lines)
    separator = max(_SEPARATORS, key=heading.count)
    # Most TSV is unquoted, and a text in it may well begin with a quotation mark.
    is_unquoted = separator == "\t" and '"' not in heading
    rows = _tab_rows(lines) if is_unquoted else _quoted_rows(lines, separator)
    _, columns = next(rows)
    if isinstance(columns, str):
        raise InputError(f"{file}, line {skipped + 1}: {columns}")
    fields = _checked(file, fields, columns)
    filled = ((line, cells) for line, cells in rows if "".join(cells).strip())
    for number, (line, cells) in enumerate(filled, 1):
        place, default_id = f"{file}, line {line + skipped}", f"{name}:{number}"
        if isinstance(cells, str):
            yield Failure(default_id, f"{place}: document {shown(default_id)}: {cells}")
            continue
        row = dict(zip(columns, cells, strict=False))
        too_many = "it has more cells than there are headings. Put quotation marks round its text."
        yield _document(place, default_id, row, fields, too_many if any(cells[len(columns) :]) else None)


def _lines_before_headings(lines: list[str], fields: Fields) -> int | None:
    """A title, or Excel's "sep=;", may come first. None if there is nothing but such lines."""
    filled = {n: line for n, line in enumerate(lines) if not re.fullmatch(r"(?i)sep=.\s*|[\s,;]*", line)}
    for number, line in filled.items():
        cells = [cell.strip('" \r\n') for cell in re.split(f"[{_SEPARATORS}]", line)]
        if (
            len(cells) > 1
            and all(map(_HEADING.fullmatch, filter(None, cells)))
            and _column(fields.text, _TEXT_COLUMNS, cells)
        ):
            return number
    return next(iter(filled), None)


def _quoted_rows(lines: Iterator[str], separator: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, with its cells or with what is wrong."""
    records, refused = csv.reader(map(_whole_line, lines), delimiter=separator, strict=True), 0
    while True:
        line = records.line_num + refused + 1
        try:
            yield line, next(records)
        except StopIteration:
            return
        except csv.Error as error:
            yield line, f"this is not valid CSV ({error}). Check its quotation marks."
        except OverflowError:
            refused += 1
            yield line, LongLine.PROBLEM


def _whole_line(line: str) -> str:
    if isinstance(line, LongLine):
        raise OverflowError
    return line


def _tab_rows(lines: Iterator[str]) -> Iterator[tuple[int, list[str] | str]]:
    """A cell is quoted only if it is so as a spreadsheet writes it, perhaps over several lines."""
    number = 1
    for line in lines:
        held, size, is_open = [line], len(line), _OPEN_CELL.match(line)
        while is_open and size < DOCUMENT_CHARACTERS and (more := next(lines, "")):
            held.append(more)
            size, is_open = size + len(more), _OPEN_CELL.match('"' + more)
        first, number, line = number, number + len(held), "".join(held)
        if any(isinstance(one, LongLine) for one in held):
            yield first, LongLine.PROBLEM
            continue
        cells = (found[1] for found in _TAB_CELL.finditer(line.rstrip("\r\n") + "\t"))
        yield first, [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in cells]


_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_TAB_CELL = re.compile(rf"({_QUOTED.pattern}|[^\t]*)\t")
_UNCLOSED = r'"(?:[^"]|"")*+\Z'
_OPEN_CELL = re.compile(rf"(?:{_QUOTED.pattern}(?:\t|[\r\n]*\Z)|(?!{_UNCLOSED})[^\t]*+\t)*+{_UNCLOSED}")


def read_parquet(
    path: str, name: str, stream: IO[bytes], fields: Fields
) -> Iterator[InputDocument | Failure]:
    import pyarrow
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(stream) as table:
            columns = table.schema_arrow.names
            lists = {column.name for column in table.schema_arrow if column.type.num_fields}
            fields = _checked(path, fields, columns, required=lists.isdisjoint(TURN_LISTS))
            rows = (row for batch in table.iter_batches(_PARQUET_ROWS) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield _document(f"{path}, row {number}", f"{name}:{number}", row, fields)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(
            f"{path}: this is no whole Parquet file ({error}). Save or fetch it again."
        ) from None


def _checked(file: str, fields: Fields, columns: Sequence[str], *, required: bool = True) -> Fields:
    try:
        return fields.found_in(columns, required=required)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _document(
    place: str, default_id: str, row: Row, fields: Fields, problem: str | None = None
) -> InputDocument | Failure:
    renamed = _as_json_fields(row, fields)
    document_id = default_id if renamed.get("id") is None else str(renamed["id"])
    if not fields.text and (turns := turns_in(row)) is not None:
        try:
            return replace(from_turns(document_id, turns), format="json", original=renamed)
        except InputError as error:
            problem = str(error)
    if problem or not isinstance(renamed.get("text"), str):
        problem = problem or f"it has no text in the column {shown(fields.text or 'text')}."
        return Failure(document_id, f"{place}: document {shown(document_id)}: {problem}")
    return InputDocument(document_id, renamed["text"], format="json", original=renamed)


def _as_json_fields(row: Row, fields: Fields) -> dict[str, Any]:
    """The row with its text under "text" and its id under "id"."""
    renamed = {column: value for column, value in row.items() if column != fields.text}
    if fields.text:
        renamed["text"] = row.get(fields.text)
    if fields.id:
        renamed["id"] = None if row.get(fields.id) == "" else row.get(fields.id)
    return renamed
