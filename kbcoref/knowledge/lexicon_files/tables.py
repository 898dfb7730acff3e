"""A lexicon as a spreadsheet saves it."""

from __future__ import annotations

import csv
from collections.abc import Iterator
from itertools import chain, compress, islice

from kbcoref.errors import InputError
from kbcoref.formats.cells import separator_of
from kbcoref.knowledge.lexicon_files.entries import Row, row_of
from kbcoref.knowledge.lexicon_files.headings import checked_columns, columns_of, is_entry
from kbcoref.knowledge.store import fold

_MOST_TITLE_LINES = 20


def table_rows(file: str, lines: Iterator[str]) -> Iterator[Row]:
    top = list(islice(lines, _MOST_TITLE_LINES))
    skipped, delimiter = _find_headings(file, top)
    reader = csv.reader(chain(top[skipped:], lines), delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        headings = next(reader)
        columns = checked_columns(f"{file}, line {skipped + 1}", headings)
        folded = list(map(fold, headings))
        for cells in reader:
            place = f"{file}, line {skipped + reader.line_num}"
            if "".join(cells[len(columns) :]).strip():
                raise InputError(
                    f"{place}: more cells than headings. Separate aliases and types with '|', "
                    "and put a description in quotation marks."
                )
            if "".join(compress(cells, columns)).strip():
                # Files that were joined repeat their headings.
                is_heading = fold(cells[0]) == folded[0] and list(map(fold, cells)) == folded
                if not is_heading:
                    yield row_of(place, columns, cells)
    except csv.Error as error:
        place = f"{file}, line {skipped + reader.line_num}"
        raise InputError(f"{place}: {error}. Check its quotation marks.") from error


def _find_headings(file: str, lines: list[str]) -> tuple[int, str]:
    """How many lines stand above them, such as a title or Excel's "sep=;", and what separates them."""
    found = []
    for number, line in enumerate(lines):
        delimiter = separator_of(line, alone=",")
        cells = [cell.strip('" \r\n') for cell in line.split(delimiter)]
        columns = columns_of(cells)
        if "name" in columns and not is_entry(cells):
            # A title such as "Names" has fewer of our headings than the row below it.
            found.append((-len(set(columns) - {None}), number, delimiter))
    if not found:
        first = next((line.strip() for line in lines if line.strip()), "")
        raise InputError(
            f"{file}: no column is headed 'name' in {first[:80]!r}. "
            "Begin with the row: name,aliases,gender,types,description,id"
        )
    return min(found)[1:]
