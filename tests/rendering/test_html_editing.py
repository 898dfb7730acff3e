"""Edits on the page, and the corrections that they write."""

import json
from dataclasses import asdict, replace

import pytest

from kbcoref.document import Correction, Excerpt
from tests.rendering.browsing import (
    answer,
    chains,
    click,
    document,
    download,
    in_words,
    push,
    selected,
    status,
)

STORY = document(
    "😀 [Ann|1] met [Tess|2]. [She|1] took [her|1] bag. [Miss Lee|3] saw [the cook|3], and [Ann|1] paid "
    "[the maid|1]. [Tess|2] thanked [the maid|1].",
    unsure={"She": 0.4, "the cook": 0.2, "her": 0.9},
)
CHAINS = {
    "Ann": ["Ann", "She", "her", "Ann", "the maid", "the maid"],
    "Tess": ["Tess", "Tess"],
    "Miss Lee": ["Miss Lee", "the cook"],
}


def excerpt(words):
    start = STORY.text.index(words)
    return Excerpt(start, start + len(words), words)


def test_a_moved_pronoun_takes_its_followers_and_offsets_count_code_points(show):
    tab = show(STORY)
    click(tab, "She")
    push(tab, "Move to")
    tab.get_by_role("option", name="Tess").click()
    assert chains(tab)["Tess"] == ["Tess", "She", "her", "Tess"]
    same = [{"start": 16, "end": 19, "text": "She"}, {"start": 10, "end": 14, "text": "Tess"}]
    assert download(tab) == [{"document": "story.txt", "same": same}]


def test_a_moved_name_is_also_parted_from_its_old_chain(show):
    tab = show(STORY)
    click(tab, "Tess", 1)
    answer(tab, "m", "lee")
    assert in_words(download(tab)) == [("same", "Tess", "Miss Lee"), ("different", "Tess", "Tess")]


def test_a_description_keeps_its_old_link_unless_parted_from_it_and_takes_a_merged_name(show):
    tab = show(document("[Ann|1] paid [the maid|1]. Then [a girl|2] said [she|2] knew [Tess|3]."))
    click(tab, "the maid")
    answer(tab, "m", "girl")
    assert in_words(download(tab)) == [("same", "the maid", "a girl"), ("different", "the maid", "Ann")]
    click(tab, "Tess")
    answer(tab, "j", "girl")
    assert chains(tab) == {"Tess": ["the maid", "a girl", "she", "Tess"], "Ann": ["Ann"]}


def test_merge_split_and_rename_by_mouse(show):
    tab = show(STORY)
    click(tab, "Miss Lee")
    push(tab, "Merge into")
    tab.get_by_role("option", name="Tess").click()
    push(tab, "Rename")
    tab.get_by_label("New name").fill(" <b>Tess</b>  Lee ")
    push(tab.get_by_role("dialog"), "Rename")
    click(tab, "the maid", 1)
    push(tab, "Split off all 2")
    assert chains(tab) == {
        "Ann": ["Ann", "She", "her", "Ann"],
        "<b>Tess</b> Lee": ["Tess", "Miss Lee", "the cook", "Tess"],
        "the maid": ["the maid", "the maid"],
    }
    assert in_words(download(tab)) == [
        ("same", "Miss Lee", "Tess"),
        ("name", "<b>Tess</b> Lee", "Tess"),
        ("same", "the maid", "the maid"),
        ("different", "the maid", "Ann"),
    ]


def test_the_least_sure_links_come_first_and_an_answer_leads_to_the_next(show):
    tab = show(STORY)
    for key, words in [("u", "the cook"), ("u", "She"), ("Shift+U", "the cook"), ("s", "She"), ("y", "her")]:
        tab.keyboard.press(key)
        assert selected(tab) == [words]
    tab.keyboard.press("Control+z")
    assert selected(tab) == ["She"]
    assert "1 of 2" in tab.locator(".review").inner_text()
    tab.keyboard.press("y")
    answer(tab, "m", "tess")
    assert "No unsure links are left" in tab.locator(".review").inner_text()
    written = [("different", "the cook", "Miss Lee"), ("same", "She", "Ann"), ("same", "her", "Tess")]
    assert in_words(download(tab)) == written


def test_the_links_of_one_entity_can_be_checked_alone(show):
    tab = show(STORY)
    push(tab, "Unsure links")
    assert "Does “the cook” mean “Miss Lee”?" in tab.locator(".review").inner_text()
    click(tab, "Ann")
    assert "Back to “the cook”" in tab.locator(".review").inner_text()
    tab.get_by_label("Which links").select_option("selected")
    assert selected(tab) == ["She"]
    assert "1 of 2" in tab.locator(".review").inner_text()


@pytest.mark.parametrize(
    ("steps", "written"),
    [
        ([("She", "m", "tess"), ("She", "m", "lee")], [("same", "She", "Miss Lee")]),
        ([("She", "y"), ("She", "s")], [("different", "She", "Ann")]),
        ([("She", "s"), ("She", "m", "ann")], [("same", "She", "Ann")]),
        ([("Tess", "r", "A"), ("Tess", "r", "B")], [("name", "B", "Tess")]),
        (
            [("Tess", "r", "Alpha"), ("Miss Lee", "r", "Beta"), ("Miss Lee", "j", "alpha")],
            [("name", "Alpha", "Tess"), ("same", "Miss Lee", "Tess")],
        ),
        (
            [("Miss Lee", "r", "Cook"), ("Miss Lee", "s")],
            [("name", "Cook", "the cook"), ("different", "Miss Lee", "the cook")],
        ),
    ],
)
def test_a_later_edit_replaces_what_it_contradicts(show, steps, written):
    tab = show(STORY)
    for words, key, *typed in steps:
        click(tab, words)
        answer(tab, key, *typed) if typed else tab.keyboard.press(key)
    assert in_words(download(tab)) == written


def test_the_runs_own_corrections_are_kept_until_an_edit_contradicts_them(show):
    had = (
        Correction("same", (excerpt("She"), excerpt("Ann"))),
        Correction("different", (excerpt("Ann"), excerpt("Tess"), excerpt("Miss Lee"), excerpt("bag"))),
    )
    tab = show(replace(STORY, corrections=had))
    assert in_words(download(tab)) == [
        ("same", "She", "Ann"),
        ("different", "Ann", "Tess", "Miss Lee", "bag"),
    ]
    click(tab, "Miss Lee")
    answer(tab, "j", "tess")
    assert "This replaces the correction that “Ann” is not “Tess” or “Miss Lee”" in status(tab)
    written = in_words(download(tab))
    assert {("same", "She", "Ann"), ("different", "Ann", "Tess"), ("different", "Tess", "bag")} < set(written)
    assert not any(kind == "different" and {"Tess", "Miss Lee"} <= set(words) for kind, *words in written)


FAMILY = document(
    "[Emma|1] sang, and [Emma|1] drew. [Her mother|1] had died. [Tom Reed|2] missed [her|2] caresses. "
    "[Tom Reed|2] told [Mr. Peter Walsh|3], and [he|3] wept."
)


def test_a_move_does_not_join_the_two_chains(show):
    tab = show(FAMILY)
    click(tab, "Emma")
    answer(tab, "m", "walsh")
    assert chains(tab) == {
        "Mr. Peter Walsh": ["Emma", "Mr. Peter Walsh", "he"],
        "Tom Reed": ["Tom Reed", "her", "Tom Reed"],
        "Emma": ["Emma", "Her mother"],
    }


def test_a_split_takes_along_what_is_bound_to_the_mention(show):
    tab = show(FAMILY)
    click(tab, "Her mother")
    tab.keyboard.press("s")
    click(tab, "her")
    answer(tab, "m", "mother")
    click(tab, "Her mother")
    answer(tab, "j", "emma")
    assert "This replaces the correction that “Her mother” is not “Emma”" in status(tab)
    tab.keyboard.press("s")
    assert chains(tab)["Her mother"] == ["Her mother", "her"]
    assert in_words(download(tab)) == [("same", "her", "Her mother"), ("different", "Her mother", "Emma")]


def test_an_edit_says_which_correction_it_replaces(show):
    tab = show(STORY)
    click(tab, "She")
    answer(tab, "m", "tess")
    assert status(tab) == "Moved “She” to “Tess”, with 1 linked mention."
    answer(tab, "m", "lee")
    assert status(tab).endswith("This replaces the correction that “She” is “Tess”.")


@pytest.mark.parametrize(
    ("source", "target", "written"),
    [
        ("Tom Reed", "Mr. Peter Walsh", []),
        ("Mr. Peter Walsh", "Tom Reed", [("name", "Tom Reed", "Tom Reed")]),
    ],
)
def test_a_chain_keeps_its_name_when_another_is_merged_into_it(show, source, target, written):
    tab = show(FAMILY)
    click(tab, source)
    answer(tab, "j", target)
    assert list(chains(tab)) == [target, "Emma"]
    assert in_words(download(tab)) == [("same", source, target), *written]


def test_a_chain_can_lose_its_only_name_and_then_be_merged(show):
    tab = show(document("[Ann|1] left. [Tess|2] paid [the maid|1], [the girl|1] and [the cook|1]."))
    click(tab, "Ann")
    tab.keyboard.press("s")
    click(tab, "the cook")
    answer(tab, "j", "tess")
    assert chains(tab) == {"Tess": ["Tess", "the maid", "the girl", "the cook"], "Ann": ["Ann"]}


def test_a_double_click_or_a_held_key_confirms_one_link(show):
    tab = show(STORY)
    push(tab, "Unsure links")
    tab.get_by_role("button", name="Confirm").dblclick()
    assert in_words(download(tab)) == [("same", "the cook", "Miss Lee")]
    for _ in range(3):
        tab.keyboard.down("y")
    assert len(download(tab)) == 2


def test_escape_leaves_a_field_and_letters_stay_in_it(show):
    tab = show(STORY)
    click(tab, "She")
    tab.keyboard.press("/")
    tab.keyboard.press("Escape")
    assert tab.locator(":focus").all_text_contents() == selected(tab) == ["She"]
    push(tab, "Unsure links")
    tab.get_by_label("Which links").press("o")
    tab.get_by_label("Which links").press("c")
    assert tab.get_by_role("dialog").count() == 0


@pytest.mark.parametrize(("key", "typed"), [("j", "ann"), ("r", "Theresa")])
def test_the_focus_outlasts_a_merge_and_a_rename(show, key, typed):
    tab = show(STORY)
    tab.locator(".entity", has_text="Tess").click()
    answer(tab, key, typed)
    assert tab.locator(":focus").all_text_contents() == ["Tess"]


def test_the_list_of_edits_counts_those_of_other_documents(show):
    tab = show(STORY, replace(STORY, id="other.txt"))
    click(tab.locator("section").last, "She")
    tab.keyboard.press("y")
    push(tab, "Edits")
    assert "0 edits to this document, and 1 to the others" in tab.get_by_role("dialog").inner_text()


def test_a_name_loses_its_control_characters(show):
    tab = show(STORY)
    click(tab, "Tess")
    answer(tab, "r", "The\x07resa\x9b Lee")
    assert in_words(download(tab)) == [("name", "Theresa Lee", "Tess")]


def store(tab, edits):
    fingerprint = json.loads(tab.locator("section script").text_content())["fingerprint"]
    entry = [f"kbcoref-edits-1:{fingerprint}", json.dumps(edits)]
    tab.evaluate("(entry) => localStorage.setItem(...entry)", entry)
    tab.reload()


def test_the_stored_edits_of_version_0_2_0_still_open(show):
    she, tess, lee, cook = (asdict(excerpt(words)) for words in ("She", "Tess", "Miss Lee", "the cook"))
    moved = {"move": [she], "to": tess, "add": [{"same": [she, tess]}], "wrote": ["same 10-14,16-19 "]}
    named = {"to": lee, "add": [{"name": "Cook", "of": lee}], "wrote": ["name 34-42 Cook"]}
    split = {"move": [lee], "to": None, "add": [{"different": [lee, cook]}], "replaced": ["name 34-42 Cook"]}
    split["wrote"] = ["name 47-55 Cook", "different 34-42,47-55 "]
    tab = show(STORY)
    store(tab, [{"label": "An edit", "at": she, "replaced": [], **edit} for edit in (moved, named, split)])
    assert chains(tab)["Tess"] == ["Tess", "She", "her", "Tess"]
    assert chains(tab)["Cook"] == ["the cook"]
    for _ in range(3):
        push(tab, "Undo")
    assert chains(tab) == CHAINS


def test_a_stored_edit_wins_over_another_runs_correction_and_the_page_says_so(show):
    tab = show(STORY)
    click(tab, "She")
    tab.keyboard.press("s")
    tab = show(replace(STORY, corrections=(Correction("same", (excerpt("She"), excerpt("Ann"))),)))
    assert "1 correction had to be dropped" in status(tab)
    assert in_words(download(tab)) == [("different", "She", "Ann")]


def test_a_reload_keeps_the_edits_and_they_can_still_be_undone(show):
    tab = show(STORY)
    click(tab, "She")
    answer(tab, "m", "tess")
    answer(tab, "r", "Theresa")
    edited, written = chains(tab), download(tab)
    tab.reload()
    assert (chains(tab), download(tab)) == (edited, written)
    push(tab, "Undo")
    tab.keyboard.press("Control+z")
    assert (chains(tab), download(tab)) == (CHAINS, [])
    push(tab, "Redo")
    tab.keyboard.press("Control+Shift+Z")
    assert chains(tab) == edited != CHAINS
    push(tab, "Edits")
    push(tab, "Undo all")
    tab.reload()
    assert chains(tab) == CHAINS


def test_edits_belong_to_one_document_and_text_and_the_file_has_every_documents(show):
    other = replace(STORY, id="other.txt")
    for one in (STORY, other):
        tab = show(one)
        assert chains(tab) == CHAINS
        click(tab, "Tess")
        answer(tab, "r", "Theresa")
    assert chains(show(replace(STORY, text=f"{STORY.text} More."))) == CHAINS
    between = [replace(STORY, id=f"{number}.txt") for number in range(30)]
    assert [one["document"] for one in download(show(STORY, *between, other))] == ["story.txt", "other.txt"]


def test_two_tabs_do_not_overwrite_each_others_edits(show):
    tab = show(STORY)
    second = tab.context.new_page()
    second.goto(tab.url)
    click(second, "Tess")
    answer(second, "r", "Theresa")
    tab.locator(".entity", has_text="Theresa").wait_for()
    click(tab, "She")
    tab.keyboard.press("y")
    tab.reload()
    assert in_words(download(tab)) == [("name", "Theresa", "Tess"), ("same", "She", "Ann")]


def test_a_notebooks_frame_has_no_storage_and_says_so_but_edits_work(show):
    tab = show(source=f"<meta charset='utf-8'>{STORY._repr_html_()}")
    frame = tab.frame_locator("iframe")
    assert not frame.get_by_role("alert").is_visible()
    click(frame, "She")
    answer(tab, "m", "tess")
    assert "cannot keep your edits" in frame.get_by_role("alert").inner_text()
    assert in_words(download(tab, frame)) == [("same", "She", "Tess")]
    push(frame, "Edits")
    assert '"same"' in frame.locator("textarea").input_value()
