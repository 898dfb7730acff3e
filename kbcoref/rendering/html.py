"""One self-contained page for any number of documents, and the same view for a notebook."""

from __future__ import annotations

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from importlib.resources import files
from typing import Any

from jinja2 import Environment, Template
from markupsafe import Markup

from kbcoref.document import Document, Mention, Span
from kbcoref.rendering.markup import OPEN, TEXT, marked_pieces, shorten

_COLOURS = 10
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_BLANK_LINE = re.compile(r"\r?\n(?:[ \t]*\r?\n)+")
_LINE_OR_SENTENCE_END = re.compile(r"\n|[.!?] ")
# A browser lays out only the blocks in view, so no block may be much longer than this.
_LONGEST_BLOCK = 6000
_CHARACTERS_A_LINE = 70
_LISTED_AT_FIRST = 200


def page(documents: Iterable[Document]) -> Iterator[str]:
    """The pieces of the page, each ready as soon as its document is."""
    yield page_start()
    yield from map(section, documents)
    yield page_end()


def page_start() -> str:
    script = _asset("page.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _template("start.html").render(
        style=Markup(_asset("page.css")), script=Markup(script), digest=digest
    )


def page_end() -> str:
    return "</main>\n</body>\n</html>\n"


def section(document: Document) -> str:
    mentions = sorted(
        (mention for chain in document.chains for mention in chain.mentions),
        key=lambda mention: (mention.start, -mention.end),
    )
    largest_first = sorted(enumerate(document.chains), key=lambda pair: -len(pair[1].mentions))
    # The largest chains get colours of their own.
    colours = {number: rank % _COLOURS for rank, (number, _) in enumerate(largest_first)}
    rendered = _template("section.html").render(
        document=document,
        chains=largest_first,
        colours=colours,
        shorten=shorten,
        listed=_LISTED_AT_FIRST,
        mention_count=len(mentions),
        reflow=_is_hard_wrapped(document.text),
        blocks=_blocks(document, colours),
        reasons=Markup(_reasons(document, mentions)),
    )
    return _UNPRINTABLE.sub("\ufffd", rendered)


def notebook_frame(document: Document) -> str:
    """In a frame of its own, so that neither the notebook's styles nor the page's can disturb the other."""
    height = min(640, 380 + 30 * (len(document.text) // _CHARACTERS_A_LINE))
    source = escape("".join(page([document])))
    return (
        f'<iframe title="Coreference chains" sandbox="allow-scripts" '
        f'style="width:100%;height:{height}px;border:0" srcdoc="{source}"></iframe>'
    )


@cache
def _asset(name: str) -> str:
    return (files("kbcoref.rendering") / "page" / name).read_text(encoding="utf-8")


@cache
def _template(name: str) -> Template:
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
    )
    return environment.from_string(_asset(name))


def _is_hard_wrapped(text: str) -> bool:
    """Whether most lines end in the middle of a sentence, so that the browser should refill them."""
    return len(re.findall(r"[\w,] *\r?\n *[a-z]", text)) * 3 > len(re.findall(r"\S *\r?\n *\S", text))


def _blocks(document: Document, colours: dict[int, int]) -> Iterator[tuple[Markup, int]]:
    """The text's paragraphs as markup, each with a guess at its number of lines."""
    parts: list[str] = []
    depth = length = 0
    for kind, text, chain, _ in marked_pieces(document):
        if kind == OPEN:
            parts.append(f'<span class="m c{colours[chain]}" data-n="{chain + 1}">')
            depth += 1
        elif kind != TEXT:
            parts.append("</span>")
            depth -= 1
        else:
            position = 0
            while not depth and (cut := _next_cut(text, position, length)):
                parts.append(escape(text[position : cut[0]], quote=False))
                yield Markup("".join(parts)), (length + cut[0] - position) // _CHARACTERS_A_LINE + 1
                parts, length, position = [], 0, cut[1]
            parts.append(escape(text[position:], quote=False))
            length += len(text) - position
    if length:
        yield Markup("".join(parts)), length // _CHARACTERS_A_LINE + 1


def _next_cut(text: str, position: int, length: int) -> tuple[int, int] | None:
    """Where a block of this length, so far, ends, and where the next begins."""
    limit = position + max(0, _LONGEST_BLOCK - length)
    late = _LINE_OR_SENTENCE_END.search(text, limit)
    if blank := _BLANK_LINE.search(text, position, late.end() + 80 if late else len(text)):
        return blank.span()
    return (late.end(), late.end()) if late else None


def _reasons(document: Document, mentions: list[Mention]) -> str:
    """JSON for the script. Mentions come in the order of the text, and what repeats is stored once."""
    numbers = {mention.span: number for number, mention in enumerate(mentions)}
    shared: dict[Any, int] = {}

    def share(value: tuple[Any, ...]) -> int:
        return shared.setdefault(value, len(shared))

    def place(span: Span | None) -> int | str | None:
        return span and numbers.get(span, shorten(document.text[span.start : span.end]))

    rows = []
    for mention in mentions:
        row: list[Any] = [share(tuple([(a.name, a.value, a.source) for a in mention.attributes]))]
        if link := mention.link:
            facts = tuple([share((evidence.fact, evidence.source)) for evidence in link.evidence])
            row += place(link.antecedent), round(link.confidence, 2), share((link.sieve, link.rule, facts))
            if link.runner_up:
                row += place(link.runner_up.antecedent), round(link.runner_up.confidence, 2)
        rows.append(row)
    chains = [
        [chain.name, chain.other_names, chain.entity and f"{chain.entity.label} ({chain.entity.id})"]
        for chain in document.chains
    ]
    data = json.dumps({"mentions": rows, "shared": list(shared), "chains": chains}, separators=(",", ":"))
    # No text can then close the script element.
    return data.replace("<", "\\u003c")
