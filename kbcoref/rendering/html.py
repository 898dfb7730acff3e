"""One self-contained page for any number of documents, and the same view for a notebook."""

from __future__ import annotations

import base64
import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from importlib.resources import files

from jinja2 import Environment, Template
from markupsafe import Markup

from kbcoref.document import Chain, Document
from kbcoref.english.books import heading_starts
from kbcoref.rendering.markup import shorten
from kbcoref.rendering.page_data import script_data
from kbcoref.rendering.page_draft import draft_of
from kbcoref.rendering.page_text import CHARACTERS_A_LINE, blocks, is_hard_wrapped

_STYLES = ("page", "text", "panels", "dialogs", "media")
# They share one scope, and each uses only those before it until the page has loaded.
_SCRIPTS = """dom draft outcome cast corrections plan edits history text places speech list mention_card
    entity_card review dialogs overview view commands main""".split()
_COLOURS = 10
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
# A longer list of groups or events starts folded.
_LONGEST_UNFOLDED = 5


def page(documents: Iterable[Document]) -> Iterator[str]:
    """The pieces of the page, each ready as soon as its document is."""
    yield page_start()
    yield from map(section, documents)
    yield page_end()


def page_start() -> str:
    script = "\n".join(['"use strict";', *(_asset(f"script/{name}.js") for name in _SCRIPTS)])
    return _template("start.html").render(
        style=Markup("\n".join(_asset(f"style/{name}.css") for name in _STYLES)),
        script=Markup(script),
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        controls=Markup(_template("controls.html").render()),
    )


def page_end() -> str:
    return "</main>\n</body>\n</html>\n"


def section(document: Document) -> str:
    draft, colours = draft_of(document), _colours(document.chains)
    rendered = _template("section.html").render(
        document=document,
        shorten=shorten,
        unfolded=_LONGEST_UNFOLDED,
        mention_count=sum(len(chain.mentions) for chain in document.chains),
        reflow=is_hard_wrapped(document.text),
        blocks=blocks(document, draft, colours),
        headings=heading_starts(document.text),
        data=Markup(script_data(document, draft, colours)),
    )
    return _UNPRINTABLE.sub("\ufffd", rendered)


def notebook_frame(document: Document) -> str:
    """In a frame of its own, so that neither the notebook's styles nor the page's can disturb the other."""
    height = min(720, 520 + 30 * (len(document.text) // CHARACTERS_A_LINE))
    source = escape("".join(page([document])))
    return (
        f'<iframe title="Coreference chains" sandbox="allow-scripts allow-downloads" '
        f'style="width:100%;height:{height}px;border:0" srcdoc="{source}"></iframe>'
    )


def _colours(chains: list[Chain]) -> list[int]:
    """Each chain's colour. The largest chains get colours of their own."""
    largest_first = sorted(range(len(chains)), key=lambda number: -len(chains[number].mentions))
    ranks = {number: rank for rank, number in enumerate(largest_first)}
    return [ranks[number] % _COLOURS for number in range(len(chains))]


@cache
def _asset(name: str) -> str:
    return (files("kbcoref.rendering") / "page" / name).read_text(encoding="utf-8")


@cache
def _template(name: str) -> Template:
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return environment.from_string(_asset(name))
