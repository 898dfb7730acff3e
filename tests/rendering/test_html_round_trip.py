"""From an edit on the page to the corrected run."""

import json

import pytest

from kbcoref.cli import main
from kbcoref.formats.corrections import corrected
from kbcoref.inputs import InputDocument
from kbcoref.rendering import html
from tests.rendering.browsing import answer, chains, click, download, in_words, push
from tests.support import pipeline

STORY = (
    "Ann Hill met Tess Marlow 😀. She smiled and opened her bag.\r\n\r\nLater Ann left, and Tess stayed. "
    "Mrs. Lee kept bees. Mrs. Lee sold honey. Tom Reed bought a jar, and he dropped it."
)


def resolve(corrections=(), **options):
    return pipeline(**options)(corrected(InputDocument("story.txt", STORY), corrections))


def test_the_command_line_takes_the_downloaded_file(show, tmp_path, capsys):
    story, page, file = (tmp_path / name for name in ("story.txt", "story.html", "corrections.json"))
    story.write_text(STORY, encoding="utf-8", newline="")

    def run(*arguments):
        with pytest.raises(SystemExit, match="0"):
            main(["resolve", str(story), "--engine", "sieves", *map(str, arguments)])
        return capsys.readouterr().out

    assert "Ann Hill smiled" in run("--to", "text")
    run("-o", page)
    tab = show(source=page.read_text(encoding="utf-8"))
    click(tab, "She")
    answer(tab, "m", "tess")
    answer(tab, "r", "Thérèse")
    click(tab, "Mrs. Lee")
    answer(tab, "j", "ann")
    answer(tab, "r", "Ann Lee")
    click(tab, "it")
    tab.keyboard.press("s")
    with tab.expect_download() as started:
        tab.keyboard.press("d")
    started.value.save_as(file)

    assert "Thérèse smiled and opened Thérèse's bag" in run("--to", "text", "--corrections", file)
    found = json.loads(run("--to", "json", "--corrections", file))["chains"]
    found = {chain["name"]: [mention["text"] for mention in chain["mentions"]] for chain in found}
    assert found["Ann Lee"] == chains(tab)["Ann Lee"] == ["Ann Hill", "Ann", "Mrs. Lee", "Mrs. Lee"]
    assert not any({"a jar", "it"} <= set(words) for words in found.values())


def test_the_next_runs_page_has_only_the_edits_that_the_run_lacked(show):
    tab = show(resolve())
    click(tab, "She")
    answer(tab, "m", "tess")
    first = download(tab)
    click(tab, "he")
    answer(tab, "r", "Thomas")
    edited, both = chains(tab), download(tab)

    tab = show(resolve(first))
    assert (chains(tab), download(tab)) == (edited, both)
    assert tab.locator(".tally").inner_text() == "1"
    push(tab, "Undo")
    assert tab.get_by_role("button", name="Undo").is_disabled()
    click(tab, "She")
    answer(tab, "m", "ann")
    assert in_words(download(tab)) == [("same", "She", "Ann Hill")]
    assert in_words(download(show(resolve()))) == [("same", "She", "Ann Hill")]


def test_an_edit_outlasts_a_run_that_lacks_its_mention(show):
    tab = show(resolve(singletons=True))
    click(tab, "honey")
    answer(tab, "m", "jar")
    written = download(tab)
    assert len(written) == 1
    assert download(show(resolve())) == written


def test_an_earlier_runs_corrections_are_listed_and_can_be_taken_back(show):
    tab = show(resolve())
    plain = chains(tab)
    click(tab, "Tess")
    answer(tab, "m", "lee")
    click(tab, "he")
    answer(tab, "r", "Thomas")
    edited, written = chains(tab), download(tab)

    tab = show(resolve(written))
    push(tab, "Edits")
    rows = ["“Tess” is “Mrs. Lee”; “Tess” is not “Tess Marlow”", "“Tom Reed” is called “Thomas”"]
    assert [row.strip() for row in tab.locator(".steps button:first-child").all_inner_texts()] == rows
    dialog = tab.get_by_role("dialog")
    push(dialog, "Take back")
    assert in_words(download(tab, dialog)) == [("name", "Thomas", "Tom Reed")]
    push(dialog, "Take back")
    assert (chains(tab), download(tab, dialog)) == (plain, [])
    push(dialog, "Undo")
    push(dialog, "Undo")
    assert (chains(tab), download(tab, dialog)) == (edited, written)


def test_without_scripts_a_corrected_run_shows_its_corrected_chains(browser):
    she, tess = ({"start": STORY.index(w), "end": STORY.index(w) + len(w)} for w in ("She", "Tess Marlow"))
    with browser.new_context(java_script_enabled=False) as context:
        tab = context.new_page()
        tab.set_content("".join(html.page([resolve([{"same": [she, tess]}])])))
        assert tab.locator('.m[data-n="2"]').all_text_contents() == ["Tess Marlow", "She", "her", "Tess"]


def test_a_corrected_runs_page_shows_its_own_rewritten_words(show):
    tab = show(resolve())
    click(tab, "She")
    assert "Rewritten\n“Ann Hill”" in tab.locator("dl").inner_text()
    answer(tab, "m", "tess")
    assert "Rewritten" not in tab.locator("dl").inner_text()
    tab = show(resolve(download(tab)))
    click(tab, "She")
    assert "Rewritten\n“Tess Marlow”" in tab.locator("dl").inner_text()
