"""Wikidata's JSON: dumps with an entity on each line, single entities, and answers of its API."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, Required, TextIO, TypedDict, cast

import msgspec

from kbcoref.cache_build.sources import wikidata
from kbcoref.cache_build.sources.dump_format import UNDECODABLE, DumpFormat, Faults, numbered_lines
from kbcoref.knowledge.record import ALIAS, DESCRIPTION, Record

_NAME = "Wikidata JSON"
_ENTITY_FIELD = re.compile(r'"(?:labels|claims|entities)"\s*:|"type"\s*:\s*"(?:item|property)"')
_START_OF_VALUE = re.compile(r"[^\s,\[\]]")
_DECODER = json.JSONDecoder()
_LINES_TO_JUDGE_BY = 10
_LONGEST_DOCUMENT = 128_000_000


def _only(keys: Iterable[str]) -> Any:
    """The type of an object whose other keys are skipped unread. Old dumps write an empty one as []."""
    return cast(Any, TypedDict)("Part", dict.fromkeys(keys, Any), total=False) | list


_ENTITY = {
    "id": Required[str],
    "modified": Any,
    **dict.fromkeys(("labels", "aliases", "descriptions"), _only(wikidata.LANGUAGES)),
    "claims": _only(wikidata.PROPERTIES),
    "sitelinks": dict[str, msgspec.Raw] | list,
    "redirects": Any,
}
# Nearly all of an entity's text is of no use to us, and this builds no objects for it.
_SKIMMER = msgspec.json.Decoder(cast(Any, TypedDict)("Entity", _ENTITY, total=False))


def _is_json(head: str) -> bool:
    return head.lstrip()[:1] in ("[", "{") and bool(_ENTITY_FIELD.search(head))


def _has_an_entity_on_each_line(head: str) -> bool:
    lines = [line.strip() for line in head.split("\n", _LINES_TO_JUDGE_BY)[:_LINES_TO_JUDGE_BY]]
    return _is_json(head) and any(
        # One entity may be longer than the head.
        line.startswith("{")
        and (line.endswith(("}", "},")) or head.endswith(line))
        and _ENTITY_FIELD.search(line)
        for line in lines
    )


def _split_lines(stream: TextIO, faults: Faults) -> Iterator[tuple[int, str]]:
    text = ""
    for number, line in numbered_lines(stream, faults):
        if not line.isspace():
            if not text and not faults.lines_before and line.lstrip().startswith("["):
                faults.ends_early = True
            text = line.rstrip(", \t\n")
            yield number, text
    faults.ends_early &= not text.endswith("]")


def _whole(stream: TextIO, faults: Faults) -> Iterator[tuple[int, str]]:
    text = stream.read(_LONGEST_DOCUMENT)
    if stream.read(1):
        faults.refusal = (
            f"it is one JSON value, too long to hold (over {_LONGEST_DOCUMENT // 10**6} MB). "
            "Put each entity on a line of its own, as `jq -c '.[]'` does."
        )
        raise EOFError
    yield 1, text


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
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        yield _SKIMMER.decode(text)
        return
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
        link = sitelinks["enwiki"]
        title = (json.loads(bytes(link)) if isinstance(link, msgspec.Raw) else link)["title"]
        draft.same_as.append("wikipedia:" + title)
    if "redirects" in entity:
        draft.same_as.append("wikidata:" + entity["redirects"]["from"])
    for property_id in filter(claims.__contains__, wikidata.PROPERTIES):
        for statement in _current(property_id, claims[property_id]):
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


FORMATS = [
    DumpFormat(_NAME, _has_an_entity_on_each_line, _split_lines, _parse, lambda data: data.rfind(b"\n") + 1),
    DumpFormat(_NAME, _is_json, _whole, _parse),
]
