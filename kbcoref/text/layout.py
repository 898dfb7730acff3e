"""Find the paragraphs of a text: tell a wrapped line from a heading, a list item or a whole paragraph."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from kbcoref.document import Span
from kbcoref.english.words import ABBREVIATIONS, FUNCTION_WORDS, LEADING_WORDS
from kbcoref.text.cleaning import INVISIBLE, PICTURES

_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
_LINE = re.compile(rf"([^{_BREAKS}]*)(\r\r?\n|[{_BREAKS}]|\Z)")
_MARGIN = re.compile(rf"[\s{INVISIBLE}]*+(?:>[ >]*+)?")
_HEADING = re.compile(r"#{1,6} +")
_ITEM = re.compile(r"(?:[-*+•◦▪‣·–]|\d{1,3}[.)])\s+(?:\[[ xX]\] +)?")
# A rule, a heading's underline, the line under a table's header, or a link's definition.
_NO_WORDS = re.compile(r"(?:[-=*_~+:|]\s*+){3,}+$|\[[^\]]{1,80}\]: +(?:https?:|[/#])")
_FENCE = re.compile(r"(?:```+|~~~+)[ \w+#-]{0,30}$")
_CELL = re.compile(r"[^|]+")
_SENTENCE_END = re.compile(rf"(\w*)([.!?…:])(?:[\"'”’»)\]*_\s{INVISIBLE}{PICTURES}]|\[\d+\])*+$")
_LAST_WORD = re.compile(r"\w*$")
_FIRST_WORD = re.compile(r"[\W_]{0,5}(\w{0,40})")
_LONGEST_WRAP = 200
_SHORTEST_WRAP = 25
_LONGEST_TITLE = 58
_SAMPLE_LINES = 2_000


class Line(NamedTuple):
    """A line that has words in it, without its margins."""

    text: str
    start: int
    # Columns before the text.
    indent: int
    after_blank: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def width(self) -> int:
        return self.indent + len(self.text)


def lines(text: str, span: Span) -> Iterator[Line]:
    """The lines of prose in a stretch of the text. Rules and fenced code count as blank."""
    after_blank, position, fences = True, span.start, True
    while position < span.end and (match := _LINE.match(text, position, span.end)):
        position = match.end()
        indent = margin.end() if (margin := _MARGIN.match(match[1])) else 0
        content = match[1][indent:].rstrip()
        if fences and _FENCE.match(content):
            closing = text.find(content[:3], position, span.end)
            fences = closing >= 0
            position = closing + 3 if fences else position
            after_blank = True
        elif not content or _NO_WORDS.match(content):
            after_blank = True
        else:
            yield Line(content, match.start() + indent, indent, after_blank)
            after_blank = match[2] == "\u2029"


def ends_sentence(words: str) -> bool:
    match = _SENTENCE_END.search(words[-40:])
    if match is None:
        return False
    word, mark = match.groups()
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    return mark != "." or not (is_initial or word.lower() in ABBREVIATIONS)


def is_heading(line: Line) -> bool:
    return _HEADING.match(line.text) is not None


class Layout:
    """How one text uses its line ends, judged from its first lines."""

    def __init__(self, text: str) -> None:
        self._text = text
        sample = list(islice(lines(text, Span(0, len(text))), _SAMPLE_LINES))
        self._has_capitals = any(line.text != line.text.lower() for line in sample)
        wrapped = [one.width for one, other in pairwise(sample) if self._plainly_wrapped(one, other)]
        too_long = _too_long_for(median(wrapped)) if wrapped else _LONGEST_WRAP
        unwrapped = sum(line.width for line in sample if line.width > too_long)
        self._paragraph_a_line = 2 * unwrapped > sum(line.width for line in sample)
        self._wrap = median(wrapped) if wrapped and not self._paragraph_a_line else None
        # Where blank lines divide the paragraphs, a mere line end seldom does.
        self._slack = 0.7 if any(line.after_blank for line in sample[1:]) else 1.0

    def paragraphs(self, span: Span, column: int = 0) -> Iterator[list[Span]]:
        """The lines of each paragraph, without list marks. The span begins in this column of its line."""
        paragraph: list[Span] = []
        previous, in_list = None, False
        for line in lines(self._text, span):
            if previous is None:
                line = line._replace(indent=line.indent + column)
            mark = _HEADING.match(line.text) or _ITEM.match(line.text)
            if previous is None or not self._continues(previous, line, mark is not None, in_list):
                if paragraph:
                    yield paragraph
                paragraph, in_list = [], mark is not None
            if _is_table_row(line):
                cells = _CELL.finditer(self._text, line.start, line.end)
                yield from ([Span(*cell.span())] for cell in cells)
            else:
                start = line.start + (mark.end() if mark and not paragraph else 0)
                end = line.start + len(line.text.rstrip("# ")) if is_heading(line) else line.end
                paragraph.append(Span(start, max(start, end)))
            previous = line
        if paragraph:
            yield paragraph

    def _plainly_wrapped(self, line: Line, following: Line) -> bool:
        if following.after_blank or line.width > _LONGEST_WRAP or _ITEM.match(following.text):
            return False
        if ends_sentence(line.text) or is_heading(line) or _is_table_row(line):
            return False
        if not self._has_capitals:
            return line.width >= _SHORTEST_WRAP or _is_unfinished(line)
        return following.text[0].islower() or (line.width >= _SHORTEST_WRAP and _is_unfinished(line))

    def _continues(self, line: Line, following: Line, marked: bool, in_list: bool) -> bool:
        if following.after_blank or any(is_heading(one) or _is_table_row(one) for one in (line, following)):
            return False
        finished, full = ends_sentence(line.text), self._is_full(line, following)
        if marked:
            # Wrapping can bring a dash or a number to the start of a line.
            return full and not finished and not in_list
        if self._has_capitals and following.text[0].islower():
            return True
        if finished:
            return full and (in_list or following.indent <= line.indent)
        if full or _is_unfinished(line):
            return True
        return self._wrap is None and not self._paragraph_a_line and not _is_title(line, following)

    def _is_full(self, line: Line, following: Line) -> bool:
        """Whether the next word would not have fitted on the line."""
        if self._wrap is None or line.width > _too_long_for(self._wrap):
            return False
        return _width_with_next_word(line, following) > self._slack * self._wrap


def _too_long_for(wrap: float) -> float:
    return 1.3 * wrap + 15


def _width_with_next_word(line: Line, following: Line) -> int:
    return line.width + 1 + len(following.text[:60].partition(" ")[0])


def _is_table_row(line: Line) -> bool:
    return line.text.startswith("|") and line.text.endswith("|")


def _is_unfinished(line: Line) -> bool:
    last = _LAST_WORD.findall(line.text[-12:].removesuffix("."))[0].lower()
    if line.text.endswith("."):
        return last in ABBREVIATIONS or len(last) == 1
    return line.text[-1] in ",;-–—\u00ad" or (last in LEADING_WORDS and not line.text.endswith(" A"))


def _is_title(line: Line, following: Line) -> bool:
    """Judge a line without a full stop, in a text that shows no other sign of being wrapped."""
    first = _FIRST_WORD.findall(following.text[:45])[0]
    opens_sentence = first.istitle() and first != "I" and first.lower() in FUNCTION_WORDS
    would_fit = _width_with_next_word(line, following) <= following.width
    in_capitals = line.text.istitle() or (line.text.isupper() and not following.text.isupper())
    if would_fit or not _SHORTEST_WRAP <= line.width <= _LONGEST_WRAP:
        return True
    return line.width <= _LONGEST_TITLE and (opens_sentence or in_capitals)
