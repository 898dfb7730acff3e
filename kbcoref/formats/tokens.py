"""Between tokens and text: corpus formats count words, and everything else counts characters."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from kbcoref.document import Document, Span, corpus_chains
from kbcoref.inputs import InputDocument, Turn

# A mention's first and last token, counted through the document.
TokenSpan = tuple[int, int]

NO_SPEAKER = ("", "-", "_")
TREEBANK_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPES = {**TREEBANK_BRACKETS, "/.": ".", "/?": "?", "/-": "-", "``": '"', "''": '"'}
_OPENING = frozenset("( [ { “ ‘ `` ` $ £ € -LRB- -LSB- -LCB-".split())
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffd]")
_NOT_SPACE = re.compile(r"\S+")
_CLOSING = re.compile(r"[.,;:!?%)\]}”’…]+|''|/[.?]|-R[RSC]B-|n['’]t|['’](s|m|re|ve|ll|d)", re.IGNORECASE)


@dataclass(slots=True)
class Word:
    """A token of a corpus. `space_after` is None where the file does not say."""

    form: str
    space_after: bool | None = None
    speaker: str = ""


def assemble(
    document_id: str, sentences: Sequence[Sequence[Word]], paragraph_starts: Collection[int] | None = None
) -> InputDocument:
    """Join words into a text, with a line for each paragraph. Empty sentences are passed over."""
    pieces: list[str] = []
    document = InputDocument(document_id, "")
    tokens: list[Span] = []
    starts: list[int] = []
    paragraphs = []
    breaks = set(paragraph_starts or ())
    position, gap, speaker = 0, "", ""
    quoted = {'"': False, "'": False}
    for number, sentence in enumerate(sentences):
        if not sentence:
            continue
        if number in breaks or not starts:
            paragraphs.append(len(starts))
            gap = "\n" if starts else ""
        starts.append(len(tokens))
        for word, space in zip(sentence, _spaces(sentence, quoted), strict=True):
            form = _ESCAPES.get(word.form, word.form)
            pieces += gap, form
            span = Span(position + len(gap), position + len(gap) + len(form))
            tokens.append(span)
            position, gap = span.end, " " if space else ""
            if word.speaker not in NO_SPEAKER:
                start = document.turns.pop().span.start if word.speaker == speaker else span.start
                document.turns.append(Turn(word.speaker, Span(start, span.end)))
            speaker = word.speaker
    document.text, document.tokens, document.sentence_starts = "".join(pieces), tokens, starts
    document.paragraph_starts = paragraphs if breaks else None
    return document


def _spaces(sentence: Sequence[Word], quoted: dict[str, bool]) -> list[bool]:
    """Whether a space follows each word: as the file says, or else as one would type it.

    `quoted` says which straight marks are open, and is carried from one sentence to the next.
    """
    if all(word.space_after is not None for word in sentence):
        return [bool(word.space_after) for word in sentence]
    forms = [word.form for word in sentence]
    spaces = [True] * len(forms)
    for index, form in enumerate(forms):
        opens, closes = form in _OPENING, _CLOSING.fullmatch(form) is not None
        if form in quoted:
            closes = _closes_quotation(forms, index, quoted[form])
            opens = quoted[form] = not closes
        if opens and index < len(forms) - 1:
            spaces[index] = False
        if closes and index:
            spaces[index - 1] = False
    return spaces


def _closes_quotation(forms: list[str], index: int, is_open: bool) -> bool:
    """A sentence's ends settle the matter, so one stray mark does not turn all the later ones round."""
    if index == len(forms) - 1:
        return True
    if index == 0:
        return False
    return is_open or (forms[index] == "'" and forms[index - 1].endswith("s"))  # a possessive


def character_chains(document: InputDocument, chains: Iterable[Iterable[TokenSpan]]) -> list[list[Span]]:
    tokens = document.tokens or []
    return [[Span(tokens[first].start, tokens[last].end) for first, last in chain] for chain in chains]


def table_text(lines: Iterable[str]) -> str:
    """Other programs take a control character for the end of a line or file, and U+FFFD for bad bytes."""
    return _UNWRITABLE.sub("_", "\n".join(lines))


class Tokenisation:
    """A document's tokens and sentences: the input's own where it has them, or else the parser's."""

    def __init__(self, source: InputDocument, result: Document) -> None:
        self.text = source.text
        parsed = [sentence for sentence in result.sentences if sentence]
        if source.tokens is None:
            parsed = _with_leftovers(source.text, parsed)
            self.tokens = [token for sentence in parsed for token in sentence]
            starts = list(accumulate(map(len, parsed), initial=0))[:-1]
        else:
            self.tokens = source.tokens
            numbers = {token.start: number for number, token in enumerate(self.tokens)}
            starts = source.sentence_starts or sorted({0, *(numbers.get(s[0].start, 0) for s in parsed)})
        self.sentences = [range(a, b) for a, b in pairwise([*starts, len(self.tokens)]) if a < b]
        self._starts = [token.start for token in self.tokens]
        self._ends = [token.end for token in self.tokens]
        self._turns = source.turns
        self._turn_starts = [turn.span.start for turn in source.turns]

    def form(self, number: int) -> str:
        """A token as one cell of a table can hold it."""
        start, end = self.tokens[number]
        return "_".join(self.text[start:end].split()) or "_"

    def gap_after(self, number: int) -> str:
        if number + 1 == len(self.tokens):
            return " "
        return self.text[self._ends[number] : self._starts[number + 1]]

    def speaker(self, number: int) -> str | None:
        turn = bisect_right(self._turn_starts, self._starts[number]) - 1
        if turn >= 0 and self._starts[number] < self._turns[turn].span.end:
            return self._turns[turn].speaker or None
        return None

    def covering(self, span: Span) -> TokenSpan:
        first = min(bisect_right(self._ends, span.start), len(self.tokens) - 1)
        return first, max(first, bisect_left(self._starts, span.end) - 1)

    def chains(self, result: Document) -> list[list[TokenSpan]]:
        return [[self.covering(span) for span in chain] for chain in corpus_chains(result)]


def _with_leftovers(text: str, sentences: list[list[Span]]) -> list[list[Span]]:
    """The parser passes over emoji and Markdown's marks, but a corpus file must hold every word."""

    def between(start: int, end: int) -> list[Span]:
        return [Span(*match.span()) for match in _NOT_SPACE.finditer(text, start, end)]

    whole: list[list[Span]] = []
    position = 0
    for sentence in sentences:
        if whole:  # what follows on the same line belongs to the sentence before
            line_end = text.find("\n", position, sentence[0].start)
            if line_end >= 0:
                whole[-1] += between(position, line_end)
                position = line_end
        whole.append([])
        for token in sentence:
            whole[-1] += [*between(position, token.start), token]
            position = token.end
    rest = between(position, len(text))
    return [*whole[:-1], whole[-1] + rest] if whole else [rest] * bool(rest)


def paragraph_starts(source: InputDocument, layout: Tokenisation) -> list[int]:
    """The sentences that begin paragraphs: as the input says, or else those after a blank line."""
    if source.tokens is not None:
        return source.paragraph_starts or []
    return [
        number
        for number, sentence in enumerate(layout.sentences)
        if number == 0 or layout.gap_after(sentence.start - 1).count("\n") > 1
    ]
