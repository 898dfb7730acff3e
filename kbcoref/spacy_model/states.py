"""The vectors and states of spaCy's medium model, for weights that name it among their inputs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from kbcoref.encoder.passage import OPENS, PARAGRAPH, SPACE_AFTER, Passage
from kbcoref.limits import SENTENCE_TOKENS
from kbcoref.spacy_model.analysing import doc_of
from kbcoref.spacy_model.loading import MEDIUM_MODEL, load_model

if TYPE_CHECKING:
    from spacy.language import Language


@cache
def medium_model() -> Language:
    return load_model(MEDIUM_MODEL)


def states_of(passage: Passage) -> np.ndarray:
    """One row of its tok2vec for each word."""
    nlp, words, spaces = medium_model(), passage.words, passage.cues[:, SPACE_AFTER].astype(bool).tolist()
    paragraphs = np.flatnonzero(passage.cues[:, OPENS] >= PARAGRAPH).tolist()
    starts = sorted({*paragraphs, *range(0, len(words), SENTENCE_TOKENS)})
    docs = (doc_of(nlp, words[a:b], spaces[a:b], None) for a, b in pairwise([*starts, len(words)]))
    tok2vec: Any = nlp.get_pipe("tok2vec")
    return np.concatenate([doc.tensor.astype(np.float16) for doc in tok2vec.pipe(docs)])


def word_vectors(words: Iterable[str]) -> np.ndarray:
    """Its static vector for each word, of length 1: as spelt, else in lower case, else zeros."""
    from spacy.strings import get_string_id

    table = medium_model().vocab.vectors

    def row_of(word: str) -> int:
        row = table.key2row.get(get_string_id(word))
        return table.key2row.get(get_string_id(word.lower()), -1) if row is None else row

    rows = np.array([row_of(word) for word in words], dtype=np.intp)
    vectors = table.data[rows]
    vectors[rows < 0] = 0
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
