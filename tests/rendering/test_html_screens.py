"""The page on phones and tablets."""

import pytest

from kbcoref.rendering import html
from tests.rendering.browsing import conversation, download, margin, push

SCREENS = [(320, 568), (390, 844), (667, 375), (768, 1024)]
FINGER = 44
LONG = conversation(
    "[Ann|1] met [Bob|2].\n\n" + "The rain went on.\n\n" * 200 + "“Well,” [Ann|1] told [Bob|2].\n\n“Yes.”",
    [(1, 2), (2, 1)],
    [0.99, 0.5],
)


@pytest.fixture(params=SCREENS, ids=str)
def tab(request, browser, tmp_path):
    width, height = request.param
    context = browser.new_context(viewport={"width": width, "height": height}, has_touch=True)
    path = tmp_path / "page.html"
    path.write_text("".join(html.page([LONG])), encoding="utf-8")
    opened = context.new_page()
    opened.goto(path.as_uri())
    yield opened
    context.close()


def is_at_hand(control):
    """Large enough, wholly on the screen, and under nothing else."""
    return control.evaluate(
        """(control, least) => {
            const { left, top, right, bottom, width, height } = control.getBoundingClientRect();
            const points = [[left + 4, top + 4], [right - 4, bottom - 4]];
            return Math.min(width, height) >= least
                && points.every((point) => control.contains(document.elementFromPoint(...point)));
        }""",
        FINGER,
    )


def test_undo_download_and_search_are_at_hand_far_down_the_text(tab):
    tab.locator("[data-turn]").last.tap()
    tab.get_by_role("option", name="Ann").tap()
    assert margin(tab) == ["Ann", "Ann"]
    assert tab.evaluate("scrollY") > 3000
    place = tab.locator("[data-turn]").last.bounding_box()["y"]
    for name in ("Undo", "Download corrections", "Search"):
        assert is_at_hand(tab.get_by_role("button", name=name)), name
    assert len(download(tab)) == 1
    push(tab, "Search")
    assert is_at_hand(tab.get_by_role("searchbox"))
    tab.keyboard.press("Escape")
    assert abs(tab.locator("[data-turn]").last.bounding_box()["y"] - place) < 2
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_reviews_buttons_need_no_scroll(tab):
    push(tab, "Unsure links")
    for name in ("Confirm speaker", "Change speaker", "Next unsure link"):
        assert is_at_hand(tab.get_by_role("button", name=name)), name
    tab.keyboard.press("ArrowLeft")
    for name in ("Confirm", "Move to", "Split off"):
        assert is_at_hand(tab.get_by_role("button", name=name).first), name


def test_a_books_counts_are_not_cut_off(tab):
    counts = tab.locator("header p")
    counts.evaluate("p => (p.textContent = '2,221 entities, 28,785 mentions, 2,168 quotations')")
    assert counts.evaluate(
        "p => p.scrollWidth <= p.clientWidth && p.getBoundingClientRect().right <= innerWidth"
    )
