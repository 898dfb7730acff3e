"""Read a lexicon from any SPARQL endpoint, by the user's own query, a page at a time."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from kbcoref.cache_build.sources import sparql
from kbcoref.cache_build.sources.client import CARRY_ON, Endpoint, Fault, ServiceError
from kbcoref.errors import InputError
from kbcoref.formats.decoding import read_text
from kbcoref.knowledge.lexicon_files.entries import Row
from kbcoref.knowledge.lexicon_files.rdf import row_of_terms

PAGE = 50_000

_COLUMNS = {
    "name": "name",
    "alias": "aliases",
    "type": "types",
    "description": "description",
    "gender": "gender",
}
_WANTED = "It must select ?id and ?name, and may select ?alias, ?type, ?description and ?gender."
_COMMENT = re.compile(
    r"""(<[^\s<>]*>|"{3}.*?"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\\.)|#[^\r\n]*""",
    re.DOTALL,
)
_PARTS = re.compile(
    r"((?:\s*(?:PREFIX\s+[^\s:]*:|BASE)\s*<[^>]*>)*)\s*(SELECT\b[^{]*)(\{.*)", re.I | re.DOTALL
)
_DATASET = re.compile(r"(?<![?$\w:])FROM\s+(?:NAMED\s+)?(?:<[^>]*>|\S+)", re.IGNORECASE)


def query_rows(endpoint: Endpoint, path: Path, note: Callable[[str], None]) -> Iterator[Row]:
    query, service = _ordered(path), sparql.SparqlService(endpoint, note)
    source, count = f"{path}, at {service.client.url}", 0
    try:
        for subject, found in groupby(_answers(service, query), lambda answer: answer.get("id", ("", ""))[0]):
            answers = list(found)
            if not subject:
                raise InputError(f"{source}: a row of the answer has no ?id. {_WANTED}")
            terms = {
                column: [one[name] for one in answers if name in one] for name, column in _COLUMNS.items()
            }
            row = row_of_terms(f"{source}, <{subject}>", subject, terms)
            if row is None:
                raise InputError(
                    f"{source}: <{subject}> has no text for ?name. Select only things that have one."
                )
            count += 1
            yield row
    except ServiceError as error:
        raise ServiceError(f"{path}: {str(error).replace(CARRY_ON, 'The cache is as it was.')}") from error
    if not count:
        raise InputError(
            f"{source}: the query found nothing. Looked for rows with ?id and ?name. "
            "Check its prefixes, and the graph that it reads."
        )


def _ordered(path: Path) -> str:
    """The query inside another, so that its own LIMIT holds and its rows come in one order on every page."""
    parts = _PARTS.fullmatch(_COMMENT.sub(lambda found: found[1] or "", read_text(path)))
    if parts is None:
        raise InputError(f"{path}: this is no SELECT query. {_WANTED}")
    prologue, selection, pattern = parts.groups()
    selected = pattern if re.match(r"(?i)SELECT\s*(?:DISTINCT|REDUCED)?\s*\*", selection) else selection
    for name in ("id", "name"):
        if not re.search(rf"[?$]{name}\b", selected):
            raise InputError(f"{path}: the query does not select ?{name}. {_WANTED}")
    variables = " ".join(f"?{name}" for name in ("id", *_COLUMNS) if re.search(rf"[?$]{name}\b", selected))
    datasets, inner = " ".join(_DATASET.findall(selection)), _DATASET.sub("", selection) + pattern
    return (
        f"{prologue}\nSELECT DISTINCT {variables} {datasets} WHERE {{ {{ {inner} }} }} ORDER BY {variables}"
    )


def _answers(service: sparql.SparqlService, query: str) -> Iterator[sparql.Row]:
    """Only an empty page is the last, since a server may cut every answer short at a size of its own."""
    offset, size, before = 0, PAGE, None
    while True:
        try:
            page = service.select(f"{query} LIMIT {size} OFFSET {offset}")
        except Fault as fault:
            service.client.endure(fault)
            size = max(1, size // 2)
            continue
        if not page:
            return
        if page == before:
            raise ServiceError(f"{service.client.url} ignores OFFSET. Export the data, and use --lexicon.")
        service.client.recover()
        yield from page
        offset, before = offset + len(page), page
