"""Exported chats and meetings give the turns of the same talk typed plainly."""

import random

import pytest

from kbcoref.text.blocks import blocks
from kbcoref.text.transcripts import find_turns
from tests.support import check

TALK = [("Ann Lee", "I sold my boat."), ("Tom Baker", "Note: I bought it."), ("Ann Lee", "You did?")]
SHAPES = [
    "12/03/2024, 10:01 - {}: {}\n",
    "3/12/24, 9:01\u202fPM - {}: {}\n",
    "12/03/2024,10:01  -  {}:  {}\n",
    "12.03.24, 10:01 - {}: {}\r\n",
    "2024-03-12, 10:01 a.m. - {}: {}\n",
    "12/3/24 10:01 p. m. - {}: {}\n",
    "12-03-2024 10.01 - {}: {}\n",
    "12 Mar 2024, 10:01 - {}: {}\n",
    "Mar 12, 2024, 10:01 AM - {}: {}\n",
    "[12/03/2024, 10:01:05] {}: {}\r\n",
    "\u200e[3/12/24, 9:01:05\u202fAM] ~\u202f{}: {}\n",
    "[10:01, 12/03/2024] {}: {}\n",
    "[12/03, 10:01 am] {}: {}\n",
    "10:01:05 From {} to Everyone: {}\n",
    "10:01:05\t From  {} : {}\n",
    "2024-03-12 10:01:05 From {} To Everyone:\n\t{}\n",
    "00:01:05\t{}:\t{}\n",
    "[{}] 10:01:05\n{}\n\n",
    "{}   0:03\n{}\n\n",
    "{} 0:03\n{}\n",
    "{} (Guest)  1:02:03\r\n{}\r\n",
    "{} 10:01 AM\n{}\n",
    "[3/12 10:01 AM] {}\n{}\n\n",
    "12/03/2024, 10:01 in the morning - {}: {}\n",
    "12.03.24, 3:01 nachm. - {}: {}\n",
    "2024/3/12 上午10:01 - {}: {}\n",
    "00:00:03 {}\n{}\n\n",
    "{}\n0:03\n{}\n\n",
    "0:0:1.50 --> 0:0:3.120\n{}\n{}\n\n",
]


def turns(text):
    return find_turns(text, {"Ann", "Tom", "John", "Mark"}.__contains__)


def said(text):
    found = list(blocks(text, turns(text)))
    assert all(
        block.words.text == block.speaker for block in found if block.is_label and block.speaker.isascii()
    )
    return [(block.speaker, block.words.text) for block in found if not block.is_label]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_turns(shape):
    assert said("".join(shape.format(*turn) for turn in TALK)) == TALK


@pytest.mark.parametrize("shape", SHAPES)
def test_any_talk_is_read_back(shape):
    chance = random.Random(shape)
    sentences = ["I left at 10:30.", "Tom: did you?", "We sold it.", "It cost me 3.50, you know."]
    for _ in range(10):
        names = chance.choices(["Ann Lee", "Tom O'Neil", "Zoë van Dijk"], k=chance.randint(4, 9))
        talk = [(name, " ".join(chance.sample(sentences, 2))) for name in names]
        assert said("".join(shape.format(*turn) for turn in talk)) == talk


def test_whatsapp_has_notices_odd_names_and_messages_of_several_lines():
    text = """1/2/24, 10:00 - Messages and calls are end-to-end encrypted. No one can read them.
1/2/24, 10:01 - Mum ❤: I baked.
Tom: you may have some.
1/2/24, 10:02 - Mum ❤ added you
1/2/24, 10:02 - Mum ❤: <Media omitted>
1/2/24, 10:03 - \u202a+44 7700 900123\u202c: I will.
1/2/24, 10:04 - Mum ❤: Good.
1/2/24, 10:05 - You left"""
    assert said(text) == [
        ("Mum ❤", "I baked."),
        ("Mum ❤", "Tom: you may have some."),
        ("+44 7700 900123", "I will."),
        ("Mum ❤", "Good."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-12 10:01:05 - ERROR: I failed.\n2024-03-12 10:01:06 - ERROR: I failed again.",
        "12/03/2024, 10:00 - Flight: to Paris\n12/03/2024, 14:00 - Hotel: near the station",
        "12 March, 10:00 - Ann left. She was late.\n12 March, 11:00 - Tom came. He was early.",
        "John 3:16\nYou know that I love you.\n\nMark 4:2\nHe taught them, as I do.",
        "Opening Remarks  9:00\nThe chair speaks.\n\nCoffee Break  10:30\nIn the hall.",
        "Opening Remarks\n9:00\nThe chair speaks.\n\nCoffee Break\n10:30\nIn the hall.",
        "00:00:00 Opening Credits\nA ship sails.\n\n00:02:10 The Storm\nIt sinks.",
    ],
)
def test_other_timed_lines_are_no_chat(text):
    assert turns(text) == []


def test_each_speaker_has_their_own_i(engine):
    check(
        "12/03/2024, 10:01 - [Ann Lee|1]: [I|1] sold [my|1] boat.\n"
        "12/03/2024, 10:02 - [Tom Baker|2]: [I|2] bought [my|2] car.\n"
        "12/03/2024, 10:03 - [Ann Lee|1]: [I|1] know.",
        engine=engine,
    )


@pytest.mark.parametrize(
    "label",
    [
        "[10:01] <{}> ",
        "2024-03-12 10:01:05 <@{}> ",
        "<{}> ",
        "[3/12/2024 10:01 AM] {}\n",
        "{} — Today at 10:01 AM\n",
        "{}  10:01 AM\n",
    ],
)
def test_irc_discord_and_slack_name_speakers_by_their_handles(label):
    talk = [("tilda_v", "I sold my boat."), ("osric99", "I lost my keys."), ("tilda_v", "I have them.")]
    text = "".join(f"{label.format(name)}{words}\n" for name, words in talk)
    turns = find_turns(text, lambda name: False)
    assert [(turn.speaker, text[slice(*turn.span)].strip()) for turn in turns] == talk
