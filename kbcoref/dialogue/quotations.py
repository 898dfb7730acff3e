"""Pair up quotation marks: straight, curly or single, nested, across paragraphs, or left open."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from kbcoref.parsing.tree import Parse

# An apostrophe between two letters is no quotation mark.
_MARK = re.compile(r"""``|''(?!\w)|["“”„«»]|(?<!\w)['‘’`]|['‘’](?!\w)""")
_ELISION = re.compile(r"(?:s|t|d|m|ll|re|ve|n|em|tis|twas|twere|twill|til|till|cause|bout|\d\ds?)\b", re.I)
_SINGLE_MARKS = frozenset("'‘’`")
_OPENING_MARKS = frozenset({"``", "`", "“", "„", "«", "‘"})
_CLOSING_MARKS = frozenset({"''", "”", "»", "’"})
_DEEPEST = 3
# How far a quotation may run without a new opening mark at each paragraph.
_MOST_PARAGRAPHS = 8


@dataclass(slots=True, eq=False)
class Quotation:
    """Tokens `first` to `last`, inclusive, with their marks."""

    first: int
    last: int
    single: bool
    parent: Quotation | None
    # It reopens a quotation that the paragraph before left open.
    continues: bool = False


@dataclass(slots=True)
class _Mark:
    token: int
    single: bool
    # None where neither its shape nor its spacing tells.
    opens: bool | None
    may_be_apostrophe: bool
    starts_sentence: bool
    # The next mark of its kind, single or double.
    following: _Mark | None = None


def find_quotations(parse: Parse) -> list[Quotation]:
    """In the order of their opening marks. One that is never closed ends with its paragraph."""
    pairing = _Pairing(parse)
    for mark in _marks(parse):
        pairing.add(mark)
    pairing.abandon(len(parse.tokens))
    return pairing.quotations


def ending(parse: Parse, last: int) -> str:
    """The last token of a quotation, other than its closing mark if it has one."""
    return parse.tokens[last - bool(_MARK.fullmatch(parse.tokens[last].text))].text


def _marks(parse: Parse) -> list[_Mark]:
    text, tokens = parse.text, parse.tokens
    starts = [token.start for token in tokens]
    marks: list[_Mark] = []
    latest: dict[bool, _Mark] = {}
    for found in _MARK.finditer(text):
        start, end = found.span()
        index = bisect_right(starts, start) - 1
        single = found.group() in _SINGLE_MARKS
        if index < 0 or start >= tokens[index].end or (single and _ELISION.match(text, end)):
            continue
        token = tokens[index]
        before = (
            text[tokens[index - 1].end - 1] if index and start == token.start else text[start - 1 : start]
        )
        opens = _direction(found.group(), text[start - 1 : start], text[end : end + 1])
        apostrophe = single and not opens and (before in ("s", "S", "n", "o") or token.tag == "POS")
        first_of_sentence = parse.sentences[token.sentence].first == index
        mark = _Mark(index, single, opens, apostrophe and before.isalpha(), first_of_sentence)
        if single in latest:
            latest[single].following = mark
        latest[single] = mark
        marks.append(mark)
    return marks


def _direction(mark: str, before: str, after: str) -> bool | None:
    free_before = not before.strip() or before in "([{"
    free_after = not after.strip() or after in ")]},.;:!?"
    if mark in _OPENING_MARKS:
        # German closes with the mark that English opens with.
        return free_before or not free_after
    if mark in _CLOSING_MARKS:
        return False
    if free_before != free_after:
        return free_before
    if not free_before and before.isalnum() != after.isalnum():
        return after.isalnum()
    return None


class _Pairing:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.quotations: list[Quotation] = []
        self.open: list[Quotation] = []
        self.paragraph_ends = {sentence.paragraph: sentence.last for sentence in parse.sentences}

    def add(self, mark: _Mark) -> None:
        current = next((q for q in reversed(self.open) if q.single == mark.single), None)
        if self.open and self._paragraph(self.open[0].first) != self._paragraph(mark.token):
            self._add_in_later_paragraph(mark, current)
        elif current is None:
            self._begin(mark)
        elif not self._opens(mark):
            if not (mark.may_be_apostrophe and _closes(mark.following)):
                self._close(current, mark.token)
        elif mark.starts_sentence and not _has_spare_closer(mark):
            # Tokenised text may have lost the paragraph break that stood here.
            self._close(current, mark.token - 1)
            self._begin(mark, continues=True)
        else:
            if not _has_spare_closer(mark):
                self._close(current, min(self._sentence_end(current.first), mark.token - 1))
            self._begin(mark)

    def abandon(self, before: int) -> None:
        """End what is still open with its paragraph, or after a few sentences where there are none."""
        for quotation in self.open:
            end = self.paragraph_ends[self._paragraph(quotation.first)]
            quotation.last = min(end, before - 1, self._longest_unclosed(quotation))
        self.open.clear()

    def _longest_unclosed(self, quotation: Quotation) -> int:
        sentences = self.parse.sentences
        reach = 3 if len(self.paragraph_ends) == 1 else len(sentences)
        return sentences[min(self.parse.tokens[quotation.first].sentence + reach, len(sentences) - 1)].last

    def _add_in_later_paragraph(self, mark: _Mark, current: Quotation | None) -> None:
        outer = self.open[0]
        opened, here = self._paragraph(outer.first), self._paragraph(mark.token)
        starts_paragraph = self._paragraph(mark.token - 1) != here
        within_reach = here - opened <= _MOST_PARAGRAPHS
        if current and within_reach and mark.opens is False and not mark.may_be_apostrophe:
            self._close(current, mark.token)
        elif mark.single == outer.single or not within_reach:
            self.abandon(mark.token)
            self._begin(mark, continues=starts_paragraph and here == opened + 1)
        elif not mark.single:
            self.abandon(mark.token)
            self._begin(mark)

    def _opens(self, mark: _Mark) -> bool:
        if mark.opens is not None:
            return mark.opens
        # The tokens are spaced out. A mark alone at the start of a sentence opens.
        return mark.starts_sentence and self._sentence_end(mark.token) > mark.token

    def _begin(self, mark: _Mark, *, continues: bool = False) -> None:
        if mark.opens is False or mark.may_be_apostrophe or len(self.open) == _DEEPEST:
            return
        if mark.opens is None and self._sentence_end(mark.token) == mark.token:
            return
        if mark.single and (mark.following is None or (mark.following.opens and not mark.starts_sentence)):
            return
        parent = self.open[-1] if self.open else None
        self.open.append(Quotation(mark.token, mark.token, mark.single, parent, continues))
        self.quotations.append(self.open[-1])

    def _close(self, quotation: Quotation, last: int) -> None:
        while self.open:
            inner = self.open.pop()
            inner.last = max(last, inner.first)
            if inner is quotation:
                return

    def _paragraph(self, token: int) -> int:
        return self.parse.sentences[self.parse.tokens[token].sentence].paragraph

    def _sentence_end(self, token: int) -> int:
        return self.parse.sentences[self.parse.tokens[token].sentence].last


def _closes(mark: _Mark | None) -> bool:
    return mark is not None and not mark.opens and not mark.starts_sentence


def _has_spare_closer(mark: _Mark) -> bool:
    """Two closing marks come next, so this one opens a quotation inside another of its own kind."""
    second = mark.following and mark.following.following
    return all(m and m.opens is False and not m.may_be_apostrophe for m in (mark.following, second))
