"""Reading the page, in a real browser."""

from dataclasses import replace

from kbcoref.document import Chain, Document, Edit, Event, Excerpt, Group, Mention, Span
from tests.rendering.browsing import listed, selected
from tests.rendering.support import sample


def test_selecting_a_mention_shows_its_chain_and_its_reason(show):
    tab = show(sample())
    assert listed(tab) == ["1 Britain 3 place · also Albion", "2 its queen 2 person"]
    assert tab.locator(".m .m").all_text_contents() == ["its"]
    tab.locator(".m", has_text="The country").click()
    assert tab.locator(".in-chain").all_text_contents() == ["Britain", "The country", "its"]
    assert tab.locator(".antecedent").all_text_contents() == ["Britain"]
    panel = tab.locator(".chosen").inner_text()
    for expected in ("lexical-chain", "hypernym", "0.70", "is a country wordnet", "nothing earlier", "Q145"):
        assert expected in panel


def test_it_works_by_keyboard(show):
    tab = show(sample())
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
    panel, chosen = tab.locator(".detail").bounding_box(), tab.locator(".selected").bounding_box()
    assert 0 <= chosen["y"] < panel["y"] < panel["y"] + panel["height"] <= 601


def test_several_documents_share_a_page(show):
    tab = show(sample(), Document("empty.txt", "", []), sample("Norway"))
    tab.locator(".m", has_text="Britain").click()
    tab.locator(".m", has_text="Norway").click()
    assert tab.locator(".in-chain").all_text_contents() == ["Norway", "The country", "its"]
    assert "No chains found" in tab.locator("section").nth(1).inner_text()


def test_groups_events_and_rewritten_words_are_shown(show):
    plain = sample()
    she = plain.chains[1].mentions[1]
    words = Excerpt(she.start, she.end, "she")
    groups = (Group(words, (Excerpt(0, 7, "Britain"),)),)
    events = (Event(words, Excerpt(8, 13, "voted")),)
    tab = show(replace(plain, groups=groups, events=events, edits=[Edit(*she.span, "the queen")]))
    assert tab.locator(".groups q").all_inner_texts() == ["she", "Britain", "she", "voted"]
    tab.locator(".m", has_text="she").click()
    assert "Rewritten\n“the queen”" in tab.locator("dl").inner_text()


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
    assert len(listed(tab)) == 100
    tab.get_by_text("Show more (200)").click()
    assert len(listed(tab)) == 300
    tab.get_by_role("searchbox").fill("n299")
    tab.locator(".entity").click()
    assert selected(tab) == ["N299"]


def test_a_notebook_shows_the_same_view(show):
    frame = show(source=f"<meta charset='utf-8'>{sample()._repr_html_()}").frame_locator("iframe")
    frame.locator(".m", has_text="The country").click()
    assert "Britain is a country" in frame.locator("dl").inner_text()
