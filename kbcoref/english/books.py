"""What a book holds besides its story: headings, and Project Gutenberg's front and back matter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

_NUMBER = r"""\d+ | [ivxlc]+ | (?:the[ ])?(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|last)
    | (?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen
        |(?:twen|thir|for|fif|six|seven|eigh|nine)ty(?:-[a-z]+)?)"""
# A line after a blank one. What follows the number must look like a title: "Part two was dull" is prose.
_HEADING = re.compile(
    rf"""(?:\A|\n[ \t\r]*\n)\s*?^[ \t]*(?P<title>
        (?i:(?:(?P<division>volume|book|part|act)|chapter|scene|letter|canto|stave)[ ]+(?:{_NUMBER})\b)
            (?:[ ]*[.:—–-][^\n]{{0,70}}|[ ]+[A-Z][^\n]{{0,70}})?
        | [IVXLC]+\.?(?=[ \t\r]*\n[ \t\r]*\n)
        | \#{{1,3}}[ ][^\n]{{1,80}}
    )[ \t\r]*$""",
    re.MULTILINE | re.VERBOSE,
)
_SHOUTED = re.compile(r"^(?:VOLUME|BOOK|PART|ACT|CHAPTER|SCENE|LETTER|CANTO|STAVE)\b")
# A heading with less than this under it is a line in a table of contents.
_SHORTEST_CHAPTER = 200
# A shorter text, or one with fewer chapters, is no book, and its headings may well name things.
_SHORTEST_BOOK, _FEWEST_CHAPTERS = 20_000, 3
# Short lines that end no sentence, down to a blank one.
_TITLE_PAGE = re.compile(r"(?:\s*+\S[^\n.!?]{0,50}+(?:(?<=[A-Z])\.[^\n.!?]{1,30}+)*+\n){1,40}(?=[ \t\r]*\n)")
_GUTENBERG_START = re.compile(
    r"^\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*{3}(?:\s+Produced by(?:.*\S.*\n?)+)?",
    re.MULTILINE | re.IGNORECASE,
)
_GUTENBERG_END = re.compile(
    r"^(?:\*{3} ?)?End of (?:the |this )?Project Gutenberg", re.MULTILINE | re.IGNORECASE
)


class Chapter(NamedTuple):
    start: int
    title: str


def find_chapters(text: str) -> list[Chapter]:
    """Each title includes that of its volume or part."""
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start("title") for heading in headings[1:]), len(text)]
    chapters, division = [], ""
    for heading, end in zip(headings, ends, strict=False):
        title = _SHOUTED.sub(lambda word: word[0].title(), " ".join(heading["title"].lstrip("# ").split()))
        if heading["division"]:
            division = title
        elif division:
            title = f"{division}, {title}"
        if end - heading.end() >= _SHORTEST_CHAPTER:
            chapters.append(Chapter(heading.start("title"), title))
    return chapters


def heading_starts(text: str) -> set[int]:
    """Where the headings that have a paragraph to themselves begin, with and without their indentation."""
    alone = (h for h in _HEADING.finditer(text) if re.match(r"\n[ \t\r]*\n", text[h.end() : h.end() + 80]))
    return {start for h in alone for start in (h.start("title"), text.rfind("\n", 0, h.start("title")) + 1)}


def story_only(text: str) -> str:
    """The same text, with spaces in the place of what is not story."""
    pieces, position = [], 0
    for start, end in sorted(_apparatus(text)):
        start = max(start, position)
        pieces += [text[position:start], re.sub(r"\S", " ", text[start:end])]
        position = max(start, end)
    return "".join([*pieces, text[position:]])


def _apparatus(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    if "PROJECT GUTENBERG" in text or "Project Gutenberg" in text:
        if opening := _GUTENBERG_START.search(text):
            yield 0, (start := opening.end())
        if closing := _GUTENBERG_END.search(text, start):
            yield closing.start(), len(text)
    if len(text) >= _SHORTEST_BOOK:
        # Markdown's headings are a report's as often as a book's.
        headings = [h.span("title") for h in _HEADING.finditer(text) if not h["title"].startswith("#")]
        if len(headings) >= _FEWEST_CHAPTERS:
            yield from headings
            if title_page := _TITLE_PAGE.match(text, start):
                yield title_page.span()
