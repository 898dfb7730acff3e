"""Tables as collections: one document a row of CSV, TSV, Parquet or JSON lines."""

from __future__ import annotations

import csv
import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from kbcoref.errors import InputError
from kbcoref.formats.bounds import LongLine
from kbcoref.formats.cells import SEPARATORS, check_parquet, separator_of
from kbcoref.formats.records import shown
from kbcoref.formats.turns import TURN_LISTS, from_turns, turns_in
from kbcoref.inputs import Failure, InputDocument
from kbcoref.limits import DOCUMENT_CHARACTERS

_TEXT_COLUMNS = "text body content article document message transcript abstract description".split()
_ID_COLUMNS = "id doc_id document_id".split()
_HEADING = re.compile(r"[\w#-]+(?: [\w()-]+){0,2}")
_TEXT_WORDS = {*_TEXT_COLUMNS, *"review comment sentence tweet post note story".split()}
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
        fuller = [column for column in columns if re.search("_(?:text|body|content)$", _plain(column))]
        if not self.text and len(fuller) == 1 and _plain(text or "abstract") in _TEXT_COLUMNS[-2:]:
            text = fuller[0]
        if required and not (text or id or self.text or columns[1:]) and _HEADING.fullmatch("".join(columns)):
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
    rows = _rows(chain(start[skipped:], lines), start[skipped])
    _, columns = next(rows)
    if isinstance(columns, str):
        raise InputError(f"{file}, line {skipped + 1}: {columns}")
    named, fields = fields, _checked(file, fields, columns)
    filled = ((line, cells) for line, cells in rows if "".join(cells).strip())
    for number, (line, cells) in enumerate(filled, 1):
        place, default_id = f"{file}, line {line + skipped}", f"{name}:{number}"
        if isinstance(cells, str):
            yield Failure(default_id, f"{place}: document {shown(default_id)}: {cells}")
            continue
        row = dict(zip(columns, cells, strict=False))
        too_many = "it has more cells than there are headings. Put quotation marks round its text."
        document = _document(place, default_id, row, fields, too_many if any(cells[len(columns) :]) else None)
        if isinstance(document, InputDocument):
            document.warnings += tuple(_doubts(row, str(fields.text), number == 1 and not named.text))
        yield document


def _doubts(row: Row, column: str, is_guess: bool) -> Iterator[str]:
    if is_guess and len(row) == 1 and _plain(column).split("_")[-1].rstrip("s") not in _TEXT_WORDS:
        yield f"the first line, {shown(column)}, was taken for a heading. If not, put 'text' above it."
    yield from other_prose(row, column) if is_guess else ()
    after = [*list(row)[list(row).index(column) + 1 :], None][0]
    if after and re.match(r" \w", row[after]) and after[0] != " " and row[column][-1:].isalnum():
        yield f"its text seems to go on in the column {shown(after)}. Put quotation marks round it."


def other_prose(row: Row, column: str) -> Iterator[str]:
    """A warning, if a column that was not chosen holds far more words."""
    most = 2 * len(str(row[column]).split()) + 2
    fuller = [shown(name) for name, cell in row.items() if isinstance(cell, str) and len(cell.split()) > most]
    if fuller:
        yield f"the column {', '.join(fuller)} has more words than the one read. Choose with --text-field."


def _lines_before_headings(lines: list[str], fields: Fields) -> int | None:
    """A title, or Excel's "sep=;", may come first. None if there is nothing but such lines."""
    filled = {n: line for n, line in enumerate(lines) if not re.fullmatch(r"(?i)sep=.\s*|[\s,;]*", line)}
    for number, line in filled.items():
        cells = [cell.strip('" \r\n') for cell in re.split(f"[{SEPARATORS}]", line)]
        if (
            len(cells) > 1
            and all(map(_HEADING.fullmatch, filter(None, cells)))
            and _column(fields.text, _TEXT_COLUMNS, cells)
        ):
            return number
    return next(iter(filled), None)


def _rows(lines: Iterator[str], headings: str) -> Iterator[tuple[int, list[str] | str]]:
    """Each row's first line, with its cells or with what is wrong. A stray quotation mark costs one line."""
    separator, again, number = separator_of(headings), deque[str](), 1
    # Most TSV is unquoted, and a text in it may well begin with a quotation mark.
    is_unquoted, tabs = separator == "\t" and '"' not in headings, headings.count("\t")

    def taken(held: list[str]) -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            held.append(line)
            if isinstance(line, LongLine):
                return
            yield line

    while True:
        held: list[str] = []
        try:
            cells: list[str] | str = next(csv.reader(taken(held), delimiter=separator, strict=True), [])
        except csv.Error as error:
            cells = f"this is not valid CSV ({error}). Check its quotation marks."
        if not held:
            return
        whole = [line.count("\t") >= tabs > 0 for line in held if line.strip()]
        are_rows = is_unquoted and whole[1:] and whole[0] and 2 * sum(whole) > len(whole) + 1
        if isinstance(cells, str) or are_rows:
            again.extendleft(reversed(held[1:]))
            del held[1:]
            cells = list(map(_unquoted, held[0].rstrip("\r\n").split("\t"))) if is_unquoted else cells
        yield number, LongLine.PROBLEM if isinstance(held[0], LongLine) else cells
        number += len(held)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"(?:[^"]|"")*+"', cell) else cell


def read_parquet(
    path: str, name: str, stream: IO[bytes], fields: Fields
) -> Iterator[InputDocument | Failure]:
    check_parquet(lambda problem: InputError(f"{path}: {problem}"))
    import pyarrow
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(stream) as table:
            columns = table.schema_arrow.names
            lists = {column.name for column in table.schema_arrow if column.type.num_fields}
            fields = _checked(path, fields, columns, required=lists.isdisjoint(TURN_LISTS))
            rows = (row for batch in table.iter_batches(_PARQUET_ROWS) for row in _python_rows(batch))
            for number, row in enumerate(rows, 1):
                yield _document(f"{path}, row {number}", f"{name}:{number}", row, fields)
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(
            f"{path}: this is no whole Parquet file ({error}). Save or fetch it again."
        ) from None


def _python_rows(batch: Any) -> Iterator[Row]:
    """A value that Python cannot hold, such as a date past 9999, is kept as Arrow writes it."""
    columns = []
    for column in batch.columns:
        try:
            columns.append(column.to_pylist())
        except (ValueError, OverflowError):
            cells = (column.slice(row, 1).to_string(skip_new_lines=True)[1:-1] for row in range(len(column)))
            columns.append([None if cell == "null" else cell for cell in cells])
    return (dict(zip(batch.schema.names, cells, strict=True)) for cells in zip(*columns, strict=True))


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
    added = {"text": row.get(fields.text)} if fields.text else {}
    added |= {"id": None if row.get(fields.id) == "" else row.get(fields.id)} if fields.id else {}
    moved = (fields.text, "id" if fields.id == "id" else None)
    return beside(added, {name: cell for name, cell in row.items() if name not in moved})


def beside(ours: Row, theirs: Row) -> dict[str, Any]:
    """A field of the user's that has the name of one of ours is kept as input_NAME."""
    both = dict(ours)
    for name, value in theirs.items():
        new = name
        while new in both or (new != name and new in theirs):
            new = f"input_{new}"
        both[new] = value
    return both
