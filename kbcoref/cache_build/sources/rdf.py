"""Stream N-Triples and Turtle through pyoxigraph, sparing it the statements that we do not need.

We find where statements end, because in pyoxigraph's own stream a missing quotation mark costs the
statements after it too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from typing import NamedTuple, TextIO

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

from kbcoref.cache_build.sources.dump_format import DumpFormat, Faults, numbered_lines
from kbcoref.knowledge.record import Record

_PIECE_LINES = 2000
# The second is for bytes that were not UTF-8.
_UNREADABLE = (SyntaxError, UnicodeEncodeError)
_TRIPLE = re.compile(r"\s*(<[^\s>]*>|_:\S+)\s*<([^\s>]*)>\s*\S.*\.\s*(?:#.*)?$")
_DIRECTIVE = re.compile(r"^\s*(?:@prefix|@base|PREFIX|BASE)\s+([^\s<]*)\s*<", re.MULTILINE)
_END_OF_STATEMENT = re.compile(r'\.\s*(?:#[^"<>]*)?$')
# Freebase's API wrote "\xe9", which is no Turtle.
_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})|\\\\")
_NEW_SUBJECT = re.compile(r"<|[\w-]*:")
_GOES_ON = re.compile(r'[;,\[(]\s*(?:#[^"<>]*)?$|^(?:<\S+>|[\w-]*:\S+)\s*$')


class Triple(NamedTuple):
    subject: str
    predicate: str
    value: str
    language: str | None = None


class Vocabulary(NamedTuple):
    """How one source uses RDF."""

    name: str
    # Part of every subject's address, by which its dumps are known.
    namespace: str
    predicates: frozenset[str]
    drafts: Callable[[Iterable[Triple]], Iterable[Record]]


class _Piece(NamedTuple):
    directives: str
    # Each with the number of its first line.
    statements: list[tuple[int, str]]


def rdf_formats(vocabulary: Vocabulary) -> list[DumpFormat]:
    local_names = {re.split("[/#]", predicate)[-1] for predicate in vocabulary.predicates}
    wanted = re.compile(rf"[:/#](?:{'|'.join(map(re.escape, sorted(local_names)))})[\s>]")
    return [
        DumpFormat(
            f"{vocabulary.name} Turtle",
            lambda head: vocabulary.namespace in head and bool(_DIRECTIVE.search(head)),
            _split_turtle,
            partial(_parse_turtle, vocabulary, wanted),
        ),
        DumpFormat(
            f"{vocabulary.name} N-Triples",
            lambda head: any(vocabulary.namespace in line for line in _subjects(head)),
            _split_ntriples,
            partial(_parse_ntriples, vocabulary),
            _before_last_subject,
        ),
    ]


def _subjects(head: str) -> Iterator[str]:
    return (triple[1] for triple in map(_TRIPLE.match, head.split("\n")) if triple)


def _split_ntriples(stream: TextIO, faults: Faults) -> Iterator[_Piece]:
    """Pieces end between subjects."""
    lines: list[tuple[int, str]] = []
    try:
        for number, line in numbered_lines(stream, faults):
            if len(lines) >= _PIECE_LINES and (
                _subject(line) != _subject(lines[-1][1]) or len(lines) > 50 * _PIECE_LINES
            ):
                yield _Piece("", lines)
                lines = []
            lines.append((number, line))
    except EOFError:
        # The last subject is incomplete, and must not replace a whole record.
        yield _Piece("", [entry for entry in lines if _subject(entry[1]) != _subject(lines[-1][1])])
        raise
    if lines and not (lines[-1][1].endswith("\n") or _TRIPLE.match(lines[-1][1]) or _is_blank(lines[-1][1])):
        faults.ends_early = True
    yield _Piece("", lines)


def _before_last_subject(data: bytes) -> int:
    """More may follow of the subject of the last whole line."""
    start = data.rfind(b"\n", 0, max(0, data.rfind(b"\n"))) + 1
    subject = data[start : data.find(b">", start) + 1]
    while start and data.startswith(subject, before := data.rfind(b"\n", 0, start - 1) + 1):
        start = before
    return start


def _subject(line: str) -> str:
    return line.partition(">")[0]


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _parse_ntriples(vocabulary: Vocabulary, piece: _Piece, faults: Faults) -> Iterable[Record]:
    wanted = {}
    for number, line in piece.statements:
        if shape := _TRIPLE.match(line):
            if shape[2] in vocabulary.predicates:
                wanted[number] = line
        elif not _is_blank(line):
            faults.skip(number)
    triples: list[Triple] = []
    with suppress(*_UNREADABLE):
        triples = _read("".join(wanted.values()), RdfFormat.N_TRIPLES)
    if len(triples) != len(wanted):
        for_each_line = (_read_or_skip(line, RdfFormat.N_TRIPLES, n, faults) for n, line in wanted.items())
        triples = list(chain.from_iterable(for_each_line))
    return vocabulary.drafts(triples)


def _split_turtle(stream: TextIO, faults: Faults) -> Iterator[_Piece]:
    directives: dict[str, str] = {}
    statements: list[tuple[int, str]] = []
    size = 0
    try:
        for number, statement in _turtle_statements(stream, faults):
            directive = _DIRECTIVE.match(statement)
            if statements and (directive or size >= _PIECE_LINES):
                yield _Piece("".join(directives.values()), statements)
                statements, size = [], 0
            if directive:
                directives[directive[1]] = statement
            else:
                statements.append((number, statement))
                size += statement.count("\n")
    except EOFError:
        yield _Piece("".join(directives.values()), statements)
        raise
    yield _Piece("".join(directives.values()), statements)


def _turtle_statements(stream: TextIO, faults: Faults) -> Iterator[tuple[int, str]]:
    lines: list[str] = []
    in_long_string = False
    number = 0
    for number, line in numbered_lines(stream, faults):
        if not lines and _is_blank(line):
            continue
        if lines and not in_long_string and _starts_afresh(line, lines[-1]):
            yield number - len(lines), "".join(lines)
            lines = []
        lines.append(line)
        in_long_string ^= line.replace('\\"', "").count('"""') % 2 == 1
        ended = _END_OF_STATEMENT.search(line) and not _is_blank(line) and not in_long_string
        if ended or (len(lines) == 1 and _DIRECTIVE.match(line)) or len(lines) > 50 * _PIECE_LINES:
            yield number - len(lines) + 1, "".join(lines)
            lines, in_long_string = [], False
    if lines:
        faults.ends_early = True
        yield number - len(lines) + 1, "".join(lines)


def _starts_afresh(line: str, previous: str) -> bool:
    """A new subject after a line that neither ended nor goes on. That line must not spoil the next."""
    return bool(_NEW_SUBJECT.match(line)) and not (_is_blank(previous) or _GOES_ON.search(previous))


def _parse_turtle(
    vocabulary: Vocabulary, wanted: re.Pattern[str], piece: _Piece, faults: Faults
) -> Iterable[Record]:
    triples = []
    for number, statement in piece.statements:
        if not wanted.search(statement) and statement.rstrip().endswith("."):
            continue
        statement = _ESCAPE.sub(lambda escape: f"\\u00{escape[1]}" if escape[1] else escape[0], statement)
        try:
            triples += _read(piece.directives + statement, RdfFormat.TURTLE)
        except _UNREADABLE:
            clauses = [clause for clause in _clauses(number, statement) if wanted.search(clause[1])]
            for line, clause in clauses:
                triples += _read_or_skip(piece.directives + clause, RdfFormat.TURTLE, line, faults)
            if not clauses:
                faults.skip(number)
    return vocabulary.drafts(sorted((t for t in triples if t.predicate in vocabulary.predicates), key=str))


def _clauses(number: int, statement: str) -> Iterator[tuple[int, str]]:
    """Each predicate as a statement of its own, so that a bad one costs only itself."""
    subject = statement.split(maxsplit=1)[0]
    for clause in re.split(r"(?<=;\n)", statement.lstrip().removeprefix(subject)):
        yield number, f"{subject} {clause.rstrip().rstrip(';.')} .\n"
        number += clause.count("\n")


def _read_or_skip(text: str, syntax: RdfFormat, line: int, faults: Faults) -> list[Triple]:
    try:
        return _read(text, syntax)
    except _UNREADABLE:
        faults.skip(line)
        return []


def _read(text: str, syntax: RdfFormat) -> list[Triple]:
    # Lenient, because real dumps have addresses and language tags that the standards forbid.
    return [
        Triple(
            subject.value,
            predicate.value,
            value.value,
            value.language if isinstance(value, Literal) else None,
        )
        for subject, predicate, value, _ in parse(text.encode(), syntax, lenient=True)
        if isinstance(value, Literal | NamedNode | BlankNode)  # not a triple about a triple
    ]
