"""HTML: a paragraph for each block. In a page, a library tells the main text from the rest."""

from __future__ import annotations

import logging
import re
import warnings
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from kbcoref.errors import InputError
from kbcoref.formats.omissions import ASIDE, CODE, FLOW, HIDDEN, MENUS, Part, assembled, is_note_mark
from kbcoref.formats.records import Record
from kbcoref.inputs import InputDocument

_RAISED = "raised"
# In characters. The library has too little to go by in a shorter one.
_SHORTEST_ARTICLE = 200
# By an element's tag or its role.
_KINDS = {
    **dict.fromkeys("script noscript style svg math canvas iframe object audio video xml".split(), CODE),
    **dict.fromkeys("nav select datalist button navigation contentinfo search doc-toc".split(), MENUS),
    **dict.fromkeys("title template textarea rt rp del doc-pagebreak".split(), HIDDEN),
    **dict.fromkeys("aside figcaption caption footer dialog complementary".split(), ASIDE),
    **dict.fromkeys(("sup", "doc-noteref"), _RAISED),
}
_ASIDE = re.compile(r"(?:doc-)?(?:(?:foot|end|rear|side|margin)notes?|sidebar|caption|pullquote|related)")
_ITEMS = frozenset("pre h1 h2 h3 h4 h5 h6 li dt dd td th".split())
_BLOCKS = _ITEMS.union(
    """address article aside blockquote body caption center details dialog div dl fieldset figcaption figure
    footer form header hgroup hr legend main menu nav ol p section summary table tr ul""".split()
)
_CODE = frozenset({"code", "kbd", "samp", "tt", "var"})
_HIDING_STYLE = re.compile(r"(?i)(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)")

logging.getLogger("trafilatura").addHandler(logging.NullHandler())


@dataclass(slots=True)
class Paragraph:
    kind: str
    pieces: list[str] = field(default_factory=list)
    text: str = ""
    # How many blockquotes it is in, and how many of its characters are in links.
    depth: int = 0
    linked: int = 0
    is_preformatted: bool = False
    has_code: bool = False
    # Its own tag, and the number of the element that holds it.
    place: tuple[str, int] = ("", 0)


def parse(record: Record) -> InputDocument:
    try:
        found = paragraphs(record.lines[0])
    except InputError as error:
        raise InputError(f"{record.file}: {error}") from None
    _set_rest_aside([one for one in found if one.kind == FLOW], record.lines[0])
    return assembled(record.name, (Part(one.text, one.kind) for one in found))


def _set_rest_aside(shown: list[Paragraph], html: str) -> None:
    """The library only guesses, so of what it passes over nothing is dropped but links."""
    with warnings.catch_warnings(action="ignore"):  # about the proxies of a downloader that is not used
        from trafilatura import extract

    def pairs(text: str) -> set[tuple[str, str]]:
        return {pair for line in text.splitlines() for pair in pairwise(["", *re.findall(r"\w+", line)])}

    found = extract(html, fast=True, include_comments=False) or ""
    main = pairs(found if len(found) > _SHORTEST_ARTICLE else "")
    is_main = [2 * len((own := pairs(one.text)) & main) > len(own) for one in shown]
    chosen = [number for number, found in enumerate(is_main) if found]
    holders = {shown[number].place[1] for number in chosen}
    for number, one in enumerate(shown if chosen else ()):
        (tag, holder), is_links = one.place, one.linked > 0.8 * len(one.text)
        # It is apt to miss an article's short paragraphs, its headings, and the items of its lists.
        is_within = holder in holders if tag == "p" else tag in _ITEMS and chosen[0] < number < chosen[-1]
        if not (is_main[number] or tag == "h1" or (is_within and not is_links)):
            one.kind = MENUS if is_links else ASIDE


def paragraphs(html: str) -> list[Paragraph]:
    """Code is marked as in Markdown, so that it is never rewritten."""
    from lxml import etree

    # With a target there is no tree, so a page may nest as deeply as it likes.
    parser = etree.HTMLParser(target=_Words(), encoding="utf-8", huge_tree=True)
    found: list[Paragraph] = etree.fromstring(html.encode(errors="replace"), parser) if html.strip() else []
    if fatal := parser.error_log.filter_from_fatals():
        raise InputError(f"this HTML cannot be read ({fatal[0].message.strip()}). Save it as plain text.")
    shown = sum(len(one.text) for one in found if one.kind == FLOW)
    hidden = [one for one in found if one.kind == HIDDEN and one.place[0] != "title"]
    # A page may hide its article until a script has run.
    for one in hidden if sum(len(one.text) for one in hidden) > shown else ():
        one.kind = ASIDE
    # An archive of mail or of books keeps its prose in <pre>.
    plain = sum(len(one.text) for one in found if one.is_preformatted and not one.has_code)
    for one in found:
        if one.is_preformatted and (one.has_code or 3 * plain <= 2 * shown):
            one.text = f"```\n{one.text}\n```"
    return found


class _Words:
    """A target for lxml's parser, which closes every element that the page leaves open."""

    def __init__(self) -> None:
        self._found: list[Paragraph] = []
        # An element of another kind has a paragraph of its own, and does not break the one that it is in.
        self._growing = [Paragraph(FLOW)]
        self._open: list[tuple[str, int, bool]] = [("", 0, False)] * 2
        self._counts: Counter[str] = Counter()
        self._elements = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        outer, kind = self._growing[-1], _kind(tag, attributes)
        if tag == "footer" and not any(map(self._counts.get, ("article", "main", "section", "blockquote"))):
            kind = MENUS
        if outer.kind not in (FLOW, ASIDE) and kind not in (CODE, _RAISED):
            kind = None
        if tag in _BLOCKS and kind != HIDDEN:
            self._end_paragraph()
        self._growing += [Paragraph(kind, text="" if kind != CODE else f"<{tag}>")] if kind else []
        self._elements += 1
        self._open.append((tag, self._elements, bool(kind)))
        self._count(tag, 1)

    def end(self, tag: str) -> None:
        is_apart = self._open[-1][2]
        if is_apart and self._growing[-1].kind == _RAISED:
            raised, outer = "".join(self._growing.pop().pieces), self._growing[-1].pieces
            outer += [] if is_note_mark(raised, "".join(outer[-3:])) else [raised]
        elif is_apart or tag in _BLOCKS:
            self._end_paragraph()
            del self._growing[len(self._growing) - is_apart :]
        self._count(tag, -1)
        self._open.pop()

    def data(self, text: str) -> None:
        one = self._growing[-1]
        one.pieces.append(text if self._counts["pre"] else re.sub(r"[ \t\r\n\f\xa0]+", " ", text))
        one.has_code |= self._counts["code"] > 0
        one.linked += len(one.pieces[-1].strip()) if self._counts["a"] else 0

    def close(self) -> list[Paragraph]:
        self._end_paragraph()
        return self._found

    def _count(self, tag: str, step: int) -> None:
        if tag == "br" and step > 0:
            self._growing[-1].pieces.append("\n")
        elif tag in _CODE and not self._counts["pre"] and self._counts["code"] == (step < 0):
            self._growing[-1].pieces.append("`")
        self._counts["code" if tag in _CODE else tag] += step

    def _end_paragraph(self) -> None:
        one = self._growing[-1]
        text = one.text + "".join(one.pieces)
        if text.strip("` \n") and one.kind != _RAISED:
            one.is_preformatted, one.depth = self._counts["pre"] > 0, self._counts["blockquote"]
            tidy = text if one.is_preformatted else re.sub(" ?\n ?", "\n", re.sub(" +", " ", text)).strip()
            one.text, one.place = tidy.strip("\r\n"), (self._open[-1][0], self._open[-2][1])
            self._found.append(one)
        if one.kind != _RAISED:
            self._growing[-1] = Paragraph(one.kind)


def _kind(tag: str, attributes: Mapping[str, str]) -> str | None:
    """A page may hide all of its body until a script has run."""
    if tag in ("html", "body"):
        return None
    if "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style") or ""):
        return _KINDS.get(tag) if _KINDS.get(tag) in (CODE, MENUS) else HIDDEN
    role = attributes.get("role") or f"doc-{attributes.get('epub:type')}"
    names = f"{role} {attributes.get('id')} {attributes.get('class')}".split()
    is_aside = any(map(_ASIDE.fullmatch, names))
    return _KINDS.get(tag) or _KINDS.get(role) or (ASIDE if is_aside else None)
