"""A lexicon as RDF: SKOS, schema.org, FOAF or plain RDFS."""

from __future__ import annotations

import re
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import IO
from urllib.parse import unquote

from kbcoref.errors import InputError
from kbcoref.knowledge.lexicon_files.entries import Row, row_of

# A value and its language, which is None for an IRI.
Term = tuple[str, str | None]

LOOKED_FOR = "subjects with an rdfs:label, skos:prefLabel, skos:altLabel, schema:name or foaf:name"

_PREFIXES = {
    "rdf": ["http://www.w3.org/1999/02/22-rdf-syntax-ns#"],
    "rdfs": ["http://www.w3.org/2000/01/rdf-schema#"],
    "skos": ["http://www.w3.org/2004/02/skos/core#"],
    "schema": ["http://schema.org/", "https://schema.org/"],
    "foaf": ["http://xmlns.com/foaf/0.1/"],
}
# Of one column's properties, the earlier is preferred.
_PROPERTIES = {
    "name": "skos:prefLabel schema:name foaf:name rdfs:label",
    "aliases": "skos:altLabel schema:alternateName foaf:nick skos:hiddenLabel",
    "types": "rdf:type skos:broader",
    "description": "skos:definition schema:jobTitle schema:description rdfs:comment",
    "gender": "schema:gender foaf:gender",
}
_RANKED = [(column, name) for column, names in _PROPERTIES.items() for name in names.split()]
_RANKS = {
    start + name.partition(":")[2]: rank
    for rank, (_, name) in enumerate(_RANKED)
    for start in _PREFIXES[name.partition(":")[0]]
}
_TYPE, _BROADER = (_RANKED.index(("types", name)) for name in ("rdf:type", "skos:broader"))
_LAST_NAME = len(_PROPERTIES["name"].split()) - 1
_VOCABULARY = re.compile(r"http://www\.w3\.org/.*#(?:\w*Property|Ontology|ConceptScheme|\w*Collection)")
_SAYS_NOTHING = re.compile(r"http://www\.w3\.org/(?:1999|2000|2002|2004)/.*|https?://schema\.org/Thing")
_SCHEMA_CONTEXT = re.compile(r'("@context"\s*:\s*\[?\s*)"(https?://schema\.org)/?"')
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_")
_LABELS_KEPT = 50_000


def rdf_rows(file: str, lines: Iterable[str], extension: str) -> Iterator[Row]:
    """The statements wait in a temporary database, since those of one subject may lie far apart."""
    with tempfile.TemporaryFile() as text, closing(sqlite3.connect("")) as graph:
        # A remote context is never fetched, and this one says little else.
        local = (_SCHEMA_CONTEXT.sub(r'\1{"@vocab": "\2/"}', line) for line in lines)
        text.writelines(line.encode() for line in (local if extension == "jsonld" else lines))
        text.seek(0)
        graph.execute("CREATE TABLE said (subject TEXT, rank INTEGER, value TEXT, language TEXT)")
        graph.executemany("INSERT INTO said VALUES (?, ?, ?, ?)", _statements(file, text, extension))
        graph.execute("CREATE INDEX by_subject ON said (subject)")
        yield from _rows(file, graph)


def _statements(file: str, text: IO[bytes], extension: str) -> Iterator[tuple[str, int, str, str | None]]:
    from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, parse

    def name_of(node: object) -> str:
        return node.value if isinstance(node, NamedNode) else str(node)

    format = RdfFormat.from_extension(extension)
    assert format is not None
    try:
        for quad in parse(text, format, base_iri="lexicon:"):
            if (rank := _RANKS.get(quad.predicate.value)) is not None:
                if isinstance(value := quad.object, Literal):
                    yield name_of(quad.subject), rank, value.value, value.language or ""
                elif isinstance(value, NamedNode | BlankNode):
                    yield name_of(quad.subject), rank, name_of(value), None
    except SyntaxError as error:
        place = f"{file}, line {error.lineno}" if error.lineno else file
        raise InputError(
            f"{place}: this is not {format.name} ({error.msg}). Mend it, or export it again as Turtle."
        ) from None


def _rows(file: str, graph: sqlite3.Connection) -> Iterator[Row]:
    @lru_cache(_LABELS_KEPT)
    def label_of(node: str) -> str:
        sql = "SELECT value, language FROM said WHERE subject = ? AND rank <= ? ORDER BY rank, value"
        return next(iter(_english(graph.execute(sql, (node, _LAST_NAME)).fetchall())), "")

    def values_of(rank: int) -> set[str]:
        return {value for (value,) in graph.execute("SELECT DISTINCT value FROM said WHERE rank = ?", [rank])}

    # As an entry, "airline" would be a thing of its own, and "the airline" could mean no other.
    classes = values_of(_TYPE) | {node for node in values_of(_BROADER) if label_of(node).islower()}
    sql = "SELECT subject, rank, value, language FROM said ORDER BY subject, rank, rowid"
    for subject, statements in groupby(graph.execute(sql), itemgetter(0)):
        terms: dict[str, list[Term]] = defaultdict(list)
        for _, rank, value, language in statements:
            terms[_RANKED[rank][0]].append((value, language))
        if subject in classes or any(_VOCABULARY.fullmatch(value) for value, _ in terms["types"]):
            continue
        terms["types"] = [
            (label, "") if language is None and (label := label_of(value)) else (value, language)
            for value, language in terms["types"]
        ]
        if row := row_of_terms(f"{file}, <{subject}>", "" if subject.startswith("_:") else subject, terms):
            yield row


def row_of_terms(place: str, subject: str, terms: Mapping[str, Sequence[Term]]) -> Row | None:
    """None if it has no name."""
    names = dict.fromkeys(_english([*terms.get("name", ()), *terms.get("aliases", ())]))
    if not names:
        return None
    name, *aliases = names
    types, genders = (_english(list(map(_worded, terms.get(c, ())))) for c in ("types", "gender"))
    cells = subject, name, aliases, types, _english(terms.get("description", ())), next(iter(genders), "")
    return row_of(place, ("id", "name", "aliases", "types", "description", "gender"), cells)


def _english(terms: Sequence[Term]) -> list[str]:
    """The texts in English or in no language, and failing those, the others."""
    texts = [(value, language) for value, language in terms if language is not None and value.strip()]
    english = [value for value, language in texts if language.lower().partition("-")[0] in ("", "en", "mul")]
    return list(dict.fromkeys(english or [value for value, _ in texts]))


@lru_cache(_LABELS_KEPT)
def _worded(term: Term) -> Term:
    """An IRI with no label may end in words: schema:SportsTeam is a sports team."""
    value, language = term
    if language is not None or _SAYS_NOTHING.fullmatch(value):
        return term
    words = _WORD_START.sub(" ", unquote(re.split("[/#:]", value)[-1]))
    return (words, "") if words.replace(" ", "").replace("-", "").isalpha() else term
