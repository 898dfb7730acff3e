"""Which names become entities, under what type, and by which of their names."""

from dataclasses import replace

import pytest

import kbcoref
from kbcoref.document import Chain, Mention, Span
from kbcoref.named import is_named
from tests.support import resolve


def chain_of(text, name):
    return next(chain for chain in resolve(text, singletons=True).chains if name in chain.name)


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("LLM", None, False),
        ("str", None, False),
        ("False", None, False),
        ("KPI", "product", False),
        ("PTA", "organization", True),
        ("NATO", "organization", True),
        ("pandas", "product", True),
        ("Quorvex", None, True),
    ],
)
def test_jargon_is_no_named_thing(name, kind, expected):
    mention = Mention(0, len(name), name, "name", Span(0, len(name)), None, ())
    assert is_named(Chain(name, [mention], None, (), kind, None)) == expected


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Tabulo is a Python library for tables. Install Tabulo with pip.", "Tabulo", "product"),
        ("Drava released CodePal last week. CodePal runs on phones and laptops.", "Drava", "organization"),
        ("Photoshop launched slowly on my laptop.", "Photoshop", "product"),
        ("The Bexley Hall is a library in Leeds. It opened in 1900.", "Bexley", "facility"),
        (
            "Norvik Bank cut its rates on Monday. The lender said that it had no choice.",
            "Norvik",
            "organization",
        ),
        ("Olaf Norvik lent us the money. The lender said that he had no choice.", "Norvik", "person"),
    ],
)
def test_a_noun_is_read_in_the_light_of_the_name(text, name, kind):
    assert chain_of(text, name).type == kind


def test_an_office_that_one_text_repeats_is_nobodys_usual_name():
    text = "Helen Varga became Deputy Mayor in 2019. She opened a school."
    result = resolve(text, singletons=True)
    (varga,) = (chain for chain in result.chains if chain.name == "Helen Varga")
    office = Mention(19, 31, "Deputy Mayor", "name", Span(26, 31), None, ())
    chains = [
        replace(varga, other_names=("Deputy Mayor",)),
        Chain("Deputy Mayor", [office], None, (), None, None),
    ]
    assert "Helen Varga" in [
        entity.name for entity in kbcoref.find_entities([replace(result, chains=chains)])
    ]
