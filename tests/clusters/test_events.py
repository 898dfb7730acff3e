import json

import pytest

from kbcoref.formats.writing import Writer
from kbcoref.inputs import InputDocument
from tests.support import resolve


@pytest.mark.parametrize(
    ("text", "pronoun", "verb"),
    [
        ("The ministers resigned. It was a shock.", "It", "resigned"),
        ("Prices doubled in May. This worried the farmers.", "This", "doubled"),
        ("Ann said that the pipes burst. That explains the damp.", "That", "burst"),
    ],
)
def test_an_event_is_linked_in_a_corpus_and_left_alone_in_text(text, pronoun, verb, engine):
    result = resolve(text, engine=engine)
    assert [(event.mention.text, event.verb.text) for event in result.events] == [(pronoun, verb)]
    assert result.resolved_text == text
    written = json.loads(Writer("e2e").piece(InputDocument("a", text), result))
    words = [word for sentence in written["sentences"] for word in sentence]
    assert [[words[first] for first, _ in chain] for chain in written["predicted_clusters"]] == [
        [verb, pronoun]
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Ann bought a lamp. It works well.",
        "The ministers resigned. It was raining.",
        "Come in. This is my kitchen.",
        "This worried the farmers.",
    ],
)
def test_no_event(text, engine):
    assert resolve(text, engine=engine).events == ()
