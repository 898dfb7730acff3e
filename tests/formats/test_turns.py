import json
import random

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


@pytest.mark.parametrize("seed", range(20))
def test_any_conversation_is_read_back(tmp_path, seed):
    chance = random.Random(seed)
    pieces = ["I left", '"role"', "},\n{", "[", "]", "\\", "é😀", "\u2028", " ", "Tom: "]
    talk = [(name, "".join(chance.choices(pieces, k=5))) for name in chance.choices(["Ann", "user"], k=4)]
    field = chance.choice(["content", "text"])
    messages = [{"role": name, field: words} for name, words in talk]
    given = chance.choice([messages, {"messages": messages}, {"turns": messages}])
    saved = json.dumps(given, indent=chance.choice([None, 2, "\t"]), ensure_ascii=chance.random() < 0.5)
    [document] = read(tmp_path, saved.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
    assert said(document) == talk


def test_a_fault_does_not_part_a_list_of_messages(tmp_path):
    lines = "[\n" + "".join(f"{json.dumps(message)},\n" for message in MESSAGES)
    assert [said(document) for document in read(tmp_path, lines + "]")] == [TALK]
    for last, complaint in (('{"role": "Ann"}]', "turn 3"), ('{"role": "Ann", "cont', "line 4")):
        [failure] = read_all(tmp_path, lines + last)
        assert complaint in failure.message


def test_a_call_to_a_tool_has_no_words_but_a_turn_without_any_is_refused(tmp_path):
    lines = [{"messages": [*MESSAGES, last]} for last in ({"role": "bot", "content": None}, {"role": "bot"})]
    document, failure = read_all(tmp_path, "\n".join(map(json.dumps, lines)))
    assert document.text.strip() == "I left.\nI stayed."
    assert "line 2" in failure.message and "turn 3" in failure.message


def test_parquet_may_hold_conversations(tmp_path):
    parquet.write_table(pyarrow.Table.from_pylist([{"id": "a", "messages": MESSAGES}]), tmp_path / "made")
    [document] = read(tmp_path, (tmp_path / "made").read_bytes())
    assert (document.id, said(document)) == ("a", TALK)


def test_messengers_export_is_read_in_order_and_without_its_photos(tmp_path):
    contents = [{"content": "I stayed."}, {"photos": []}, {"content": "Iâ\x80\x99m off."}]
    messages = [{"sender_name": "Ann", "timestamp_ms": 10 - n, **one} for n, one in enumerate(contents)]
    [document] = read(tmp_path, json.dumps({"messages": messages}))
    assert (document.text, document.warnings) == ("I’m off.\nI stayed.", ())
