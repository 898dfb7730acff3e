"""What in a text is not prose, and so must stay as it was typed: code, link targets, tags and addresses."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from kbcoref.document import Edit, Span

# A heading, a fence, a link's definition or a link, in a line that is not indented.
_SIGN = re.compile(r"(?m)^(?:#{1,6} \S|```|~~~|\[[^\]\n]{1,80}\]: +\S|(?=\S)[^\n]{0,2000}?\]\()")
_INDENTED_FENCE = re.compile(r"(?m)^[ \t>]+(?:```|~~~)")
_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)[ \t]*\r?\n(?=[\w-]+ ?[:=]).*?\n(?:\1|\.\.\.)[ \t]*\r?(?:\n|\Z)")
_RAW_HTML = re.compile(r"(?i)\s*<(?:script|style|pre|!--)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|[\r\n]|\Z)")
_NOT_LINE_END = re.compile(r"[^\r\n]")
_IN_PARAGRAPH = r"(?:(?!\n[ \t\r]*\n)[\s\S])"
_INLINE = re.compile(
    # Older books open a quotation with a backtick, which has a space before it and none after it.
    r"(?<![\w`\\])(?P<ticks>`++)"
    rf"(?: {_IN_PARAGRAPH}{{1,2000}}?|{_IN_PARAGRAPH}{{0,2000}}?[^\s`(—])(?<!`)(?<!--)(?P=ticks)(?!`)"
    r"|`[^\s`]{1,200}`"
    r"|\]\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)"  # a link's target
    r"|\]\[[^\[\]]{1,80}\]|\[[^\[\]]{1,80}\]\[\]|\[\[[^\[\]]{1,200}\]\]"  # its label, and a wiki's link
    r"|<(?P<tag>code|kbd|pre|script|style)\b[^<>]{0,500}>[\s\S]{0,5000}?</(?P=tag)>"
    r"|<[a-zA-Z][\w-]{0,30}\s[^<>=]{0,200}=[^<>]{0,2000}>|<[^\s<>]{1,2000}>|://\S+"
)
_ASIDE = re.compile(
    r"(?m)^\[\^[^\]\s]{1,80}\]:.*(?:\n(?!\[\^)[ \t]*\S.*)*|<(aside|figcaption)\b[\s\S]{0,5000}?</\1>"
)
_BRACKETED = re.compile(r"\[([^\[\]]{1,80})\]")


def without_code(text: str) -> str:
    """Markdown with spaces in the place of its blocks of code, so that offsets hold."""
    return blanked(text, _blocks(text)[0])


def asides_in(text: str) -> list[Span]:
    """Footnotes, and the sidebars and captions that are written as HTML."""
    has_any = "[^" in text or "</aside>" in text or "</figcaption>" in text
    return [Span(*match.span()) for match in _ASIDE.finditer(without_code(text))] if has_any else []


def in_prose(edits: list[Edit], text: str) -> list[Edit]:
    """The edits that touch nothing but prose. Any text may hold Markdown, whatever its file is called."""
    spans = sorted(_verbatim(text)) if edits else []
    reach = list(accumulate((span.end for span in spans), max, initial=0))
    return [e for e in edits if reach[bisect_right(spans, e.end - 1, key=lambda span: span.start)] <= e.start]


def _verbatim(text: str) -> Iterator[Span]:
    if _SIGN.search(text) or _INDENTED_FENCE.search(text) or _FRONT_MATTER.match(text):
        blocks, labels = _blocks(text)
        yield from blocks
        # A link's words may be its label too.
        yield from (
            Span(*m.span()) for m in _BRACKETED.finditer(text) if " ".join(m[1].upper().split()) in labels
        )
        text = blanked(text, blocks)
    if any(mark in text for mark in ("`", "]", "<", "://")):
        yield from (Span(*match.span()) for match in _INLINE.finditer(text))


def blanked(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        pieces += text[position:start], _NOT_LINE_END.sub(" ", text[start:end])
        position = end
    return "".join(pieces) + text[position:]


def _blocks(text: str) -> tuple[list[Span], set[str]]:
    """Front matter, code, scripts and links' definitions, in order; and the labels that those define."""
    from markdown_it import MarkdownIt

    front = _FRONT_MATTER.match(text)
    start = front.end() if front else 0
    found: dict[str, Any] = {}
    tokens = MarkdownIt("commonmark").disable("inline").parse(text[start:], found)
    references = found.get("references", {})
    stretches = [reference["map"] for label, reference in references.items() if not label.startswith("^")]
    stretches += (one["map"] for one in found.get("duplicate_refs", ()) if not one["label"].startswith("^"))
    for token in tokens:
        is_raw = token.type == "html_block" and _RAW_HTML.match(token.content)
        if token.map and (token.type in ("fence", "code_block") or is_raw):
            stretches.append(token.map)
    lines = [start, *(line.end() for line in _LINE.finditer(text, start))]
    return [Span(0, start), *(Span(lines[a], lines[b]) for a, b in sorted(stretches))], set(references)
