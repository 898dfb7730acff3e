"""A small invented world, as a user's cache would hold it."""

from kbcoref.knowledge.record import Fact, Record
from kbcoref.knowledge.store.writer import Writer


def item(number, label, popularity=80, **facts):
    listed = [Fact("label", label)]
    for kind, values in facts.items():
        listed += [Fact(kind.strip("_").replace("_", "-"), value) for value in values.split("|")]
    return Record(f"wikidata:Q{9_000_000 + number}", listed, popularity=popularity)


def person(number, label, gender, description, popularity=150, **facts):
    facts |= {"entity_type": "person", "gender": gender, "description": description}
    return item(number, label, popularity, **facts)


RECORDS = [
    item(1, "airline"),
    item(2, "thrift", superclass="wikidata:Q9000003"),
    item(3, "bank"),
    item(10, "Norvair", class_="wikidata:Q9000001", alias="Northern Wings"),
    item(11, "Dravex", entity_type="organization", description="German software company", alias="Big Green"),
    item(12, "Kelbank", entity_type="organization", class_="wikidata:Q9000002"),
    item(13, "Sudair", class_="wikidata:Q9000001"),
    item(14, "Zembla Fisheries Board", 30, entity_type="organization", alias="ZB"),
    item(15, "Tyne", 170, entity_type="place", description="river in England"),
    item(16, "Red Cross Boys", 20, entity_type="organization", description="rock band", alias="Red Cross"),
    item(17, "Upland peoples", alias="Torvi|Malku"),
    person(20, "Ingrid Halvorsen", "female", "Norwegian physicist", occupation="actor"),
    person(21, "Marco Bellandi", "male", "Italian actor", alias="Tony"),
    person(22, "Henry Ashgrove", "female", "English novelist", full_name="Lucy Anne Marsh"),
    person(23, "Peter Halvorsen", "male", "Norwegian painter", 5),
    person(24, "Flint", "male", "Welsh singer"),
    person(27, "Anselm Norway", "male", "poet"),
    person(28, "Walter Dunmore", "male", "statesman", 240),
    person(29, "Edgar Dunmore", "male", "statesman", 200),
    person(30, "Clara Dunmore", "female", "diplomat", 60),
    item(31, "QXL", 40, entity_type="organization", description="company"),
    item(32, "Veldria", entity_type="place", alias="City of Bells"),
    person(25, "Tom Varga", "male", "chemist", 40),
    person(26, "Tom Varga", "male", "boxer", 40),
]


def write_world(path):
    with Writer(path) as writer:
        writer.put(RECORDS)
    return path
