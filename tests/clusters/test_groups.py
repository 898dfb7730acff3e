import json

import pytest

from kbcoref.formats.writing import Writer
from kbcoref.inputs import InputDocument
from tests.support import resolve

TEXT = "Ann met Bob at the station. They took the train to Leeds."


def groups(text, engine):
    found = resolve(text, engine=engine).groups
    return [(group.mention.text, *(member.text for member in group.members)) for group in found]


@pytest.mark.parametrize(
    ("text", "group"),
    [
        (TEXT, ("They", "Ann", "Bob")),
        ("I met Bob at noon. We had lunch.", ("We", "I", "Bob")),
        ("Ann married Bob in May. The couple live in York.", ("The couple", "Ann", "Bob")),
        ("Ann teaches music. Bob teaches art. Both live in York.", ("Both", "Ann", "Bob")),
        ("Tom argued with Bob. The two men never spoke again.", ("The two men", "Tom", "Bob")),
        ("Boeing merged with Airbus. Together they employ thousands.", ("they", "Boeing", "Airbus")),
    ],
)
def test_two_who_were_named_apart_are_a_group(text, group, engine):
    assert groups(text, engine) == [group]


@pytest.mark.parametrize(
    "text",
    [
        "Ann and Bob met at the station. They took the train.",
        "Ann met the neighbours. They keep hens.",
        "Ann rang the plumber. They came at noon.",
        "I never met Bob. We live far from the sea.",
        "Ann met Bob. We had lunch.",
        "Boeing sued Airbus. They want damages.",
    ],
)
def test_no_group(text, engine):
    assert groups(text, engine) == []


def test_a_group_is_in_every_view():
    source, result = InputDocument("a", TEXT), resolve(TEXT)
    assert json.loads(Writer("json").piece(source, result))["groups"] == [
        {
            "mention": {"start": 28, "end": 32, "text": "They"},
            "members": [{"start": 0, "end": 3, "text": "Ann"}, {"start": 8, "end": 11, "text": "Bob"}],
        }
    ]
    assert Writer("text").piece(source, result).endswith("Ann and Bob took the train to Leeds.")
    assert "They = Ann + Bob" in Writer("pretty").piece(source, result)
    assert "<q><bdi>Ann</bdi></q> and <q><bdi>Bob</bdi></q>" in Writer("html").piece(source, result)
    lines = Writer("conllu").piece(source, result).splitlines()
    misc = {cells[1]: cells[9] for line in lines if len(cells := line.split("\t")) == 10}
    assert [misc[word] for word in ("Ann", "They", "Bob")] == [
        "Entity=(d1.e1--1)",
        "Entity=(d1.e2--1)|SplitAnte=d1.e1<d1.e2,d1.e3<d1.e2",
        "Entity=(d1.e3--1)",
    ]


def test_a_member_that_is_a_pronoun_is_rewritten_as_its_name():
    rewritten = resolve("Ann Hill was early. She met Bob. They ate, and then they left.").resolved_text
    assert rewritten.endswith("Ann Hill and Bob ate, and then Ann Hill and Bob left.")
