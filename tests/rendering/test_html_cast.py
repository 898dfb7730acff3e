"""Who is in a text, where, and saying what."""

import pytest

from kbcoref.english.books import find_chapters
from tests.rendering.browsing import answer, click, document, listed, margin, push, selected

FILLER = "The rain went on. " * 30
TALK = (
    "😀 [Ann|1] met [Bob|2].\r\n\r\n“Good 😀\r\nmorning, [Bob|2],” said [Ann|1].\r\n\r\n“Is it?”\r\n\r\n"
    "“It is.\r\n\r\nQuite so,” said [Miss Lee|3], and [she|3] left. “Tickets!” “Who spoke?”"
)
TURNS = [(1, 2), (2, 1), (3, 2), ("the guard", 1), (None, None)]


def quotations(tab):
    return tab.locator(".quotations span").all_text_contents()


def book():
    places = {3: "[Zoë|2] came.", 9: "[Zoë Hart|2] went, and [she|2] wept."}
    return document(
        "".join(f"CHAPTER {n}\n\n[Ann|1] woke. {FILLER}{places.get(n, '')}\n\n" for n in range(1, 13))
    )


@pytest.mark.parametrize(
    ("query", "names"),
    [("zoe", ["Zoë"]), ("HART", ["Zoë"]), ("female", ["Zoë"]), ("male", []), ("person", ["Ann", "Zoë"])],
)
def test_entities_are_found_by_any_name_or_trait(show, query, names):
    tab = show(book())
    assert listed(tab) == ["1 Ann 12 person", "2 Zoë 3 female · also Zoë Hart"]
    tab.keyboard.press("/")
    tab.keyboard.type(query)
    assert tab.locator(".entity bdi").all_text_contents() == names


def test_the_chart_of_appearances_leads_to_a_chapter(show):
    tab = show(book())
    answer(tab, "/", "zoe")
    strip = tab.get_by_role("slider")
    assert strip.get_attribute("aria-valuetext") == "Chapter 3: 1 mention"
    strip.press("ArrowRight")
    assert strip.get_attribute("aria-valuetext") == "Chapter 9: 2 mentions"
    strip.press("Enter")
    assert selected(tab) == ["Zoë Hart"]
    assert 0 < tab.locator(".selected").bounding_box()["y"] < tab.viewport_size["height"]
    push(tab, "Overview")
    tab.get_by_role("dialog").get_by_label("Where Zoë appears").click(position={"x": 2, "y": 5})
    assert selected(tab) == ["Zoë"]


def test_a_characters_quotations_are_listed_and_lead_to_the_text(show):
    tab = show(document(TALK, turns=TURNS))
    assert margin(tab) == ["Ann", "Bob", "Miss Lee", "the guard", ""]
    click(tab, "Bob", 1)
    assert "Said by\nAnn to Bob" in tab.locator("dl").inner_text()
    assert quotations(tab) == ["“Is it?”"]
    assert tab.locator("[aria-pressed]").all_text_contents() == ["Ann 2", "Miss Lee 1"]
    push(tab, "Ann 2")
    assert quotations(tab) == ["“Good 😀 morning, Bob,”", "“Is it?”"]
    click(tab, "Miss Lee")
    assert quotations(tab) == ["“It is. Quite so,”"]
    tab.keyboard.press("q")
    tab.keyboard.press("Enter")
    assert tab.evaluate("[...CSS.highlights.get('quotation')].join()").split() == "“It is. Quite so,”".split()
    tab.locator(".entity", has_text="the guard").click()
    assert quotations(tab) == ["“Tickets!”"]


def test_who_speaks_to_whom_follows_a_merge(show):
    tab = show(document(TALK, turns=TURNS))
    click(tab, "Miss Lee")
    answer(tab, "j", "ann")
    tab.keyboard.press("o")
    labels = tab.locator("table button").evaluate_all("cells => cells.map((cell) => cell.ariaLabel)")
    assert labels == ["Ann to Bob: 2 quotations", "Bob to Ann: 1 quotation", "the guard to Ann: 1 quotation"]
    push(tab, "Ann to Bob")
    assert len(quotations(tab)) == 3


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("headings", "titles"),
    [
        (["Chapter 1", "Chapter II. The Fall", "Chapter Twenty-One"], None),
        (["I", "II."], None),
        (["# Rain", "## Sun"], ["Rain", "Sun"]),
        (["BOOK I\n\nChapter 1", "BOOK II\n\nChapter 1"], ["Book I, Chapter 1", "Book II, Chapter 1"]),
        (["Chapter 1\n\nChapter 2\n\nChapter 1", "Chapter 2"], ["Chapter 1", "Chapter 2"]),
        (["Part two was dull.", "Book it.", "I said so.", "It is in\nChapter 3"], []),
    ],
)
def test_chapters_are_known_by_their_headings(headings, titles, newline):
    text = "".join(f"{heading}\n\n{FILLER}\n\n" for heading in headings).replace("\n", newline)
    assert [chapter.title for chapter in find_chapters(text)] == (headings if titles is None else titles)
