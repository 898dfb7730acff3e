"""Analyse the texts, for the reader to learn from. The analyses are kept."""

from __future__ import annotations

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from kbcoref.english import entity_types as types
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.parsing.pieces import Piece, passage_of
from kbcoref.reader.analysis import LABELS, NAME_CLASSES, TAGS, Analysis, Name, beginning
from kbcoref.reader.reading import Stretch, shipped_reader
from kbcoref.spacy_model.analysing import analysis_of, doc_of

from .frames import well_known_rows
from .large_parser import load_large_parser
from .texts import Text

# By a hash of the words that the model was shown.
Store = dict[bytes, bytes]
Analyser = Callable[[list[Piece]], Iterable[Analysis]]

_ANY_CLASS = (1 << NAME_CLASSES) - 1
_OPENS = 0x80
_WORDS_AT_ONCE = 12_000
_OPEN_TO_DOUBT = (types.PERSON, types.ORGANIZATION, types.WORK, types.PLACE)


class Labelled(NamedTuple):
    # With the capitals that its names should have.
    piece: Piece
    analysis: Analysis
    # For each word, a bit for each class of name that is right.
    name_classes: np.ndarray


class _Marked(NamedTuple):
    first: int
    last: int
    types: tuple[str, ...]


def analyse(shown: Sequence[Piece], store: Store, analyser: Analyser) -> Store:
    """Those that the store lacks."""
    missing = {key: piece for piece in shown if (key := _key(piece)) not in store}
    analyses = analyser(list(missing.values())) if missing else ()
    return dict(zip(missing, map(_packed, analyses), strict=True))


def by_large_parser(model: str, device: str, pieces: list[Piece]) -> Iterator[Analysis]:
    nlp = load_large_parser(model, device)
    docs = (doc_of(nlp, piece.words, piece.spaces, piece.sentence_starts) for piece in pieces)
    size = max(1, _WORDS_AT_ONCE * len(pieces) // sum(len(piece.words) for piece in pieces))
    return map(analysis_of, nlp.pipe(docs, batch_size=size))


def by_shipped_reader(pieces: list[Piece]) -> Iterator[Analysis]:
    """Six times as fast, for texts that are there for their links."""
    reader = shipped_reader()
    for piece in pieces:
        passage = passage_of([piece])
        whole = Stretch(0, len(piece.words), piece.sentence_starts, [])
        yield next(reader.read(passage, reader.encoder(passage).states, [whole])).analysis


def as_shown(piece: Piece, text: Text) -> Piece:
    """The model reads capitals better than their lack, so it is given those that the labels tell."""
    words = list(piece.words)
    places = [n for first, last, _ in _marked(piece, text) for n in range(first, last + 1)]
    places = [n for n in places if words[n] not in FUNCTION_WORDS and words[n][0].isalpha()]
    if piece.is_caseless:
        places += [n for n, word in enumerate(words) if n == 0 or word == "i" or words[n - 1] in ".?!"]
    for place in places:
        words[place] = words[place].capitalize() if words[place].islower() else words[place]
    return replace(piece, words=words)


def labelled(piece: Piece, text: Text, store: Store) -> Labelled:
    shown = as_shown(piece, text)
    analysis = _unpacked(store[_key(shown)])
    marked, classes = list(_marked(piece, text)), np.ones(len(piece.words), np.int32)
    names = []
    for name in analysis.names:
        is_numeric = name.type in types.NUMERIC
        if any(one.first <= name.last and name.first <= one.last for one in marked):
            continue
        if is_numeric or not (text.marks_all_names or text.misleads_parser):
            is_product = (
                name.type in _OPEN_TO_DOUBT
                and " ".join(shown.words[name.first : name.last + 1]) in _products()
            )
            marked.append(_Marked(name.first, name.last, (types.PRODUCT if is_product else name.type,)))
        elif text.misleads_parser:
            classes[name.first : name.last + 1] = _ANY_CLASS
    for first, last, kinds in sorted(marked):
        names.append(Name(first, last, kinds[0]))
        classes[first] = bits = sum(1 << beginning(kind) for kind in kinds)
        classes[first + 1 : last + 1] = bits << 1
    starts = piece.sentence_starts or analysis.sentence_starts
    return Labelled(shown, analysis._replace(names=names, sentence_starts=starts), classes)


def _marked(piece: Piece, text: Text) -> Iterator[_Marked]:
    for (start, end), kinds in text.names:
        first, last = bisect_right(piece.ends, start), bisect_left(piece.starts, end) - 1
        if first <= last:
            yield _Marked(first, last, kinds)


@cache
def _products() -> frozenset[str]:
    """The model learned from text of before 2012, and takes newer products for firms."""
    from kbcoref.english.lemmas import is_dictionary_word

    names = (row["names"].partition("|")[0] for row in well_known_rows() if row["type"] == types.PRODUCT)
    return frozenset(name for name in names if " " in name or not is_dictionary_word(name))


def _key(piece: Piece) -> bytes:
    shown = repr([piece.words, piece.sentence_starts]).encode(errors="replace")
    return hashlib.blake2b(shown, digest_size=8).digest()


def _packed(analysis: Analysis) -> bytes:
    classes = np.zeros(len(analysis.tags), np.uint8)
    for first, last, kind in analysis.names:
        classes[first], classes[first + 1 : last + 1] = beginning(kind), beginning(kind) + 1
    classes[analysis.sentence_starts] |= _OPENS
    tags = bytes(TAGS.index(tag if tag in TAGS else "XX") for tag in analysis.tags)
    labels = bytes(LABELS.index(label if label in LABELS else "dep") for label in analysis.labels)
    offsets = (np.array(analysis.heads) - np.arange(len(tags))).astype("<i2")
    return tags + labels + classes.tobytes() + offsets.tobytes()


def _unpacked(packed: bytes) -> Analysis:
    size = len(packed) // 5
    tags, labels, classes = (packed[start : start + size] for start in range(0, 3 * size, size))
    names: list[Name] = []
    for place, number in enumerate(flags & ~_OPENS for flags in classes):
        if number % 2:
            names.append(Name(place, place, types.ALL[number // 2]))
        elif number:
            names[-1] = names[-1]._replace(last=place)
    heads = (np.frombuffer(packed[3 * size :], "<i2") + np.arange(size)).tolist()
    starts = [place for place, flags in enumerate(classes) if flags & _OPENS]
    return Analysis([TAGS[n] for n in tags], [LABELS[n] for n in labels], heads, starts, names)
