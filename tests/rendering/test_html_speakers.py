"""Mending who speaks, on the page."""

import re
from dataclasses import replace

from kbcoref.document import Speaker
from tests.rendering.browsing import (
    answer,
    chains,
    click,
    conversation,
    download,
    in_words,
    margin,
    push,
    status,
)
from tests.support import resolve

TALK = conversation(
    "[Ann|1] met [Bob|2] and [the guard|3].\n\n“Well,” said [Ann|1].\n\n“[I|1] am late.”\n\n"
    "“So am [I|2].”\n\n“Are [you|2] cold?”\n\n“No,” said [Bob|2].\n\n“Tickets!”",
    [(1, 2), (1, 2), (2, 1), (1, 2), (2, 1), (None, None)],
    [0.99, 0.4, 0.6, 0.7, 0.99, None],
)
DRAFTED = ["Ann", "Ann", "Bob", "Ann", "Bob", ""]
MENDED = ["Ann", "Bob", "Ann", "Bob", "Bob", ""]


def test_a_speaker_is_mended_from_the_margin_and_the_doubtful_turns_around_it_follow(show):
    tab = show(TALK)
    assert margin(tab) == DRAFTED
    tab.get_by_label("Said by Ann: confidence 0.40").click()
    tab.get_by_role("option", name="Bob").click()
    assert margin(tab) == MENDED
    assert status(tab) == "Gave “I am late.” to “Bob”. 2 other turns followed."
    assert chains(tab) == {"Ann": ["Ann", "Ann", "I", "you"], "Bob": ["Bob", "I", "Bob"]}
    start = TALK.text.index("“I am")
    speaker = {"start": 8, "end": 11, "text": "Bob"}
    assert download(tab) == [
        {"document": "story.txt", "speaker": speaker, "of": {"start": start, "end": start + 12}}
    ]
    push(tab, "Undo")
    assert margin(tab) == DRAFTED


def test_a_speaker_is_mended_from_a_mentions_card(show):
    tab = show(TALK)
    click(tab, "you")
    assert "Ann to Bob confidence 0.70" in tab.locator("dl").inner_text()
    push(tab, "Speaker")
    tab.get_by_role("option", name="Bob").click()
    assert margin(tab) == MENDED


def test_by_keyboard_a_turn_without_a_speaker_gets_one_who_is_in_no_chain(show):
    turns = TALK.draft.turns
    guard = replace(turns[0], speaker=Speaker("the guard", 2))
    tab = show(replace(TALK, draft=replace(TALK.draft, turns=(guard, *turns[1:]))))
    assert "the guard" not in tab.locator(".m").all_text_contents()
    tab.keyboard.press("t")
    tab.keyboard.press("Shift+T")
    answer(tab, "w", "guard")
    assert margin(tab)[-1] == "the guard"
    assert chains(tab)["the guard"] == ["the guard"]
    assert in_words(download(tab)) == [("speaker", "the guard")]


def test_a_moved_i_mends_its_turn_and_goes_back_if_the_turn_does(show):
    tab = show(TALK)
    click(tab, "I")
    answer(tab, "m", "bob")
    assert margin(tab) == MENDED
    assert "3 turns changed speaker" in status(tab)
    answer(tab, "w", "ann")
    assert margin(tab) == DRAFTED
    assert "This replaces the correction that “I” is “Bob”" in status(tab)


def test_a_confirmed_i_holds_its_turn(show):
    tab = show(TALK)
    click(tab, "I", 1)
    tab.keyboard.press("y")
    click(tab, "I")
    answer(tab, "w", "bob")
    assert margin(tab) == ["Ann", "Bob", *DRAFTED[2:]]


def test_doubtful_speakers_are_reviewed_least_sure_first(show):
    tab = show(TALK)
    push(tab, "Unsure links")
    for question, words, key in [("Ann", "I am late", "y"), ("Bob", "So am I", "u"), ("Ann", "Are you", "u")]:
        assert f"Does “{question}” say this?" in tab.locator(".review").inner_text()
        assert words in tab.locator(".turn").inner_text()
        tab.keyboard.press(key)
    assert "Who says this?" in tab.locator(".review").inner_text()
    assert (margin(tab), in_words(download(tab))) == (DRAFTED, [("speaker", "Ann")])


def test_each_turn_of_a_chat_has_its_own_label_beside_it(show):
    tab = show(resolve("Alice: I baked a cake.\nBob: Did you?\nAlice: I did.\nBob: I envy you."))
    assert margin(tab) == ["Alice", "Bob", "Alice", "Bob"]
    labels = [label.bounding_box() for label in tab.locator("[data-turn]").all()]
    lines = [mark.bounding_box() for mark in tab.locator(".m", has_text=re.compile("Alice|Bob")).all()]
    for label, line in zip(labels, lines, strict=True):
        assert abs(label["y"] - line["y"]) < 10
        assert label["x"] + label["width"] <= line["x"]
