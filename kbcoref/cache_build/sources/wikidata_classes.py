"""The Wikidata items that have a meaning for us."""

from kbcoref.english import entity_types

_MALE = {"Q6581097": "male", "Q2449503": "trans man", "Q15145778": "cis man", "Q44148": "male organism"}
_FEMALE = {
    "Q6581072": "female",
    "Q1052281": "trans woman",
    "Q15145779": "cis woman",
    "Q43445": "female organism",
}
_NON_BINARY = {"Q48270": "non-binary", "Q12964198": "genderqueer", "Q18116794": "fluid", "Q505371": "agender"}

# Other values, such as intersex, do not say how a person is referred to.
GENDERS = (
    dict.fromkeys(_MALE, "male") | dict.fromkeys(_FEMALE, "female") | dict.fromkeys(_NON_BINARY, "non-binary")
)


def _ids(listing: str) -> frozenset[str]:
    """The ids of a listing such as "Q5 human, Q515 city"."""
    return frozenset(entry.split()[0] for entry in listing.split(","))


NOT_ENTITIES = _ids(
    """Q4167410 disambiguation page, Q22808320 human name disambiguation page, Q4167836 category,
    Q11266439 template, Q13406463 list article, Q19692233 list of persons, Q15623926 set index article,
    Q14204246 project page, Q4663903 portal, Q17362920 duplicated page, Q101352 family name,
    Q202444 given name, Q12308941 male given name, Q11879590 female given name, Q3409032 unisex given name"""
)

MULTITUDES = NOT_ENTITIES | _ids(
    """Q5 human, Q13442814 scholarly article, Q16521 taxon, Q523 star, Q318 galaxy, Q7187 gene,
    Q8054 protein, Q11173 chemical compound, Q3305213 painting, Q79007 street, Q486972 human settlement,
    Q8502 mountain, Q4022 river, Q532 village, Q11424 film, Q482994 album, Q13433827 encyclopedia article"""
)

# The commonest classes that leave no doubt. The first type that fits wins.
ENTITY_TYPES = {
    entity_types.PERSON: _ids(
        """Q5 human, Q15632617 fictional human, Q20643955 human biblical figure,
        Q21070568 human who may be fictional"""
    ),
    entity_types.PLACE: _ids(
        """Q6256 country, Q3624078 sovereign state, Q3024240 historical country, Q35657 state of the United
        States, Q107390 federated state, Q515 city, Q1549591 big city, Q5119 capital, Q1093829 city of the
        United States, Q1637706 city with millions of inhabitants, Q3957 town, Q532 village,
        Q486972 human settlement, Q484170 commune of France, Q747074 comune of Italy, Q42744322 urban
        municipality of Germany, Q123705 neighborhood, Q82794 geographic region, Q5107 continent,
        Q23442 island, Q4022 river, Q23397 lake, Q165 sea, Q8502 mountain, Q46831 mountain range"""
    ),
    entity_types.ORGANIZATION: _ids(
        """Q43229 organization, Q4830453 business, Q6881511 enterprise, Q783794 company, Q891723 public
        company, Q46970 airline, Q22687 bank, Q66344 central bank, Q18127 record label, Q1762059 film
        production company, Q3918 university, Q875538 public university, Q902104 private university,
        Q31855 research institute, Q7278 political party, Q327333 government agency, Q484652 international
        organization, Q245065 intergovernmental organization, Q163740 nonprofit organization,
        Q215380 musical group, Q5741069 rock group, Q9212979 musical duo, Q216337 boy band,
        Q476028 association football club, Q12973014 sports team, Q6979593 national association football
        team, Q176799 military unit"""
    ),
    entity_types.FACILITY: _ids(
        """Q41176 building, Q11303 skyscraper, Q483110 stadium, Q1248784 airport, Q55488 railway station,
        Q12280 bridge, Q16970 church building, Q23413 castle, Q79007 street"""
    ),
    entity_types.WORK: _ids(
        """Q11424 film, Q24869 feature film, Q506240 television film, Q5398426 television series,
        Q7725634 literary work, Q47461344 written work, Q571 book, Q482994 album, Q134556 single,
        Q7366 song, Q7889 video game, Q3305213 painting"""
    ),
    entity_types.EVENT: _ids("Q198 war, Q178561 battle, Q40231 election, Q4504495 award ceremony"),
    entity_types.LANGUAGE: _ids("Q34770 language, Q1288568 modern language, Q33742 natural language"),
}
