"""Tell a lexicon's format, and read its rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from kbcoref.errors import InputError
from kbcoref.formats.bounds import LongLine
from kbcoref.formats.decoding import decoded, name_of, opened, pieces_of
from kbcoref.formats.foreign import refuse_foreign, suffix_of
from kbcoref.knowledge.lexicon_files import rdf, records
from kbcoref.knowledge.lexicon_files.entries import Row
from kbcoref.knowledge.lexicon_files.tables import table_rows
from kbcoref.options import StrPath

_START = 4096
_RDF_BY_SUFFIX = {".ttl": "ttl", ".nt": "ttl", ".nq": "nq", ".trig": "trig", ".n3": "n3", ".jsonld": "jsonld"}
_RDF_BY_START = {
    "rdf": re.compile(r"\s*<(?:\?xml|!DOCTYPE rdf|rdf:RDF)"),
    "ttl": re.compile(r"(?:\s*#.*\n)*\s*(?:@prefix|@base|(?i:prefix \w*:|base <)|<\w+:\S*>\s)"),
    "jsonld": re.compile(
        r'\s*[\[{].*"@(?:context|graph)"\s*:|\s*\[.*"@id"\s*:.*"https?://\S+"\s*:', re.DOTALL
    ),
}
_JSON = re.compile(r'\s*(?:\{|\[\s*[{"\]])')


def file_rows(path: StrPath) -> Iterator[Row]:
    """A file that gives none is an error."""
    file = name_of(path)
    with opened(path) as stream:
        refuse_foreign(file, stream.peek())
        rows, looked_for = _read(file, _whole(file, decoded(pieces_of(stream), file, errors="strict")))
        if (first := next(rows, None)) is None:
            raise InputError(
                f"{file} has no entry. Looked for {looked_for}. Add some, or leave the file out."
            )
        yield first
        yield from rows


def _whole(file: str, lines: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if isinstance(line, LongLine):
            raise InputError(
                f"{file}, line {number}: this line is too long. Put each record on its own line."
            )
        yield line


def _read(file: str, lines: Iterator[str]) -> tuple[Iterator[Row], str]:
    """Its rows, and what a row is in its format."""
    top, start = [], ""
    while len(start) < _START and (line := next(lines, None)) is not None:
        top.append(line)
        start += line[:_START] if start or line.strip() else ""
    if not start:
        raise InputError(f"{file} is empty. Save the lexicon again, or leave it out.")
    lines, suffix = chain(top, lines), suffix_of(file)
    by_start = (extension for extension, shape in _RDF_BY_START.items() if shape.match(start))
    if extension := _RDF_BY_SUFFIX.get(suffix) or next(by_start, None):
        return rdf.rdf_rows(file, lines, extension), rdf.LOOKED_FOR
    if not _JSON.match(start) and suffix not in (".json", ".jsonl", ".ndjson"):
        return table_rows(file, lines), "rows under its headings"
    first = next(line for line in top if line.strip())
    is_lines = records.starts_json_lines(first) or (
        suffix in (".jsonl", ".ndjson") and first.lstrip()[0] != "["
    )
    return (records.json_line_rows if is_lines else records.json_rows)(file, lines), 'records with a "name"'
