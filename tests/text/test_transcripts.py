import pytest

from kbcoref.text.transcripts import find_turns
from tests.support import parse


def speakers(text):
    return [turn.speaker for turn in find_turns(text, {"Ines", "Tom", "Mark"}.__contains__)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ines: I sold the boat.\nTom: Did you?", ["Ines", "Tom"]),
        ("Ines: The boat sank.\r\n\r\nMark: It was old.", ["Ines", "Mark"]),
        ("Ines: I sold the boat. Tom: Did you? Ines: Yes.", ["Ines", "Tom", "Ines"]),
        ("Ines: I sold the boat.", ["Ines"]),
        ("A talk at the pier\n\nQ: Who sold it?\nA: I did.", ["Q", "A"]),
        ("**Dr. Reed:** I sold it.\n\n**Ines Duarte**: You did?", ["Dr. Reed", "Ines Duarte"]),
        ("[00:01] Speaker 1: I sold it\n[00:04] Speaker 2 (laughing): you did", ["Speaker 1", "Speaker 2"]),
        ("INES:\nI sold it.\n\nTOM:\nWhy?\n\nInes:\nIt leaked.", ["INES", "TOM", "INES"]),
        ("ines: i sold it\ntom: you did", ["ines", "tom"]),
    ],
)
def test_transcripts(text, expected):
    assert speakers(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The boat was sold.\n\nNote: I never saw it.",
        "Note: I never saw it.\nWarning: You may slip.",
        "From: Ines\nTo: Tom\nSubject: my boat\n\nI sold it.",
        "Keel: the spine of a boat.\nMast: the pole for its sail.",
        "Weather: I hear that it will rain.",
        "She said this: I sold it.\nHe said that: You did.",
        "Step 1: Wash your boat.\nStep 2: Dry your boat.",
        "Ines: I sold it.\n\n" + "The story went on.\n\n" * 10,
    ],
)
def test_prose_with_colons(text):
    assert speakers(text) == []


def test_a_label_is_a_sentence_of_its_own():
    parsed = parse("DR. REED: I sold it. It leaked\nand sank\nInes: You did\n\n# Later\nNobody came.")
    assert [
        (s.paragraph, s.speaker, s.is_speaker_label, parsed.words(s.first, s.last)) for s in parsed.sentences
    ] == [
        (0, "DR. REED", True, "Dr. Reed"),
        (0, "DR. REED", False, "I sold it."),
        (0, "DR. REED", False, "It leaked and sank"),
        (1, "Ines", True, "Ines"),
        (1, "Ines", False, "You did"),
        (2, None, False, "Later"),
        (3, None, False, "Nobody came."),
    ]
    (root,) = parsed.sentences[0].roots
    assert (root.text, root.tag, root.entity.type, root.left_edge) == ("Reed", "NNP", "person", 0)
