import html
import random
import textwrap

import pytest

from tests.formats.documents import read_all, said
from tests.formats.samples import read

SRT = "1\n00:00:01,000 --> 00:00:02,000\nI met Mary\n\n2\n00:00:02,000 --> 00:00:03,000\nJones in\n1990\n"


def vtt(*cues):
    timed = (
        f"id-{n}\n00:{n:02}.000 --> 00:{n + 1:02}.000 align:start\n{cue}\n\n" for n, cue in enumerate(cues)
    )
    return "WEBVTT - a talk\nKind: captions\n\nNOTE it\nis a note\n\nSTYLE\n::cue {}\n\n" + "".join(timed)


@pytest.mark.parametrize(
    "content",
    [
        SRT,
        "\n\n" + SRT.replace("\n", " \r\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n\n", "\n"),
        SRT.replace(",000", ".0").encode("utf-16"),
        SRT.replace("I met", "{\\an8}<i>I <font color='red'>met</font></i>"),
        SRT.replace("Mary", "Mary...").replace("Jones", "[door slams]\n...Jones"),
        vtt("I met <c.red>Mary</c>", "Jones&nbsp;in\n1990"),
        vtt(" \nI<00:00:00.500><c> met</c> Mary", "I met Mary\n ", "I met Mary\nJones in 1990"),
    ],
)
def test_a_sentence_runs_across_cues(tmp_path, content):
    assert read(tmp_path, content)[0].text == "I met Mary Jones in 1990"


@pytest.mark.parametrize(
    "cues",
    [
        ["<v Ann Lee>I met Mary</v>", "<v Ann\u00a0Lee>Jones.</v>", "<v.loud Tom>Did you?</v>"],
        ["<v Ann Lee>I met Mary", "Jones.</v> <v Tom>Did\nyou?"],
        ["<v Ann Lee>\nI met Mary Jones.", "<v Tom>Did you?"],
        ["Ann Lee (she/her): I met Mary", "Ann Lee (she/her): Jones.", "Tom: Did you?"],
    ],
)
def test_voices_and_labels_are_speakers(tmp_path, cues):
    assert said(read(tmp_path, vtt(*cues))[0]) == [("Ann Lee", "I met Mary Jones."), ("Tom", "Did you?")]


@pytest.mark.parametrize("seed", range(20))
def test_any_talk_is_read_back_however_it_is_cut(tmp_path, seed):
    chance = random.Random(seed)
    words = ["I", "sold", "Zoë’s", "AT&T", "3>2", "boat.", "12", "NOTE"]
    names = chance.sample(["Ann Lee", "Tom O'Neil", "Zoë"], 3)
    talk = [(name, " ".join(chance.choices(words, k=9))) for name in names]
    shape = chance.choice(["<v {}>{}</v>", "<v {}>{}", "{}: {}"])
    cues = [
        shape.format(name, html.escape(piece))
        for name, turn in talk
        for piece in textwrap.wrap(turn, chance.randint(8, 40))
    ]
    assert said(read(tmp_path, vtt(*cues))[0]) == talk


def test_a_dash_or_a_rare_label_begins_a_paragraph(tmp_path):
    [document] = read(tmp_path, vtt("- Go.\n- Why?", "It is late.", "TOM: I know.", "So: go."))
    assert document.text.startswith("Go.\n\nWhy? It is late.\n\nTOM: I know.")


def test_a_bad_time_is_named_and_not_dropped(tmp_path):
    [failure] = read_all(tmp_path, SRT.replace("00:00:03,000", "soon"))
    assert "sample, line 6: '00:00:02,000 --> soon' is no cue's time" in failure.message


def test_prose_is_no_subtitles(tmp_path):
    assert "--from text" in read_all(tmp_path, "Ann left.", "a.srt")[0].message


@pytest.mark.parametrize(
    ("cues", "text"),
    [
        (["a", "a\nb", "a\nb\nc", "b\nc\nd"], "a b c d"),
        (["No.", "No.", "No."], "No. No. No."),
    ],
)
def test_rolling_lines_come_once_and_repeated_words_stay(tmp_path, cues, text):
    assert read(tmp_path, vtt(*cues))[0].text == text
