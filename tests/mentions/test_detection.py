import pytest

from kbcoref.document import Span
from kbcoref.mentions.detection import find_candidates
from kbcoref.mentions.filters import FILTER_NAMES
from tests.support import parse


def candidates(text):
    return {mention.text: mention for mention in find_candidates(parse(text))}


def mentions(text):
    return [mention.text for mention in find_candidates(parse(text)) if mention.excluded is None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She sold her old car.", ["She", "her old car", "her"]),
        ("Ann and Tom left.", ["Ann and Tom", "Ann", "Tom"]),
        ("Ann's dog barked.", ["Ann's dog", "Ann's"]),
        ("The roof of the barn fell.", ["The roof of the barn", "the barn"]),
        ("They dredged the Boston harbour.", ["They", "the Boston harbour", "Boston"]),
        ("Ann Hill, a lawyer, resigned.", ["Ann Hill, a lawyer"]),
        ("The man who called was angry.", ["The man who called"]),
        ("They moved to Austin, Texas.", ["They", "Austin", "Texas"]),
        ("That is true.", ["That"]),
    ],
)
def test_mentions_come_in_order_with_the_longer_first(text, expected):
    assert mentions(text) == expected


FILTERED = [
    ("relative-pronoun", "The man who called left.", "who"),
    ("pleonastic", "It is clear that we lost.", "It"),
    ("appositive", "Ann Hill, a lawyer, resigned.", "a lawyer"),
    ("nationality", "Several German banks failed.", "German"),
    ("inside-name", "The Bank of England cut rates.", "England"),
    ("modifier", "The kitchen table broke.", "kitchen"),
    ("quantity", "Prices rose by 12 percent.", "12 percent"),
    ("quantifier", "We saw nothing.", "nothing"),
    ("partitive", "Hundreds of people came.", "people"),
    ("stop-word", "We gave thanks.", "thanks"),
]


@pytest.mark.parametrize(("name", "text", "words"), FILTERED)
def test_a_filter_leaves_its_name_on_the_candidate(name, text, words):
    assert candidates(text)[words].excluded == name


def test_every_filter_has_an_example():
    assert {name for name, _, _ in FILTERED} == set(FILTER_NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "It was snowing.",
        "It started to rain.",
        "It seems that they left.",
        "It is said that the Romans came.",
        "It is important to sleep.",
        "It takes an hour to get there.",
        "It is cold outside.",
        "It looks like rain.",
        "It was Ann who called.",
        "The map made it easy to find the way.",
    ],
)
def test_an_empty_it_is_no_mention(text):
    assert "it" not in [words.lower() for words in mentions(text)]


@pytest.mark.parametrize("text", ["It is heavy.", "It was built in 1900.", "It seems old.", "They made it."])
def test_other_uses_of_it_are_mentions(text):
    assert "it" in [words.lower() for words in mentions(text)]


@pytest.mark.parametrize(
    ("text", "words", "title", "name"),
    [
        ("President Angela Moreau spoke.", "President Angela Moreau", "president", "Angela Moreau"),
        ("Mrs. Hill's cat slept.", "Mrs. Hill's", "mrs", "Hill"),
        ("The University of Oslo is old.", "The University of Oslo", "", "University of Oslo"),
        ("They reached the city of Oslo.", "the city of Oslo", "", "Oslo"),
        ("General Motors grew.", "General Motors", "", "General Motors"),
        ("Mr. and Mrs. Hill left.", "Mr.", "mr", "Hill"),
    ],
)
def test_a_name_is_parted_from_its_title_and_article(text, words, title, name):
    mention = candidates(text)[words]
    assert (mention.title, mention.name) == (title, name)


def test_brackets_in_a_span_are_balanced():
    assert "The Harbor Committee (HC)" in mentions("The Harbor Committee (HC) met on Monday.")


def test_given_spans_are_the_only_mentions_and_pass_every_filter():
    text = "It is clear that Ann and Tom left early."
    words = ["It", "Ann and Tom", "Tom", "left early"]
    given = [Span(text.index(word), text.index(word) + len(word)) for word in words]
    found = find_candidates(parse(text), given[::-1] + given)
    assert [(mention.text, mention.excluded) for mention in found] == [(word, None) for word in words]
    assert found[1].members == [found[2]]
