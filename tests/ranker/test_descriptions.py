"""What the ranker is told of a description and a name."""

import numpy as np
import pytest

from kbcoref.ranker.descriptions import DESCRIPTION_COLUMNS, describe_fits
from tests.ranker.support import described


def told(text, later, earlier):
    facts, _ = described(text)
    i, j = (np.array([[m.text for m in facts.mentions].index(words)]) for words in (later, earlier))
    return {name: DESCRIPTION_COLUMNS[name][codes[0]] for name, codes in describe_fits(facts, i, j)}


@pytest.mark.parametrize(
    ("name", "noun", "place"), [("Lufthansa", "known", "same"), ("Microsoft", "other", "different")]
)
def test_from_the_cache(name, noun, place):
    found = told("Lufthansa sued Microsoft. The German airline lost.", "The German airline", name)
    assert (found["description's noun"], found["description's place"]) == (noun, place)


@pytest.mark.parametrize(("town", "place"), [("Bristol", "same"), ("Tokyo", "different")])
def test_from_the_text(town, place):
    text = f"Quorvex, a Bristol-based insurer, lost money. The {town}-based insurer cut jobs."
    found = told(text, f"The {town}-based insurer", "Quorvex, a Bristol-based insurer")
    assert (found["description's noun"], found["description's place"]) == ("stated", place)


@pytest.mark.parametrize(("name", "fit"), [("Lufthansa", "fitting"), ("Microsoft", "other")])
def test_a_name_after_its_description(name, fit):
    text = "The airline is in trouble. Lufthansa owes Microsoft a million."
    assert told(text, name, "The airline")["name after description"] == fit


def test_two_names_are_not_compared():
    assert set(told("Lufthansa sued Microsoft.", "Microsoft", "Lufthansa").values()) == {"not compared"}
