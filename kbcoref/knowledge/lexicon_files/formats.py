"""Tell a lexicon's format, and read its rows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from kbcoref.errors import InputError
from kbcoref.formats.bounds import LongLine, lines_of
from kbcoref.formats.decoding import name_of, opened, pieces_of, texts_of
from kbcoref.formats.foreign import refuse_foreign, suffix_of
from kbcoref.knowledge.lexicon_files import rdf, records
from kbcoref.knowledge.lexicon_files.entries import Row
from kbcoref.knowledge.lexicon_files.tables import table_rows
from kbcoref.options import StrPath

_START = 16_384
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
        rows, looked_for = _read(file, texts_of(pieces_of(stream), file, errors="strict"))
        if (first := next(rows, None)) is None:
            raise InputError(
                f"{file} has no entry. Looked for {looked_for}. Add some, or leave the file out."
            )
        yield first
        yield from rows


def _lines(file: str, texts: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(lines_of(texts, file), 1):
        if isinstance(line, LongLine):
            raise InputError(
                f"{file}, line {number}: this line is too long. Put each record on its own line."
            )
        yield line


def _read(file: str, texts: Iterator[str]) -> tuple[Iterator[Row], str]:
    """Its rows, and what a row is in its format."""
    top = ""
    while len(top) < _START and (text := next(texts, None)) is not None:
        top += text
    if not (start := top.lstrip()[:_START]):
        raise InputError(f"{file} is empty. Save the lexicon again, or leave it out.")
    texts, suffix = chain([top], texts), suffix_of(file)
    by_start = (extension for extension, shape in _RDF_BY_START.items() if shape.match(start))
    if extension := _RDF_BY_SUFFIX.get(suffix) or next(by_start, None):
        return rdf.rdf_rows(file, _lines(file, texts), extension), rdf.LOOKED_FOR
    if not _JSON.match(start) and suffix not in (".json", ".jsonl", ".ndjson"):
        return table_rows(file, _lines(file, texts)), "rows under its headings"
    first = re.split("[\r\n]", start, maxsplit=1)[0]
    if records.starts_json_lines(first) or (suffix in (".jsonl", ".ndjson") and first[0] != "["):
        return records.json_line_rows(file, _lines(file, texts)), records.LOOKED_FOR
    # Programs write a whole catalogue on one line.
    return records.json_rows(file, texts), records.LOOKED_FOR
