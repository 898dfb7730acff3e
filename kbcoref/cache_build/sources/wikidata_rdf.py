"""Wikidata's RDF: truthy and full dumps, single items, and the query service's own form."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from kbcoref.cache_build.sources import wikidata
from kbcoref.cache_build.sources.rdf import Triple, Vocabulary, rdf_formats
from kbcoref.knowledge.record import ALIAS, DESCRIPTION, Record

ENTITY = "http://www.wikidata.org/entity/"
DIRECT = "http://www.wikidata.org/prop/direct/"
ENGLISH_WIKIPEDIA = "https://en.wikipedia.org/"

LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
ALT_LABEL = "http://www.w3.org/2004/02/skos/core#altLabel"
DESCRIBED_AS = "http://schema.org/description"
ABOUT = "http://schema.org/about"
MODIFIED = "http://schema.org/dateModified"
SITELINKS = "http://wikiba.se/ontology#sitelinks"
SAME_AS = "http://www.w3.org/2002/07/owl#sameAs"
RANK = "http://wikiba.se/ontology#rank"
DEPRECATED = "http://wikiba.se/ontology#DeprecatedRank"
# Direct claims give only the best rank, which would hide former offices.
STATED_POSITION = f"http://www.wikidata.org/prop/statement/{wikidata.POSITION_HELD}"
CLAIMS = {DIRECT + property_id: property_id for property_id in wikidata.PROPERTIES}

# An item, its data set or one of its statements.
_SUBJECT = re.compile(
    r"https?://www\.wikidata\.org/(?:entity/(?:statement/)?|wiki/Special:EntityData/)[Qq](\d+)(?:$|-)"
)


@lru_cache(maxsize=16)
def item_id(address: str) -> str | None:
    about = _SUBJECT.match(address)
    return f"wikidata:Q{about[1]}" if about else None


def drafts(triples: Iterable[Triple]) -> list[Record]:
    triples = list(triples)
    deprecated = {triple.subject for triple in triples if triple.value == DEPRECATED}
    found: dict[str, Record] = {}
    for triple in triples:
        item = item_id(triple.value if triple.predicate == ABOUT else triple.subject)
        if item and triple.subject not in deprecated:
            _add(found.get(item) or found.setdefault(item, Record(item)), triple)
            if triple.predicate == SAME_AS and (new := item_id(triple.value)):
                found[item].add(wikidata.MERGED_INTO, new)
                found.setdefault(new, Record(new)).same_as.append(item)
    return list(found.values())


def _add(draft: Record, triple: Triple) -> None:
    subject, predicate, value, language = triple
    if predicate in CLAIMS:
        wikidata.add_claim(draft, CLAIMS[predicate], value.removeprefix(ENTITY), language)
    elif predicate == LABEL:
        wikidata.add_label(draft, value, language)
    elif predicate == ALT_LABEL and language in wikidata.LANGUAGES:
        draft.add(ALIAS, value)
    elif predicate == DESCRIBED_AS and language == "en":
        draft.add(DESCRIPTION, value)
    elif predicate == SITELINKS and re.fullmatch("[0-9]{1,9}", value):
        draft.popularity = int(value)
    elif predicate == STATED_POSITION:
        wikidata.add_claim(draft, wikidata.POSITION_HELD, value.removeprefix(ENTITY))
    elif predicate == MODIFIED:
        draft.date = value[:10]
    elif predicate == ABOUT and subject.startswith(f"{ENGLISH_WIKIPEDIA}wiki/"):
        draft.same_as.append("wikipedia:" + unquote(subject.partition("/wiki/")[2]).replace("_", " "))


_PREDICATES = (
    LABEL,
    ALT_LABEL,
    DESCRIBED_AS,
    ABOUT,
    MODIFIED,
    SITELINKS,
    SAME_AS,
    RANK,
    STATED_POSITION,
    *CLAIMS,
)
FORMATS = rdf_formats(Vocabulary("Wikidata", "//www.wikidata.org/", frozenset(_PREDICATES), drafts))
