"""The page, in a real browser."""

import importlib.util
import shutil

import pytest

from kbcoref.document import Chain, Document, Mention, Span
from kbcoref.rendering import html
from tests.rendering.support import sample
from tests.support import require


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    require(chromium and importlib.util.find_spec("playwright"), "needs chromium and playwright")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, and afterwards checks that it made no request and reported no error."""
    tab, problems = browser.new_page(), []
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("console", lambda message: problems.append(message.text))
    tab.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))

    def open_page(*documents, source=None):
        path = tmp_path / "page.html"
        path.write_text(source or "".join(html.page(documents)), encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    yield open_page
    tab.close()
    assert problems == []


def selected(tab):
    return tab.locator(".selected").all_text_contents()


def test_selecting_a_mention_shows_its_chain_and_its_reason(show):
    tab = show(sample())
    assert tab.locator("li").all_text_contents() == ["1 Britain place 3", "2 its queen person 2"]
    assert tab.locator(".m .m").all_text_contents() == ["its"]
    tab.locator(".m", has_text="The country").click()
    assert tab.locator(".in-chain").all_text_contents() == ["Britain", "The country", "its"]
    assert tab.locator(".antecedent").all_text_contents() == ["Britain"]
    panel = tab.locator("dl").inner_text()
    for expected in ("lexical-chain", "hypernym", "0.70", "is a country wordnet", "nothing earlier", "Q145"):
        assert expected in panel


def test_it_works_by_keyboard(show):
    tab = show(sample())
    tab.keyboard.press("Tab")
    steps = [("ArrowRight", "Britain"), ("n", "The country"), ("ArrowRight", "its queen"), ("n", "she")]
    for key, words in [*steps, ("a", "its queen"), ("ArrowLeft", "The country"), ("p", "Britain")]:
        tab.keyboard.press(key)
        assert selected(tab) == [words]
    tab.keyboard.press("Escape")
    assert selected(tab) == []
    for key in ("Tab", "Tab", "ArrowDown", "Enter"):
        tab.keyboard.press(key)
    assert selected(tab) == ["its queen"]


def test_markup_in_the_text_stays_text(show):
    odd = '</script><b id="x">"A" &amp; <!--{{ 1 }}'
    tab = show(sample(odd, tail=" <i id='x'>\x00\ud800", document_id=odd))
    tab.locator(".m", has_text="The country").click()
    assert tab.locator("#x").count() == 0
    assert tab.locator("h1").inner_text() == tab.locator(".m").first.inner_text() == odd
    assert f"{odd} is a country" in tab.locator("dl").inner_text()
    assert tab.locator(".text").inner_text().endswith("<i id='x'>\ufffd\ufffd")


def test_it_follows_the_colour_scheme_and_does_not_rely_on_colour(show):
    tab = show(sample())
    style = "([css, part, name]) => getComputedStyle(document.querySelector(css), part)[name]"
    light = tab.evaluate(style, ["body", None, "backgroundColor"])
    tab.emulate_media(color_scheme="dark")
    assert tab.evaluate(style, ["body", None, "backgroundColor"]) != light
    assert tab.evaluate(style, [".m", "::after", "content"]) == '"1"'


def test_it_fits_a_narrow_screen(show):
    tab = show(sample(tail=" " + "x" * 300))
    tab.set_viewport_size({"width": 320, "height": 600})
    tab.locator(".m", has_text="she").click()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320
    panel, chosen = tab.locator(".chosen").bounding_box(), tab.locator(".selected").bounding_box()
    assert 0 <= chosen["y"] < panel["y"] < panel["y"] + panel["height"] <= 601


def test_several_documents_share_a_page(show):
    tab = show(sample(), Document("empty.txt", "", []), sample("Norway"))
    tab.locator(".m", has_text="Britain").click()
    tab.locator(".m", has_text="Norway").click()
    assert tab.locator(".in-chain").all_text_contents() == ["Norway", "The country", "its"]
    assert "No chains found" in tab.locator("section").nth(1).inner_text()


def test_a_long_text_is_cut_into_blocks_and_a_long_list_can_be_searched(show):
    lines = [f"N{number:03} " + "word " * 40 + "ends. " for number in range(300)]
    starts = range(0, 300 * len(lines[0]), len(lines[0]))
    chains = [
        Chain(line[:4], [Mention(start, start + 4, line[:4], "name", Span(start, start + 4))])
        for line, start in zip(lines, starts, strict=True)
    ]
    tab = show(Document("long", "".join(lines), chains))
    blocks = tab.locator(".text p").all_text_contents()
    assert len(blocks) > 5
    assert "".join(blocks) == "".join(lines)
    assert tab.locator("li:not([hidden])").count() == 200
    tab.locator("input").fill("n299")
    tab.locator("li:not([hidden]) button").click()
    assert selected(tab) == ["N299"]


def test_a_notebook_shows_the_same_view(show):
    frame = show(source=f"<meta charset='utf-8'>{sample()._repr_html_()}").frame_locator("iframe")
    frame.locator(".m", has_text="The country").click()
    assert "Britain is a country" in frame.locator("dl").inner_text()
