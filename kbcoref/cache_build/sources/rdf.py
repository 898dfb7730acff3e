"""Stream N-Triples and Turtle through rdflib, a piece at a time, sparing it the lines we do not need."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple, TextIO

from rdflib import Graph
from rdflib.plugins.parsers.ntriples import W3CNTriplesParser

from kbcoref.cache_build.sources.dump_format import UNDECODABLE, DumpFormat, Faults
from kbcoref.knowledge.record import Record

# rdflib logs a traceback for every date before the common era.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)

_PIECE_LINES = 2000
_TRIPLE = re.compile(r"\s*(<[^\s>]*>|_:\S+)\s*<([^\s>]*)>\s*\S.*\.\s*(?:#.*)?$")
# Without escapes, a triple is what it seems, and rdflib would take five times as long to say so.
_PLAIN_TRIPLE = re.compile(
    r"<([^\s>\\]+)>[ \t]<([^\s>\\]+)>[ \t]"
    r'(?:<([^\s>\\]+)>|"([^"\\\udc80-\udcff]*)"(?:@([a-z-]+)|\^\^<[^\s>]+>)?)[ \t]\.$'
)
_DIRECTIVE = re.compile(r"^\s*(?:@prefix|@base|PREFIX|BASE)\s+([^\s<]*)\s*<", re.MULTILINE)
_END_OF_STATEMENT = re.compile(r'\.\s*(?:#[^"<>]*)?$')
# Freebase's API wrote "\xe9", which is no Turtle.
_ESCAPE = re.compile(r"\\x([0-9a-fA-F]{2})|\\\\")
_NEW_SUBJECT = re.compile(r"<|[\w-]*:")
_GOES_ON = re.compile(r'[;,\[(]\s*(?:#[^"<>]*)?$|^(?:<\S+>|[\w-]*:\S+)\s*$')
_FOREIGN = re.compile(r'"@(?!(?:en|mul)\s*\.)[\w-]+\s*\.\s*$')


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
    english_only: bool = True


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
        ),
    ]


def _subjects(head: str) -> Iterator[str]:
    return (triple[1] for triple in map(_TRIPLE.match, head.split("\n")) if triple)


def _split_ntriples(stream: TextIO, faults: Faults) -> Iterator[_Piece]:
    """Pieces end between subjects."""
    lines: list[tuple[int, str]] = []
    try:
        for number, line in enumerate(stream, 1):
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


def _subject(line: str) -> str:
    return line.partition(">")[0]


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _parse_ntriples(vocabulary: Vocabulary, piece: _Piece, faults: Faults) -> Iterable[Record]:
    triples, escaped = [], []
    for number, line in piece.statements:
        if plain := _PLAIN_TRIPLE.match(line):
            subject, predicate, address, text, language = plain.groups()
            if predicate in vocabulary.predicates:
                triples.append(Triple(subject, predicate, address or text, language))
        elif triple := _TRIPLE.match(line):
            if triple[2] in vocabulary.predicates and not (vocabulary.english_only and _FOREIGN.search(line)):
                escaped.append((number, line.strip() + "\n"))
        elif not _is_blank(line):
            faults.skip(number)
    triples += _salvage(_read_ntriples, escaped, lambda number, _: _skip(faults, number))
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
    for number, line in enumerate(stream, 1):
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
    def read(text: str) -> list[Triple]:
        text = _ESCAPE.sub(lambda escape: f"\\u00{escape[1]}" if escape[1] else escape[0], text)
        graph = Graph(store="SimpleMemory", bind_namespaces="none")
        return [_triple(*terms) for terms in graph.parse(data=piece.directives + text, format="turtle")]

    def by_clause(number: int, statement: str) -> list[Triple]:
        clauses = [clause for clause in _clauses(number, statement) if wanted.search(clause[1])]
        before = faults.skipped
        triples = _salvage(read, clauses, lambda line, _: _skip(faults, line))
        return triples if triples or faults.skipped > before else _skip(faults, number)

    kept = [one for one in piece.statements if wanted.search(one[1]) or not one[1].rstrip().endswith(".")]
    triples = _salvage(read, kept, by_clause)
    return vocabulary.drafts(sorted((t for t in triples if t.predicate in vocabulary.predicates), key=str))


def _clauses(number: int, statement: str) -> Iterator[tuple[int, str]]:
    """Each predicate as a statement of its own, so that a bad one costs only itself."""
    subject = statement.split(maxsplit=1)[0]
    for clause in re.split(r"(?<=;\n)", statement.lstrip().removeprefix(subject)):
        yield number, f"{subject} {clause.rstrip().rstrip(';.')} .\n"
        number += clause.count("\n")


def _salvage(
    read: Callable[[str], list[Triple]],
    statements: list[tuple[int, str]],
    on_bad: Callable[[int, str], list[Triple]],
) -> list[Triple]:
    """One bad statement stops rdflib, so halve the statements until it stands alone."""
    if not statements:
        return []
    text = "".join(statement for _, statement in statements)
    try:
        if not UNDECODABLE.search(text):
            return read(text)
    except Exception:  # rdflib's parsers raise anything from AssertionError to IndexError
        pass
    if len(statements) == 1:
        return on_bad(*statements[0])
    half = len(statements) // 2
    return _salvage(read, statements[:half], on_bad) + _salvage(read, statements[half:], on_bad)


def _skip(faults: Faults, number: int) -> list[Triple]:
    faults.skip(number)
    return []


class _Sink(list[Triple]):
    def triple(self, subject: object, predicate: object, value: object) -> None:
        self.append(_triple(subject, predicate, value))


def _read_ntriples(text: str) -> list[Triple]:
    sink = _Sink()
    W3CNTriplesParser(sink).parsestring(text)  # type: ignore[arg-type]
    return sink


def _triple(subject: object, predicate: object, value: object) -> Triple:
    return Triple(str(subject), str(predicate), str(value), getattr(value, "language", None))
