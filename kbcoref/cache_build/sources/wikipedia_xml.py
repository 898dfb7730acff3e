"""MediaWiki's XML: Wikipedia's dumps, and the output of Special:Export."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TextIO
from xml.etree import ElementTree

from kbcoref.cache_build.sources import dump_format, wikipedia, wikitext
from kbcoref.cache_build.sources.dump_format import DumpFormat, Faults
from kbcoref.knowledge.record import Record

_BLOCK = 1 << 16
_OVERLAP = 64
_CATEGORY = re.compile(r"\[\[\s*category\s*:([^\[\]|]+)", re.IGNORECASE)
_REDIRECT = re.compile(r"\s*#redirect\s*:?\s*\[\[:?([^\[\]|]+)", re.IGNORECASE)


def _recognises(head: str) -> bool:
    start = re.search(r"<mediawiki(?:\s[^<>]*)?>", head)
    return bool(start and not re.search(r'xml:lang="(?!en\b)', start[0]))


def _split(stream: TextIO, faults: Faults) -> Iterator[tuple[int, str]]:
    """Each page is parsed alone, so that a bad one costs only itself."""
    line, rest = 1, ""
    while block := stream.read(max(_BLOCK, min(len(rest), dump_format.LONGEST // 8))):
        if len(rest) > dump_format.LONGEST:
            line, block = _pass_to_next_page(stream, rest + block, line, faults)
            rest = ""
        before, *pages = (rest + block).split("<page>")
        if not pages:
            rest = before
            continue
        line += before.count("\n")
        for page in pages[:-1]:
            yield line, page
            line += page.count("\n")
        rest = "<page>" + pages[-1]
    if rest.startswith("<page>") and "</page>" in rest:
        yield line, rest.removeprefix("<page>")
    if "</mediawiki>" not in rest:
        raise EOFError


def _pass_to_next_page(stream: TextIO, text: str, line: int, faults: Faults) -> tuple[int, str]:
    """The line on which it begins, and what has been read from there. `text` begins on `line`."""
    first, length = line, 0
    while True:
        faults.pass_over(first, length)
        if (start := text.find("<page>", 1)) > 0:
            return line + text.count("\n", 0, start), text[start:]
        # A tag may lie across two blocks.
        gone, text = text[:-_OVERLAP], text[-_OVERLAP:]
        line, length = line + gone.count("\n"), length + len(gone)
        if not (block := stream.read(_BLOCK)):
            return line, text
        text += block


def _parse(piece: tuple[int, str], faults: Faults) -> Iterator[Record]:
    line, xml = piece
    try:
        page = ElementTree.fromstring(f"<page>{xml.partition('</page>')[0]}</page>")
        draft = _draft(page)
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        faults.skip(line)
        return
    if draft:
        yield draft


def _draft(page: ElementTree.Element) -> Record | None:
    if page.findtext("ns", "0").strip() != "0":
        return None
    title = page.findtext("title", "").strip()
    redirect = page.find("redirect")
    revisions = page.findall("revision")
    text = revisions[-1].findtext("text", "") if revisions else ""
    if not title:
        raise ValueError("a page without a title")
    written = _REDIRECT.match(text)
    if written or redirect is not None:
        stated = "" if redirect is None else redirect.get("title", "")
        # A redirect to a section is often about something else: a singer's song, a firm's product.
        if written and "#" in written[1]:
            return None
        target = stated or (written[1] if written else "")
        return Record(wikipedia.page_id(target), [wikipedia.redirect_fact(title)]) if target else None
    names = _CATEGORY.findall(wikitext.without_comments(text))
    categories = [wikipedia.page_id(name).partition(":")[2] for name in names]
    date = revisions[-1].findtext("timestamp", "").strip()[:10]
    return wikipedia.page_draft(title, text, categories, len(text.encode()), date)


FORMATS = [DumpFormat("Wikipedia XML", _recognises, _split, _parse)]
