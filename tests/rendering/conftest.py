"""A real browser, for the tests of the page."""

import importlib.util
import shutil

import pytest

from kbcoref.rendering import html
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
    context, problems = browser.new_context(), []
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("console", lambda message: problems.append(message.text))
    context.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
    tab = context.new_page()

    def open_page(*documents, source=None):
        path = tmp_path / "page.html"
        path.write_text(source or "".join(html.page(documents)), encoding="utf-8")
        tab.goto(path.as_uri())
        return tab

    yield open_page
    context.close()
    assert problems == []
