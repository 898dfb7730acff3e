import pytest

from tests.support import parse, pipeline


def attribute_value(text, words, attribute, **options):
    mention = next(p for p in pipeline(**options).prepare(parse(text)).mentions if p.text == words)
    found = getattr(mention, attribute)
    return found and (found.value, found.source)


@pytest.mark.parametrize(
    ("text", "words", "attribute", "expected"),
    [
        ("We hurt ourselves.", "ourselves", "person", ("first", "grammar")),
        ("The dogs barked.", "The dogs", "number", ("plural", "grammar")),
        ("Ann and Tom left.", "Ann and Tom", "number", ("plural", "grammar")),
        ("Mrs. Quill left.", "Mrs. Quill", "gender", ("female", "text")),
        ("Helen Quill left.", "Helen Quill", "gender", ("female", "names")),
        ("The widow left.", "The widow", "gender", ("female", "wordnet")),
        ("The table broke.", "The table", "animacy", ("inanimate", "wordnet")),
        ("The nurse left.", "The nurse", "gender", None),
        ("Dr. Quill left.", "Dr. Quill", "gender", None),
        pytest.param(
            "It was the postman.",
            "It",
            "animacy",
            ("animate", "text"),
            marks=pytest.mark.xfail(reason="a predicate gives its subject no attributes", strict=True),
        ),
    ],
)
def test_a_trait_has_its_source(text, words, attribute, expected):
    assert attribute_value(text, words, attribute) == expected


def test_a_surname_is_not_read_as_a_given_name():
    assert attribute_value("Helen Douglas wrote it. Douglas retired.", "Douglas", "gender") is None


def test_a_landmark_is_no_person():
    assert attribute_value("Martin Strait is stormy.", "Martin Strait", "entity_type")[0] == "place"


def test_without_knowledge_only_grammar_and_the_text_speak():
    text = "Helen met Mrs. Quill."
    assert attribute_value(text, "Helen", "gender", knowledge=False) is None
    assert attribute_value(text, "Mrs. Quill", "gender", knowledge=False) == ("female", "text")
