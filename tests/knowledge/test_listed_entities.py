"""What is read from an entry's types and description, and how the text chooses between namesakes."""

import pytest

from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import Options
from tests.support import resolve

STAFF = [
    {"id": "s:1", "name": "Alex Marsh", "description": "Nurse on the children's ward"},
    {"id": "s:2", "name": "Alex Marsh", "description": "Software engineer, maintains the database"},
    {"id": "s:3", "name": "Sam Reed", "gender": "f", "aliases": "Sammy Jo"},
    {"id": "s:4", "name": "Sam Reed", "gender": "m"},
    {"id": "s:5", "name": "Michael Jordan", "description": "Accountant"},
    {"id": "s:6", "name": "Michael Jordan", "description": "Lorry driver"},
]


def entity(**fields):
    return Knowledge(Options(lexicon={"Orrin": fields})).lexicon.find("Orrin")


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"types": "app"}, "product"),
        ({"types": "Wireless routers"}, "product"),
        ({"types": "startup"}, "organization"),
        ({"types": "airlines"}, "organization"),
        ({"types": "server"}, "product"),
        ({"types": "server", "gender": "f"}, "person"),
        ({"types": "ship", "gender": "f"}, "product"),
        ({"types": "qzx"}, None),
        ({"description": "Orrin is a small bank in Cork. It has a safe."}, "organization"),
        ({"description": "Sales manager"}, "person"),
        ({"description": "Manages the warehouse"}, None),
        ({"description": "Makes software"}, None),
    ],
)
def test_the_type_of_an_entry(fields, kind):
    assert entity(**fields).kind == kind


def test_a_description_gives_nouns_and_an_origin():
    found = entity(description="Swedish airline based in Malmö")
    assert {"airline", "carrier"} <= found.nouns.keys() and "swedish" in found.origins
    assert [tuple(claim[:2]) for claim in found.descriptions] == [
        ("Swedish airline based in Malmö", "lexicon")
    ]


def ids(text):
    chains = resolve(text, lexicon=STAFF, singletons=True).chains
    names = {entry["name"] for entry in STAFF}
    return [chain.entity and chain.entity.id for chain in chains if any(name in chain.name for name in names)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Alex Marsh, a nurse, came in late.", ["s:1"]),
        ("Alex Marsh came in late. The engineer apologised.", ["s:2"]),
        ("Alex Marsh fixed a bug in the SQL server.", ["s:2"]),
        ("Alex Marsh gave the patient an injection at the hospital.", ["s:1"]),
        ("Alex Marsh came in late.", [None]),
        ("Alex Marsh had lunch with a friend on Tuesday and went home early.", [None]),
        ("Alex Marsh, a plumber, came in late.", [None]),
        ("Sam Reed said that he was tired.", ["s:4"]),
        ("Ms Sam Reed came in late.", ["s:3"]),
        ("Sam Reed came in late. Everybody likes Sammy Jo.", ["s:3"]),
        ("Michael Jordan came in late.", [None]),
        ("Alex Marsh, a nurse, came first. Then came Alex Marsh, an engineer.", ["s:1", "s:2"]),
    ],
)
def test_the_context_chooses_between_namesakes_or_neither(text, expected):
    assert ids(text) == expected
