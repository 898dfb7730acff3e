"""What an article's infobox says: the kind of thing, and its other names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from mwparserfromhell.wikicode import Wikicode

from kbcoref.cache_build.sources.wikitext import template_name, text_of, unstyled
from kbcoref.english import entity_types
from kbcoref.knowledge import record as kinds
from kbcoref.knowledge.record import Fact

# Fields are spelled here without spaces, underscores, numbers or a plural ending.
_FIELDS = {
    kinds.FULL_NAME: "birthname fullname officialname legalname conventionallongname realname",
    kinds.SHORT_NAME: "abbreviation abbrev acronym shortname commonname",
    kinds.ALIAS: "name othername aliase alia aka alsoknowna altname alternatename alternativename tradename "
    "tradingname pseudonym penname stagename ringname",
    kinds.NICKNAME: "nickname",
    kinds.FORMER_NAME: "formername formerly formerlycalled previousname",
    kinds.DEMONYM: "demonym populationdemonym",
    kinds.OCCUPATION: "occupation profession",
    kinds.POSITION: "office",
    kinds.CLASS: "settlementtype",
}
_KIND_OF_FIELD = {field: kind for kind, fields in _FIELDS.items() for field in fields.split()}

# An infobox's kind by its last words. After "=" is the noun for it, where those words are not.
_KINDS = {
    entity_types.PERSON: """person, biography=person, officeholder=person, military person=person, president,
        politician, royalty=person, monarch, philosopher, scientist, economist, academic, writer, artist,
        musician, actor, comedian, architect, engineer, astronaut, saint, christian leader=person, judge,
        criminal, model, sportsperson, player, athlete, boxer, cricketer, cyclist, golfer, swimmer, driver,
        coach, wrestler, football biography=footballer, tennis biography=tennis player,
        basketball biography=basketball player, baseball biography=baseball player""",
    entity_types.PLACE: """settlement, place, country, former country=country, state, province,
        province or territory of canada=province, county, region, city, town, village, commune, municipality,
        continent, island, islands=island, river, lake, sea, body of water, mountain, mountain range, park,
        protected area""",
    entity_types.ORGANIZATION: """company, organization, organisation, airline, bank, university, college,
        school, political party, agency, legislature, club, team, league, sports conference, newspaper,
        record label, publisher, radio station, television station, television channel, network,
        military unit, national military=military, law firm, band""",
    entity_types.FACILITY: "building, museum, airport, station, stadium, venue, bridge, church, road, dam",
    entity_types.WORK: """film, book, novel, short story, poem, play, musical, opera, album, song, single,
        television=television program, television episode=episode, video game, artwork, journal, magazine""",
    entity_types.EVENT: "military conflict=conflict, election, event, spaceflight, earthquake, hurricane",
    entity_types.PRODUCT: "automobile, software, aircraft, weapon, ship",
    entity_types.LANGUAGE: "language",
}
_NOUN_AND_TYPE = {
    words.strip(): (noun or words.strip(), entity_type)
    for entity_type, listing in _KINDS.items()
    for words, _, noun in (entry.partition("=") for entry in listing.split(","))
}

_ASIDE = re.compile(r"\([^()]*\)")
_BETWEEN_VALUES = re.compile(r'[\n;•·]|\s/\s|\sor\s|(?<=["”])[, ]+(?=["“])')
_COMMA = re.compile(r",\s+(?!(?:Inc|Ltd|LLC|Co|Jr|Sr|plc|L\.?P|S\.A|I+)\b)")
_PLACEHOLDER = re.compile(r"none|n/a|unknown|various|see\b.*|list\b.*|.*:|.*[{}|=].*", re.IGNORECASE)
_LONGEST_VALUE_WORDS = 12


def infobox_facts(lead: Wikicode) -> Iterator[Fact]:
    """Of the first infobox only: later ones are about something else."""
    for template in lead.ifilter_templates(recursive=False):
        name = template_name(template)
        if name.startswith("infobox"):
            fields = {str(one.name).strip().lower(): text_of(one.value) for one in template.params}
            yield from _kind_facts(name.removeprefix("infobox").partition("/")[0].strip(), fields)
            for field, text in fields.items():
                yield from _field_facts(field, unstyled(text))
            return


def _kind_facts(kind: str, fields: dict[str, str]) -> Iterator[Fact]:
    if not kind:
        return
    yield Fact(kinds.SOURCE_TYPE, f"infobox {kind}")
    if kind == "musical artist":
        background = fields.get("background", "")
        has_members = any(text.strip() for field, text in fields.items() if field.endswith("members"))
        kind = "band" if has_members or "group" in background or "ensemble" in background else "musician"
    words = kind.split()
    endings = (" ".join(words[start:]) for start in range(len(words)))
    noun, entity_type = next((_NOUN_AND_TYPE[end] for end in endings if end in _NOUN_AND_TYPE), (kind, ""))
    is_occupation = entity_type == entity_types.PERSON and noun != "person"
    yield Fact(kinds.OCCUPATION if is_occupation else kinds.CLASS, noun)
    if entity_type:
        yield Fact(kinds.ENTITY_TYPE, entity_type)


def _field_facts(field: str, text: str) -> Iterator[Fact]:
    kind = _KIND_OF_FIELD.get(re.sub(r"[\s_]|\d+$", "", field).removesuffix("s"))
    if not kind:
        return
    values = _BETWEEN_VALUES.split(_ASIDE.sub("", text))
    if kind == kinds.POSITION or field == "name":
        # Further lines go on from the first: "Member of Parliament", "for Leeds".
        values = _ASIDE.sub("", text).strip().split("\n")[:1]
    elif kind != kinds.FULL_NAME:
        values = [part for value in values for part in _COMMA.split(value)]
    if kind in (kinds.OCCUPATION, kinds.CLASS):
        values = [part.lower() for value in values for part in value.split(" and ")]
    for value in (" ".join(value.split()).strip('*,"“” ') for value in values):
        is_wording = re.search(r"[^\W\d_]", value) and not _PLACEHOLDER.fullmatch(value)
        if is_wording and len(value.split()) <= _LONGEST_VALUE_WORDS:
            yield Fact(kind, value)
