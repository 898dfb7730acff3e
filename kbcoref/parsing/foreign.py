"""Take over the parse of a Doc that the user's own spaCy pipeline has made."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from kbcoref.errors import UsageError
from kbcoref.inputs import InputDocument
from kbcoref.limits import SENTENCE_TOKENS, check_length
from kbcoref.parsing.parser import build_parse
from kbcoref.parsing.pieces import Piece, passage_of
from kbcoref.parsing.tree import Parse
from kbcoref.reader.analysis import Analysis
from kbcoref.reader.reading import shipped_reader
from kbcoref.spacy_model.analysing import analysis_of
from kbcoref.spacy_model.loading import MEDIUM_MODEL
from kbcoref.text.cleaning import clean_word
from kbcoref.threads import single_threaded_blas

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_NEEDED = {"DEP": "dependency parse (from a 'parser')", "TAG": "part-of-speech tags (from a 'tagger')"}


def parse_from_doc(doc: Doc, *, states: bool = False) -> Parse:
    """The Doc is not changed. Its whitespace tokens are left out, and offsets index `doc.text`."""
    text = doc.text
    check_length("The Doc", len(text))
    if text.strip() and (missing := [what for name, what in _NEEDED.items() if not doc.has_annotation(name)]):
        raise UsageError(
            f"This Doc has no {' and no '.join(missing)}. Add kbcoref last to a pipeline that has them, "
            f"such as {MEDIUM_MODEL}, or call kbcoref.resolve(text), which parses the text itself."
        )
    analysed = list(_pieces(doc, text))
    parse = build_parse(InputDocument("doc", text), analysed)
    passage = passage_of([piece for piece, _ in analysed])
    parse.cues = passage.cues
    if states:
        with single_threaded_blas:
            parse.states = shipped_reader().encoder(passage).states
    return parse


def _pieces(doc: Doc, text: str) -> Iterator[tuple[Piece, Analysis]]:
    """Whole sentences, a paragraph at a time."""
    words: list[Token] = []
    starts: list[int] = []
    starts_paragraph, end = True, 0
    for sentence in doc.sents if text.strip() else ():
        tokens = [token for token in sentence if not token.text.isspace()]
        for first in range(0, len(tokens), SENTENCE_TOKENS):
            part = tokens[first : first + SENTENCE_TOKENS]
            new_paragraph = "\n" in text[end : part[0].idx] and _is_paragraph_break(text, end, part[0].idx)
            if words and (new_paragraph or len(words) + len(part) > SENTENCE_TOKENS):
                yield _piece(words, starts, text, starts_paragraph)
                words, starts, starts_paragraph = [], [], new_paragraph
            starts.append(len(words))
            words += part
            end = part[-1].idx + len(part[-1])
    if words:
        yield _piece(words, starts, text, starts_paragraph)


def _is_paragraph_break(text: str, start: int, end: int) -> bool:
    """A blank line, or the end of a line too long to have been wrapped."""
    return text.count("\n", start, end) > 1 or (start > 120 and "\n" not in text[start - 120 : start])


def _piece(
    words: list[Token], sentence_starts: list[int], text: str, starts_paragraph: bool
) -> tuple[Piece, Analysis]:
    from spacy.tokens import Doc

    numbers = [word.i for word in words]
    ends = [word.idx + len(word) for word in words]
    heads = []
    for first, stop in pairwise([*sentence_starts, len(words)]):
        for place in range(first, stop):
            head = _word_head(words[place]).i
            heads.append(bisect_left(numbers, head) if numbers[first] <= head <= numbers[stop - 1] else place)
    texts, spaces = [clean_word(word.text) for word in words], [text[end : end + 1].isspace() for end in ends]
    copy = Doc(
        words[0].vocab,
        words=texts,
        spaces=spaces,
        tags=[word.tag_ for word in words],
        heads=heads,
        deps=[word.dep_ or "dep" for word in words],
        ents=list(_entity_tags(words)),
    )
    piece = Piece(texts, spaces, [word.idx for word in words], ends, starts_paragraph, sentence_starts)
    return piece, analysis_of(copy)


def _word_head(word: Token) -> Token:
    """The nearest ancestor that is not whitespace, or else the word itself."""
    return next((ancestor for ancestor in word.ancestors if not ancestor.text.isspace()), word)


def _entity_tags(words: list[Token]) -> Iterator[str]:
    previous = ""
    for word in words:
        kind = word.ent_type_
        yield f"{'I' if word.ent_iob_ == 'I' and kind == previous else 'B'}-{kind}" if kind else "O"
        previous = kind
