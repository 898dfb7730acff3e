"""The text and its chains, for reading in a terminal. Brackets and numbers say all that the colours say."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.style import Style

from kbcoref.document import Chain, Document, Link, Span
from kbcoref.rendering.markup import CLOSE, OPEN, TEXT, marked_pieces, shorten

_COLOURS = [
    Style(color=name)
    for name in "cyan magenta green red blue yellow dark_orange3 medium_purple deep_pink3 dark_cyan".split()
]
_BOLD, _DIM = Style(bold=True), Style(dim=True)
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Control characters, and those that reverse the direction of what follows.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNSAFE_IN_TEXT = re.compile(f"(?![\n\t]){_UNSAFE.pattern}")
_LINE_END = re.compile(r"\r\n?|\n")
_GAP = re.compile(r"(\n| +)")
_MOST_FORMS = 12


def render(document: Document, *, explain: bool = False, title: bool = False) -> RenderableType:
    return _View(document, explain, title)


def printable(text: str) -> str:
    """The text on one line, with its control characters spelt out."""
    return _UNSAFE.sub(_spell_out, text)


def harmless(text: str) -> str:
    """The same, but for its line ends and tabs. What is spelt out inside JSON is still JSON."""
    return _UNSAFE_IN_TEXT.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def _spell_out(found: re.Match[str]) -> str:
    return ascii(found.group())[1:-1]


@dataclass
class _View:
    """Yields segments, which Rich does not search for markup, and prints quickly even for a book."""

    document: Document
    explain: bool
    title: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        segments = self._segments(options.ascii_only)
        return _wrapped(segments, console.width) if console.is_terminal else segments

    def _segments(self, ascii_only: bool) -> Iterator[Segment]:
        document = self.document
        if self.title:
            yield Segment(f"== {printable(document.id)} ==\n", _BOLD)
        if document.text.strip():
            yield from self._text(ascii_only)
            yield Segment("\n\n")
        if not document.chains and not document.groups:
            yield Segment("No chains found.\n", _DIM)
        width = len(str(len(document.chains)))
        line_starts = [0, *(end.end() for end in _LINE_END.finditer(document.text))] if self.explain else []
        for number, chain in enumerate(document.chains):
            yield Segment(f"{number + 1:>{width}}  {_line(chain.name)}", _colour(number) + _BOLD)
            yield Segment(_description(chain), _DIM)
            yield Segment("\n")
            indent = " " * (width + 2)
            if self.explain:
                yield from self._reasons(chain, indent, line_starts)
            else:
                yield Segment(f"{indent}{_forms(chain)}\n")
        for group in document.groups:
            members = " + ".join(_line(shorten(member.text)) for member in group.members)
            yield Segment(f"{_line(group.mention.text)} = {members}")
            yield Segment("  (group)\n", _DIM)
        if self.title:
            yield Segment("\n")

    def _text(self, ascii_only: bool) -> Iterator[Segment]:
        styles: list[Style | None] = [None]
        for kind, text, number, _ in marked_pieces(self.document, trim=True):
            if kind == TEXT:
                yield Segment(_UNSAFE_IN_TEXT.sub(_spell_out, _LINE_END.sub("\n", text)), styles[-1])
            elif kind == OPEN:
                styles.append(_colour(number))
                yield Segment("[", styles[-1])
            elif kind == CLOSE:
                label = f"|{number + 1}]" if ascii_only else f"]{number + 1}".translate(_SUBSCRIPTS)
                yield Segment(label, styles.pop())

    def _reasons(self, chain: Chain, indent: str, line_starts: list[int]) -> Iterator[Segment]:
        for mention in chain.mentions:
            yield Segment(indent + self._cite(mention.span, line_starts))
            if mention.link:
                yield Segment(f" -> {self._cite(mention.link.antecedent, line_starts)}\n")
                yield from self._reason(mention.link, indent + "    ", line_starts)
            else:
                yield Segment("\n")

    def _reason(self, link: Link, indent: str, line_starts: list[int]) -> Iterator[Segment]:
        rule = "" if link.rule in ("", link.sieve) else f", rule {link.rule}"
        yield Segment(f"{indent}{link.sieve}{rule}, confidence {link.confidence:.2f}\n", _DIM)
        for evidence in link.evidence:
            yield Segment(f"{indent}{_line(evidence.fact)}")
            yield Segment(f" ({_line(evidence.source)})\n", _DIM)
        if second := link.runner_up:
            other = self._cite(second.antecedent, line_starts) if second.antecedent else "nothing earlier"
            yield Segment(f"{indent}runner-up: {other}, confidence {second.confidence:.2f}\n", _DIM)

    def _cite(self, span: Span, line_starts: list[int]) -> str:
        """The words, with their line and column."""
        line = bisect_right(line_starts, span.start)
        words = _line(shorten(self.document.text[span.start : span.end]))
        return f'"{words}" {line}:{span.start - line_starts[line - 1] + 1}'


def _wrapped(segments: Iterator[Segment], width: int) -> Iterator[Segment]:
    """Break lines between words, keeping each line's indent. A word may be made of several segments."""
    word: list[Segment] = []
    gap, column, indent = Segment(""), 0, 0
    for text, style, _ in segments:
        for part in filter(None, _GAP.split(text)):
            if not _GAP.fullmatch(part):
                word.append(Segment(part, style))
                continue
            if word:
                length = sum(cell_len(piece.text) for piece in word)
                if column == 0:
                    indent = min(len(gap.text), width // 2)
                elif column + len(gap.text) + length > width:
                    yield Segment("\n")
                    gap, column = Segment(" " * indent), 0
                yield from (gap, *word)
                column += len(gap.text) + length
                word, gap = [], Segment("")
            if part == "\n":
                yield Segment(part)
                gap, column = Segment(""), 0
            else:
                gap = Segment(gap.text + part, style)


def _colour(number: int) -> Style:
    return _COLOURS[number % len(_COLOURS)]


def _line(text: str) -> str:
    return printable(" ".join(text.split()))


def _description(chain: Chain) -> str:
    entity = chain.entity
    if entity is None:
        return f"  ({chain.type})" if chain.type else ""
    label = [entity.label] if entity.label != chain.name else []
    kinds = ", ".join(entity.types[:3]) or chain.type
    return f"  ({_line('; '.join(filter(None, [*label, kinds, entity.id])))})"


def _forms(chain: Chain) -> str:
    counts = Counter(_line(shorten(mention.text)) for mention in chain.mentions)
    forms = [form if count == 1 else f"{form} (x{count})" for form, count in counts.items()]
    more = [f"and {len(forms) - _MOST_FORMS} more"] if len(forms) > _MOST_FORMS else []
    return " | ".join(forms[:_MOST_FORMS] + more)
