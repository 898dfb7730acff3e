"""What the shipped reader makes of names."""

import pytest

from kbcoref.english.entity_types import NUMERIC
from kbcoref.inputs import InputDocument
from tests.support import pipeline


def names(text, **options):
    parse = pipeline(**options).parse(InputDocument("test", text))
    return {parse.words(one.first, one.last): one.type for one in parse.entities if one.type not in NUMERIC}


def test_a_name_comes_whole_with_nothing_inside_it():
    assert list(names("She studied at Queen's University and joined Builders Trust.")) == [
        "Queen's University",
        "Builders Trust",
    ]


def test_a_product_is_not_its_maker():
    assert names("Tolvane Labs has released QuickSift.") == {
        "Tolvane Labs": "organization",
        "QuickSift": "product",
    }


def test_jargon_is_no_name():
    assert names("Our CFO asked why the API was slow.") == {}


@pytest.mark.parametrize("kind", ["product", "organization", "person", "place"])
def test_a_listed_name_is_found_and_has_the_lexicons_type(kind):
    assert names("We asked about Blue Spoon again.", lexicon={"Blue Spoon": {"types": [kind]}}) == {
        "Blue Spoon": kind
    }


def test_a_listed_name_is_not_found_in_ordinary_words():
    assert names("We found a blue spoon.", lexicon={"Blue Spoon": {"types": ["product"]}}) == {}


def test_a_known_name_is_not_cut_at_its_small_word():
    assert list(names("They flew to the Kingdom of Tonga.")) == ["Kingdom of Tonga"]
    assert list(names("They met the King of Tonga.")) == ["Tonga"]
