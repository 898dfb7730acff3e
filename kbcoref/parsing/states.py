"""What the learned engines read: the default model's view of the words, whichever model parsed them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kbcoref.spacy_model.loading import default_model, one_thread

if TYPE_CHECKING:
    import numpy as np
    from spacy.tokens import Doc, Token

STATE_WIDTH = 96


def states_of(doc: Doc) -> np.ndarray:
    """One row of the default model's tok2vec for each token."""
    from spacy.tokens import Doc

    nlp = default_model()
    if doc.vocab is not nlp.vocab or len(doc.tensor) != len(doc):
        same_words = Doc(nlp.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])
        copy_norms(doc, same_words)
        with one_thread():
            doc = nlp.get_pipe("tok2vec")(same_words)
    return doc.tensor.astype("float16")


def copy_norms(source: Iterable[Token], target: Doc) -> None:
    """The tokeniser's expansions ("n't" is "not") are among the network's inputs."""
    for number, token in enumerate(source):
        if token.norm != token.lex.norm:
            target[number].norm_ = token.norm_


def join_states(rows: list[np.ndarray]) -> np.ndarray:
    import numpy as np

    return np.concatenate(rows) if rows else np.zeros((0, STATE_WIDTH), "float16")


def word_vectors(words: Iterable[str]) -> np.ndarray:
    """The default model's static vector for each word: as spelt, else in lower case, else zeros."""
    import numpy as np
    from spacy.strings import get_string_id

    table = default_model().vocab.vectors

    def row_of(word: str) -> int:
        row = table.key2row.get(get_string_id(word))
        return table.key2row.get(get_string_id(word.lower()), -1) if row is None else row

    rows = np.array([row_of(word) for word in words], dtype=np.intp)
    vectors = table.data[rows]
    vectors[rows < 0] = 0
    return vectors
