import json

import pyarrow
import pytest
from pyarrow import parquet

from kbcoref.formats.python_values import as_document
from tests.formats.documents import read_all, said
from tests.formats.samples import read

TALK = [("Ann", "I left."), ("Tom", "I stayed.")]
MESSAGES = [{"role": name, "content": words} for name, words in TALK]


@pytest.mark.parametrize(
    "given",
    [
        MESSAGES,
        {"messages": MESSAGES},
        {"turns": MESSAGES, "text": "Other words."},
        {"turns": [], "text": "", "messages": MESSAGES},
        {"turns": [{"role": name, "text": words} for name, words in TALK]},
        {"conversations": [{"from": name, "value": words} for name, words in TALK]},
        {"messages": [{"role": "user", "name": name, "content": words} for name, words in TALK]},
        {"messages": [{"author": {"name": name}, "content": words} for name, words in TALK]},
        {
            "messages": [
                {"role": n, "content": [{"type": "image"}, {"type": "text", "text": w}]} for n, w in TALK
            ]
        },
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_a_conversation_under_any_usual_names(tmp_path, given, indent):
    [document] = read(tmp_path, json.dumps(given, indent=indent), "a.json")
    assert said(document) == said(as_document(given, "a")) == TALK


@pytest.mark.parametrize("other", [{"turns": []}, {"turns": None}, {"messages": 3}, {"messages": MESSAGES}])
def test_a_text_is_not_erased(tmp_path, other):
    given = {"text": "Ann left."} | other
    assert read(tmp_path, json.dumps(given))[0].text == as_document(given, "a").text == "Ann left."
    assert read(tmp_path, json.dumps({"body": "Ann left.", "turns": []}))[0].text == "Ann left."


def test_a_call_to_a_tool_has_no_words_but_a_turn_without_any_is_refused(tmp_path):
    lines = [{"messages": [*MESSAGES, last]} for last in ({"role": "bot", "content": None}, {"role": "bot"})]
    document, failure = read_all(tmp_path, "\n".join(map(json.dumps, lines)))
    assert document.text.strip() == "I left.\nI stayed."
    assert "line 2" in failure.message and "turn 3" in failure.message


def test_parquet_may_hold_conversations(tmp_path):
    parquet.write_table(pyarrow.Table.from_pylist([{"id": "a", "messages": MESSAGES}]), tmp_path / "made")
    [document] = read(tmp_path, (tmp_path / "made").read_bytes())
    assert (document.id, said(document)) == ("a", TALK)
