"""A text's chapters, by their headings, so that a view can say where something is."""

from __future__ import annotations

import re
from typing import NamedTuple

from kbcoref.rendering.markup import shorten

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


class Chapter(NamedTuple):
    start: int
    title: str


def find_chapters(text: str) -> list[Chapter]:
    """Each title includes that of its volume or part."""
    headings = list(_HEADING.finditer(text))
    ends = [*(heading.start("title") for heading in headings[1:]), len(text)]
    chapters, division = [], ""
    for heading, end in zip(headings, ends, strict=False):
        title = _SHOUTED.sub(lambda word: word[0].title(), shorten(heading["title"].lstrip("# ")))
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
