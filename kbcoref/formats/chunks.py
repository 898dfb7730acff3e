"""Cut a resolved document into passages that can each be indexed alone."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from kbcoref.document import Document, Span, rewritten
from kbcoref.errors import UsageError
from kbcoref.named import is_named

CHUNK_WORDS = 200

_WORD = re.compile(r"\S+")
_SENTENCE_END = re.compile(r"\w{3}[.!?][\"'”’)]*(?=\s+[^\sa-z])|\S(?=[ \t\r]*\n[ \t\r]*\n)")
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")


@dataclass(frozen=True, slots=True)
class ChunkEntity:
    """A named thing that a chunk mentions, if only by a pronoun. `id` is a store's, or a known one."""

    name: str
    id: str | None
    type: str | None


@dataclass(frozen=True, slots=True)
class Chunk:
    """`text` is the document's own, from `start` to `end`."""

    id: str
    document: str
    start: int
    end: int
    text: str
    resolved_text: str
    entities: tuple[ChunkEntity, ...]


def check_chunk_words(words: int) -> None:
    if not isinstance(words, int) or words < 1:
        raise UsageError(f"A chunk must have room for 1 word or more, not {words!r}.")


def chunks(result: Document, words: int = CHUNK_WORDS) -> list[Chunk]:
    """Passages of at most so many words, cut between paragraphs where they fit, or else sentences."""
    check_chunk_words(words)
    spans = list(_spans(result, words))
    starts, edit_starts = [span.start for span in spans], [edit.start for edit in result.edits]
    entities: list[dict[ChunkEntity, None]] = [{} for _ in spans]
    for chain in result.chains:
        if is_named(chain):
            entity = ChunkEntity(chain.name, chain.entity.id if chain.entity else None, chain.type)
            for mention in chain.mentions:
                entities[bisect_right(starts, mention.start) - 1][entity] = None
    found = []
    for number, (start, end) in enumerate(spans):
        edits = result.edits[bisect_left(edit_starts, start) : bisect_left(edit_starts, end)]
        resolved = rewritten(result.text, [edit for edit in edits if edit.end <= end], Span(start, end))
        name, text = f"{result.id}#{number + 1}", result.text[start:end]
        found.append(Chunk(name, result.id, start, end, text, resolved, tuple(entities[number])))
    return found


def _spans(result: Document, most: int) -> Iterator[Span]:
    held: list[Span] = []
    for paragraph in _paragraphs(result):
        words = [word for sentence in paragraph for word in sentence]
        units = [words] if len(words) <= most else paragraph
        for unit in units:
            for part in (unit[first : first + most] for first in range(0, len(unit), most)):
                if len(held) + len(part) > most:
                    yield Span(held[0].start, held[-1].end)
                    held = []
                held += part
    if held:
        yield Span(held[0].start, held[-1].end)


def _paragraphs(result: Document) -> Iterator[list[list[Span]]]:
    """Each sentence's runs between spaces. They hold all of the text, with what the parser passed over."""
    text = result.text
    cuts = [_cut(text, one[-1].end, other[0].start) for one, other in pairwise(result.sentences)]
    if not result.sentences:  # a saved result has none
        cuts = [found.end() for found in _SENTENCE_END.finditer(text)]
    paragraph: list[list[Span]] = []
    for start, end in pairwise([0, *filter(None, cuts), len(text)]):
        if words := [Span(*word.span()) for word in _WORD.finditer(text, start, end)]:
            if paragraph and _BLANK_LINE.search(text, paragraph[-1][-1].end, words[0].start):
                yield paragraph
                paragraph = []
            paragraph.append(words)
    yield paragraph


def _cut(text: str, start: int, end: int) -> int | None:
    """The first line break between two sentences, or else the first space."""
    found = re.compile(r"[^\n]*?(?=\n)|\S*(?=\s)").match(text, start, end)
    return found.end() if found else None
