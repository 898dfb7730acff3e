"""Wikidata's JSON: dumps with an entity on each line, single entities, and answers of its API."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from kbcoref.cache_build.sources import wikidata
from kbcoref.cache_build.sources.dump_format import UNDECODABLE, DumpFormat, Faults
from kbcoref.knowledge.record import ALIAS, DESCRIPTION, Record

_ENTITY_FIELD = re.compile(r'"(?:labels|claims|entities)"\s*:|"type"\s*:\s*"(?:item|property)"')
_START_OF_VALUE = re.compile(r"[^\s,\[\]]")
_DECODER = json.JSONDecoder()
_LINES_TO_JUDGE_BY = 10


def _recognises(head: str) -> bool:
    return head.lstrip()[:1] in ("[", "{") and bool(_ENTITY_FIELD.search(head))


def _split(stream: TextIO, faults: Faults) -> Iterator[tuple[int, str]]:
    first = list(islice(stream, _LINES_TO_JUDGE_BY))
    if not any(map(_is_whole_entity, first)):
        yield 1, "".join(first) + stream.read()
        return
    in_array, last = first[0].lstrip().startswith("["), ""
    for number, line in enumerate(chain(first, stream), 1):
        if not line.isspace():
            last = line
            yield number, line
    faults.ends_early = in_array and not last.rstrip().endswith("]")


def _is_whole_entity(line: str) -> bool:
    text = line.strip()
    return text.startswith("{") and text.endswith(("}", "},")) and bool(_ENTITY_FIELD.search(text))


def _parse(piece: tuple[int, str], faults: Faults) -> Iterator[Record]:
    number, text = piece
    for entity in _entities(text, number, faults):
        try:
            if wikidata.ITEM_ID.fullmatch(entity["id"]):
                yield _draft(entity)
        except (LookupError, TypeError, AttributeError):
            faults.skip(number)


def _entities(text: str, first_line: int, faults: Faults) -> Iterator[Any]:
    """The values of a line or of a whole document, one by one, up to the first that is broken."""
    position = 0
    while start := _START_OF_VALUE.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            faults.skip(first_line + text.count("\n", 0, start.start()))
            return
        if UNDECODABLE.search(text, start.start(), position):
            faults.skip(first_line)
        elif isinstance(value, dict) and isinstance(value.get("entities"), dict):
            yield from value["entities"].values()
        else:
            yield value


def _draft(entity: dict[str, Any]) -> Record:
    # Old dumps write an empty mapping as [].
    labels, aliases, descriptions, claims, sitelinks = (
        entity.get(part) or {} for part in ("labels", "aliases", "descriptions", "claims", "sitelinks")
    )
    draft = Record(f"wikidata:{entity['id']}", date=_text(entity.get("modified") or "")[:10])
    for language in wikidata.LANGUAGES:
        if language in labels:
            wikidata.add_label(draft, _text(labels[language]["value"]), language)
        draft.add(ALIAS, *(_text(alias["value"]) for alias in aliases.get(language, ())))
    if "en" in descriptions:
        draft.add(DESCRIPTION, _text(descriptions["en"]["value"]))
    if "sitelinks" in entity:
        draft.popularity = len(sitelinks)
    if "enwiki" in sitelinks:
        draft.same_as.append("wikipedia:" + sitelinks["enwiki"]["title"])
    for property_id in wikidata.PROPERTIES:
        for statement in _current(property_id, claims.get(property_id, ())):
            if datavalue := statement["mainsnak"].get("datavalue"):
                wikidata.add_claim(draft, property_id, *_value(datavalue["value"]))
    return draft


def _current(property_id: str, statements: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best rank, as RDF's direct claims have it; but former offices count too."""
    standing = [statement for statement in statements if statement.get("rank") != "deprecated"]
    preferred = [statement for statement in standing if statement.get("rank") == "preferred"]
    return preferred if preferred and property_id != wikidata.POSITION_HELD else standing


def _value(value: str | dict[str, Any]) -> tuple[str, str | None]:
    if isinstance(value, str):
        return value, None
    if "text" in value:
        return _text(value["text"]), value["language"]
    return _text(value.get("id") or f"Q{value['numeric-id']}"), None


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not a text")
    return value


FORMATS = [DumpFormat("Wikidata JSON", _recognises, _split, _parse)]
