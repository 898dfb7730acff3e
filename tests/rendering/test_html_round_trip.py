"""From an edit on the page to the corrected run."""

import json
import random

import pytest

from kbcoref.cli import main
from kbcoref.formats.corrections import corrected
from kbcoref.inputs import InputDocument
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


@pytest.mark.parametrize("seed", range(3))
def test_any_edits_give_a_file_that_the_next_run_obeys(show, seed):
    chance, written = random.Random(seed), []
    for _ in range(2):
        tab = show(resolve(written))
        count = tab.locator(".m").count()
        for step in range(12):
            tab.locator(".m").nth(chance.randrange(count)).dispatch_event("click")
            key = chance.choice(["m", "m", "j", "s", "s", "Shift+S", "y", "r", "Control+z"])
            tab.keyboard.press(key)
            if key in "mjr":
                tab.keyboard.insert_text(f"Name {step}") if key == "r" else tab.keyboard.press("ArrowDown")
                tab.keyboard.press("Enter")
                tab.keyboard.press("Escape")
        written = download(tab)
        assert written
        chain_of = {
            m.span: chain for chain in resolve(written, singletons=True).chains for m in chain.mentions
        }
        for one in written:
            mentions = one.get("same") or one.get("different") or [one["of"]]
            found = [chain_of[mention["start"], mention["end"]] for mention in mentions]
            assert len(set(map(id, found))) == (len(found) if "different" in one else 1)
            assert found[0].name == one.get("name", found[0].name)
