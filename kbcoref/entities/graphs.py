"""Entities as RDF and as a network."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, starmap
from typing import Any
from urllib.parse import quote

from kbcoref.english import entity_types as types
from kbcoref.entities.model import CollectionEntity
from kbcoref.entities.tables import Entities, as_row

_SCHEMA = "https://schema.org/"
_NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#"
_ITS = "http://www.w3.org/2005/11/its/rdf#"
_WIKIDATA = "http://www.wikidata.org/entity/"
_CLASSES = {
    types.PERSON: "Person",
    types.ORGANIZATION: "Organization",
    types.PLACE: "Place",
    types.FACILITY: "Place",
    types.EVENT: "Event",
    types.WORK: "CreativeWork",
    types.PRODUCT: "Product",
    types.LANGUAGE: "Language",
}
# rdflib holds a graph in memory, so a file is several, end to end.
_MOST_TRIPLES = 50_000
# Two mentions co-occur if they start within so many characters, and so many mentions, of each other.
_NEAR_CHARACTERS, _NEAR_MENTIONS = 300, 20
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def turtle_pieces(entities: Entities, texts: Iterable[tuple[str, str]]) -> Iterator[str]:
    from rdflib import Graph

    triples = chain.from_iterable(chain(map(_triples, entities), starmap(_context, texts)))
    while batch := list(islice(triples, _MOST_TRIPLES)):
        graph = Graph()
        for prefix, address in (("schema", _SCHEMA), ("nif", _NIF), ("itsrdf", _ITS), ("wd", _WIKIDATA)):
            graph.bind(prefix, address)
        for triple in batch:
            graph.add(triple)
        yield graph.serialize(format="turtle")


def _document(name: str) -> Any:
    from rdflib import URIRef

    return URIRef(f"urn:kbcoref:document:{quote(name, safe='')}")


def _context(name: str, text: str) -> Iterator[tuple[Any, Any, Any]]:
    """Readers of NIF start from these."""
    from rdflib import RDF, Literal, URIRef

    yield _document(name), RDF.type, URIRef(_NIF + "Context")
    storable = text.encode(errors="replace").decode()
    for predicate, value in (("isString", storable), ("beginIndex", 0), ("endIndex", len(text))):
        yield _document(name), URIRef(_NIF + predicate), Literal(value)


def _triples(entity: CollectionEntity) -> Iterator[tuple[Any, Any, Any]]:
    from rdflib import OWL, RDF, RDFS, SKOS, Literal, URIRef

    node = URIRef(f"urn:kbcoref:entity:{quote(entity.id, safe=':')}")
    yield node, RDF.type, URIRef(_SCHEMA + _CLASSES.get(entity.type or "", "Thing"))
    yield node, RDFS.label, Literal(entity.name)
    yield node, URIRef(_SCHEMA + "identifier"), Literal(entity.id)
    yield from ((node, SKOS.altLabel, Literal(name)) for name in entity.other_names)
    if item := re.fullmatch(r"wikidata:(Q\d+)", entity.id):
        yield node, OWL.sameAs, URIRef(_WIKIDATA + item[1])
    for name, start, end, text in entity.mentions:
        document = _document(name)
        mention = URIRef(f"{document}#char={start},{end}")
        yield document, URIRef(_SCHEMA + "identifier"), Literal(name)
        yield document, URIRef(_SCHEMA + "mentions"), node
        yield from ((mention, RDF.type, URIRef(_NIF + kind)) for kind in ("Phrase", "RFC5147String"))
        yield mention, URIRef(_NIF + "referenceContext"), document
        yield mention, URIRef(_ITS + "taIdentRef"), node
        for predicate, value in (("anchorOf", text), ("beginIndex", start), ("endIndex", end)):
            yield mention, URIRef(_NIF + predicate), Literal(value)


def graphml_pieces(entities: Entities) -> Iterator[str]:
    import networkx

    graph, entities = networkx.Graph(), list(entities)
    for entity in entities:
        row = {key: _as_xml(value) for key, value in as_row(entity).items() if value is not None}
        # Gephi and Cytoscape show "label".
        graph.add_node(row.pop("id"), label=row["name"], **row)
    near, talk = _co_occurrences(entities), _talk(entities)
    for pair in sorted(near.keys() | talk.keys()):
        ends = (_as_xml(entities[end].id) for end in pair)
        # Gephi drops an edge that weighs nothing.
        graph.add_edge(*ends, weight=max(1, near[pair]), quotations=talk[pair])
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield from (line + "\n" for line in networkx.generate_graphml(graph, named_key_ids=True))


def _as_xml(value: Any) -> Any:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value


def _talk(entities: Entities) -> Counter[tuple[int, int]]:
    numbers: dict[str | None, int] = {entity.id: number for number, entity in enumerate(entities)}
    pairs = (
        (one, numbers.get(quotation.addressee, one))
        for one, entity in enumerate(entities)
        for quotation in entity.quotations
    )
    return Counter((min(pair), max(pair)) for pair in pairs if pair[0] != pair[1])


def _co_occurrences(entities: Entities) -> Counter[tuple[int, int]]:
    places = defaultdict(list)
    for number, entity in enumerate(entities):
        for mention in entity.mentions:
            places[mention.document].append((mention.start, number))
    pairs: Counter[tuple[int, int]] = Counter()
    for found in map(sorted, places.values()):
        for place, (start, one) in enumerate(found):
            before = found[max(0, place - _NEAR_MENTIONS) : place]
            near = {other for earlier, other in before if start - earlier <= _NEAR_CHARACTERS} - {one}
            pairs.update((min(one, other), max(one, other)) for other in near)
    return pairs
