"""HTML: the words that a browser would show, a paragraph for each block."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from kbcoref.errors import InputError
from kbcoref.formats.decoding import as_saved, decoded
from kbcoref.formats.records import Record
from kbcoref.inputs import InputDocument

_UNSEEN = frozenset(
    """title script style template noscript svg math canvas iframe object audio video select datalist textarea
    button nav rt rp del xml""".split()
)
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre section summary
    table td th tr ul""".split()
)
_CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
_HIDING_STYLE = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
_CHARSET = re.compile(
    rb"""(?i)<(?:meta|\?xml)[^>]{0,200}?(?:charset|encoding)\s*=\s*["']?(?!utf-?16)([\w-]+)"""
)
_SPACES = re.compile(r"[ \t\r\n\f\xa0]+")
_LINE_END = re.compile(r" ?\n ?")


class Paragraph(NamedTuple):
    text: str
    # How many blockquotes it is in.
    depth: int
    is_preformatted: bool
    has_code: bool


def parse(record: Record) -> InputDocument:
    data = as_saved(record.lines[0])
    declared = _CHARSET.search(data, 0, 4096)
    try:
        found = paragraphs(decoded(data, declared[1].decode() if declared else None))
    except InputError as error:
        raise InputError(f"{record.file}: {error}") from None
    return InputDocument(record.name, "\n\n".join(paragraph.text for paragraph in found))


def paragraphs(html: str) -> list[Paragraph]:
    """Code is marked as in Markdown, so that it is never rewritten."""
    from lxml import etree

    if not html.strip():
        return []
    # With a target there is no tree, so a page may nest as deeply as it likes.
    parser = etree.HTMLParser(target=_Words(), encoding="utf-8", huge_tree=True)
    found: list[Paragraph] = etree.fromstring(html.encode(errors="replace"), parser)
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"this HTML cannot be read ({fatal[0].message.strip()}). Save it as plain text.")
    # An archive of mail or of books keeps its prose in <pre>.
    preformatted = sum(len(one.text) for one in found if one.is_preformatted and not one.has_code)
    is_prose = preformatted > 2 * sum(len(one.text) for one in found if not one.is_preformatted)
    return [
        one._replace(text=f"```\n{one.text}\n```")
        if one.is_preformatted and (one.has_code or not is_prose)
        else one
        for one in found
    ]


class _Words:
    """A target for lxml's parser, which closes every element that the page leaves open."""

    def __init__(self) -> None:
        self._found: list[Paragraph] = []
        self._pieces: list[str] = []
        self._has_code = False
        # How many elements of each kind are open.
        self._hidden = self._quotes = self._pre = self._code = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _BLOCKS and not self._hidden:
            self._end_paragraph()
        if self._hidden or _is_hidden(tag, attributes):
            self._hidden += 1
        elif tag == "br":
            self._pieces.append("\n")
        else:
            self._count(tag, 1)

    def end(self, tag: str) -> None:
        if self._hidden:
            self._hidden -= 1
            return
        if tag in _BLOCKS:
            self._end_paragraph()
        self._count(tag, -1)

    def data(self, text: str) -> None:
        if not self._hidden:
            self._has_code |= self._code > 0
            self._pieces.append(text if self._pre else _SPACES.sub(" ", text))

    def close(self) -> list[Paragraph]:
        self._end_paragraph()
        return self._found

    def _count(self, tag: str, step: int) -> None:
        if tag == "blockquote":
            self._quotes += step
        elif tag == "pre":
            self._pre += step
        elif tag in _CODE:
            if not self._pre and self._code == (step < 0):
                self._pieces.append("`")
            self._code += step

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces)
        if text.strip("` \n"):
            text = text.strip("\r\n") if self._pre else _LINE_END.sub("\n", re.sub(" +", " ", text)).strip()
            self._found.append(Paragraph(text, self._quotes, self._pre > 0, self._has_code))
        self._pieces, self._has_code = [], False


def _is_hidden(tag: str, attributes: Mapping[str, str]) -> bool:
    """A page may hide all of its body until a script has run."""
    if tag in _UNSEEN:
        return True
    if not attributes or tag in ("html", "body"):
        return False
    hides = "hidden" in attributes or attributes.get("role") == "navigation"
    return hides or _HIDING_STYLE.search(attributes.get("style") or "") is not None
