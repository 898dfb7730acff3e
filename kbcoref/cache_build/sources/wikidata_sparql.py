"""Ask Wikidata's query service, or a copy of it, in plain SPARQL 1.1. Every pattern is an index look-up."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from rdflib import Literal

from kbcoref.cache_build.sources import wikidata, wikidata_rdf
from kbcoref.cache_build.sources.rdf import Triple
from kbcoref.cache_build.sources.sparql import Row, SparqlService
from kbcoref.knowledge.record import Record

BATCH = 100
# The rest of a name's bearers are too obscure ever to be chosen.
_MOST_BEARERS = 50

_PREFIXES = """\
PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX data: <https://www.wikidata.org/wiki/Special:EntityData/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX ps: <http://www.wikidata.org/prop/statement/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX schema: <http://schema.org/>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
"""
_NAMING = ["rdfs:label", "skos:altLabel", *(f"wdt:{name}" for name in wikidata.NAME_PROPERTIES)]
_TELLING = ["rdfs:label", "skos:altLabel", "schema:description", "wikibase:sitelinks", "owl:sameAs"]
_TELLING += [f"wdt:{name}" for name in wikidata.PROPERTIES]


class WikidataService(SparqlService):
    """Each method yields the questions of a batch with their answer, and leaves out those that failed."""

    def items_named(self, names: Sequence[str]) -> Iterator[tuple[Sequence[str], dict[str, list[str]]]]:
        """The ids of each name's bearers, the best-known first."""
        return self.client.in_batches(names, BATCH, self._items_named)

    def items_with_sitelinks(
        self, counts: Sequence[str]
    ) -> Iterator[tuple[Sequence[str], dict[str, list[str]]]]:
        return self.client.in_batches(counts, BATCH, self._items_with_sitelinks)

    def records(self, ids: Sequence[str]) -> Iterator[tuple[Sequence[str], list[Record]]]:
        return self.client.in_batches(ids, BATCH, self._records)

    def _items_named(self, names: Sequence[str]) -> dict[str, list[str]]:
        spelled = {name: _spellings(name) for name in names}
        texts = sorted({text for spellings in spelled.values() for text in spellings})
        values = " ".join(
            Literal(text, lang=tag).n3() for text in texts for tag in (*wikidata.LANGUAGES, None)
        )
        rows = self._select(
            "name item count",
            f"VALUES ?name {{ {values} }} ?item {'|'.join(_NAMING)} ?name "
            "OPTIONAL { ?item wikibase:sitelinks ?count }",
            optional="count",
        )
        bearers: dict[str, set[tuple[int, str]]] = defaultdict(set)
        for row in rows:
            if item := wikidata_rdf.item_id(row["item"][0]):
                count = row.get("count", ("", None))[0]
                bearers[row["name"][0]].add((-int(count) if count.isdecimal() else 0, item))
        ranked = {name: sorted(set().union(*(bearers[text] for text in spelled[name]))) for name in names}
        return {name: [item for _, item in found[:_MOST_BEARERS]] for name, found in ranked.items()}

    def _items_with_sitelinks(self, counts: Sequence[str]) -> dict[str, list[str]]:
        rows = self._select(
            "count item", f"VALUES ?count {{ {' '.join(counts)} }} ?item wikibase:sitelinks ?count"
        )
        items: dict[str, set[str]] = defaultdict(set)
        for row in rows:
            if item := wikidata_rdf.item_id(row["item"][0]):
                items[row["count"][0]].add(item)
        return {count: sorted(items[count]) for count in counts}

    def _records(self, ids: Sequence[str]) -> list[Record]:
        triples = self._triples(ids)
        if merged := {
            new
            for t in triples
            if t.predicate == wikidata_rdf.SAME_AS and (new := wikidata_rdf.item_id(t.value))
        }:
            triples += self._triples(sorted(merged))
        return sorted(
            filter(None, map(wikidata.finish, wikidata_rdf.drafts(triples))), key=lambda record: record.id
        )

    def _triples(self, ids: Sequence[str]) -> list[Triple]:
        """A UNION, or a second VALUES for the predicates, would make some servers scan the whole graph."""
        bare = [item for one in ids if wikidata.ITEM_ID.fullmatch(item := one.removeprefix("wikidata:"))]
        # A server loaded straight from a dump has the count of sitelinks on the item's data set.
        items, data_sets = (" ".join(prefix + item for item in bare) for prefix in ("wd:", "data:"))
        office = wikidata.POSITION_HELD
        patterns = [
            f"VALUES ?s {{ {items} {data_sets} }} ?s ?p ?o FILTER (?p IN ({', '.join(_TELLING)})) "
            'FILTER (!isLiteral(?o) || lang(?o) IN ("", "en", "mul"))',
            f"VALUES ?s {{ {items} }} ?s p:{office} ?held . ?held ps:{office} ?o "
            "FILTER NOT EXISTS { ?held wikibase:rank wikibase:DeprecatedRank } "
            f"BIND (wdt:{office} AS ?p)",
            f"VALUES ?o {{ {items} }} ?s schema:about ?o ; "
            f"schema:isPartOf <{wikidata_rdf.ENGLISH_WIKIPEDIA}> BIND (schema:about AS ?p)",
        ]
        rows = [row for pattern in patterns for row in self._select("s p o", pattern)]
        return [Triple(row["s"][0], row["p"][0], row["o"][0], row["o"][1] or None) for row in rows]

    def _select(self, variables: str, pattern: str, optional: str = "") -> list[Row]:
        query = (
            f"{_PREFIXES}SELECT {' '.join('?' + name for name in variables.split())} WHERE {{ {pattern} }}"
        )
        return self.select(query, set(variables.split()) - {optional})


def _spellings(name: str) -> list[str]:
    """Only exact text can be looked up, so try what a label is likely to be."""
    bare = re.sub("^the ", "", name.replace("’", "'"), flags=re.IGNORECASE)
    forms = {bare, bare.removesuffix(".")}
    if bare.islower() or bare.isupper():
        forms |= {bare.title(), bare.upper()}
    return sorted({name, *forms, *(f"The {form}" for form in forms)})
