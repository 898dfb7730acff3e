"""CoNLL-2012, with the shorter tables of OntoGUM, LitBank and WikiCoref."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from kbcoref.document import Document, Span
from kbcoref.formats.brackets import Brackets, Marked, brackets_by_word
from kbcoref.formats.records import Record, shown
from kbcoref.formats.tokens import Tokenisation, TokenSpan, Word, assemble, character_chains, table_text
from kbcoref.formats.trees import from_fragments
from kbcoref.inputs import InputDocument

BEGIN = re.compile(r"\ufeff?\s*#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"\s*#\s*end document\b", re.IGNORECASE)
_NAME_AND_PART = re.compile(r"\((.*)\)(?:;\s*(?:part\s+0*(\d+))?)?")
_BRACKET = re.compile(r"\((\w+)(\))?|(\w+)\)|(\d+)|\|")
_LABEL = re.compile(r"(?:\(\w++\)?+|\w++\)|\|)++|[-_]?")
# Some files also give a chain's bare number to the words inside its mention.
_LABEL_OR_INSIDE = re.compile(r"(?:\(\w++\)?+|\w++\)|\d++|\|)++|[-_]?")
_LITBANK_FILLER = ["_"] * 8
_TAG, _PARSE, _SPEAKER = 4, 5, 9


@dataclass(slots=True)
class _Row:
    line: int
    cells: list[str]  # all but the last column
    label: str


@dataclass(slots=True)
class _Table:
    """A document as it stood in its file: each line, cut short before its label if it is a word's."""

    lines: list[str]
    word_lines: list[int]
    no_label: str
    separator: str


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    first, begun, ended = 1, False, False
    held: list[str] = []
    for number, line in enumerate(lines, 1):
        begins = BEGIN.match(line) is not None
        if begun and (begins or (ended and line.strip() and not line.lstrip().startswith("#"))):
            yield first, held
            first, held, ended = number, [], False
        begun = begun or begins or bool(line.strip() and not line.lstrip().startswith("#"))
        ended = ended or _END.match(line) is not None
        held.append(line.rstrip("\r\n").removeprefix("\ufeff"))
    if begun:
        yield first, held


def parse(record: Record) -> InputDocument:
    sentences, column = _rows(record)
    rows = [row for sentence in sentences for row in sentence]
    words = [[_word(row.cells, column) for row in sentence] for sentence in sentences]
    document = assemble(_document_id(record), words)
    if len(sentences) == 1 and column < 3:  # OntoGUM marks no sentences
        document.sentence_starts = None
    elif rows and all(len(row.cells) > _PARSE and "*" in row.cells[_PARSE] for row in rows):
        document.trees = from_fragments(
            [[(row.cells[column], row.cells[_TAG], row.cells[_PARSE]) for row in s] for s in sentences]
        )
    document.format, document.original = "conll", _table(record, rows, column)
    if record.labels:
        document.gold = _chains(record, document, rows)
    return document


def _document_id(record: Record) -> str:
    """As e2e-coref names a part: the document, an underscore and the part's number."""
    header = next((match[1].strip() for line in record.lines if (match := BEGIN.match(line))), "")
    if match := _NAME_AND_PART.fullmatch(header):
        return (match[1] if match[2] is None else f"{match[1]}_{match[2]}") or record.default_id
    return header or record.default_id


def _cells(line: str) -> list[str]:
    line = line.strip()
    cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else []
    if not all(cells[:4]):  # several tabs line the columns up
        cells = list(filter(None, cells))
    return cells if len(cells) > 2 else line.split()


def _rows(record: Record) -> tuple[list[list[_Row]], int]:
    """The sentences, and which column holds the word."""
    sentences: list[list[_Row]] = [[]]
    for number, line in enumerate(record.lines):
        if not line.strip():
            sentences.append([])
        elif not line.lstrip().startswith("#"):
            sentences[-1].append(_Row(number, _cells(line), ""))
    rows = [row for sentence in sentences for row in sentence]
    column = _word_column(rows[0].cells) if rows else 3
    # LitBank's thirteenth column is empty where it marks nothing, and editors trim it away.
    litbank = any(
        row.cells[4:12] == _LITBANK_FILLER and (len(row.cells) == 13 or record.lines[row.line].endswith("\t"))
        for row in rows
    )
    for row in rows:
        if len(row.cells) <= column or not row.cells[column]:
            problem = (
                f"expected a word in column {column + 1}, but the row is {shown(record.lines[row.line])}."
            )
            raise record.error(problem, row.line)
        if len(row.cells) > (12 if litbank else column + 1) and "*" not in row.cells[-1]:
            row.label = row.cells.pop()
    return [sentence for sentence in sentences if sentence], column


def _word_column(cells: list[str]) -> int:
    if len(cells) == 4 and not _LABEL.fullmatch(cells[3]):
        return 3  # document, part, number and word, with no label yet
    return max(0, min(len(cells) - 2, 3))


def _word(cells: list[str], column: int) -> Word:
    speaker = cells[_SPEAKER] if len(cells) > _SPEAKER else ""
    return Word(cells[column], None, speaker if speaker != "*" else "")


def _table(record: Record, rows: list[_Row], column: int) -> _Table:
    lines = list(record.lines)
    for row in rows:
        line = lines[row.line].rstrip()
        lines[row.line] = (
            line.removesuffix(row.label) if row.label else line + ("\t" if "\t" in line else " ")
        )
    blank = next((row.label for row in rows if row.label in ("-", "_", "")), "-")
    if blank == "" and len(rows[0].cells) != 12:
        blank = "-"
    ontogum = column == 1 and blank == "_"
    return _Table(lines, [row.line for row in rows], blank, "" if ontogum else "|")


def _chains(record: Record, document: InputDocument, rows: list[_Row]) -> list[list[Span]]:
    brackets = Brackets(record)
    for token, row in enumerate(rows):
        is_label = _LABEL_OR_INSIDE.fullmatch(row.label)
        marks = _BRACKET.findall(row.label) if is_label else []
        if not is_label or any(inside and not brackets.is_open(inside) for *_, inside in marks):
            problem = (
                f"the last column holds {shown(row.label)}. It must be `-`, or like `(3`, `3)` or `(3)`."
            )
            raise record.error(problem, row.line)
        for opened, at_once, closed, _ in marks:
            if opened:
                brackets.open(Marked(opened, token, token, row.line))
            if at_once or closed:
                brackets.close(opened or closed, token, row.line)
    chains: dict[str, list[TokenSpan]] = defaultdict(list)
    for mention in brackets.finish():
        chains[mention.chain].append((mention.first, mention.last))
    return character_chains(document, chains.values())


def write(source: InputDocument, result: Document) -> str:
    layout = Tokenisation(source, result)
    table = source.original if source.format == "conll" else _new_table(source.id, layout)
    lines, brackets = list(table.lines), brackets_by_word(layout.chains(result))
    for token, line in enumerate(table.word_lines):
        marks = [
            f"{'(' * opens}{chain + 1}{')' * closes}"
            for chain, _, opens, closes in (brackets[token].in_order() if token in brackets else ())
        ]
        lines[line] += table.separator.join(marks) or table.no_label
    if not any(BEGIN.match(line) for line in lines):
        lines.insert(0, _header(source.id))
    if not any(_END.match(line) for line in lines):
        lines.append("#end document")
    return table_text(lines) + "\n"


def _name_and_part(document_id: str) -> tuple[str, int]:
    name = " ".join(document_id.split())
    match = re.fullmatch(r"(.+)_(0|[1-9][0-9]{0,2})", name)
    return (match[1], int(match[2])) if match else (name, 0)


def _header(document_id: str) -> str:
    return "#begin document ({}); part {:03}".format(*_name_and_part(document_id))


def _new_table(document_id: str, layout: Tokenisation) -> _Table:
    name, part = _name_and_part(document_id)
    name = name.replace(" ", "_").lstrip("#\ufeff") or "-"
    table = _Table([_header(document_id)], [], "-", "|")
    for sentence in layout.sentences:
        for number, token in enumerate(sentence):
            speaker = "_".join((layout.speaker(token) or "").split()) or "-"
            table.word_lines.append(len(table.lines))
            table.lines.append(
                f"{name}\t{part}\t{number}\t{layout.form(token)}\t-\t-\t-\t-\t-\t{speaker}\t*\t"
            )
        table.lines.append("")
    return table
