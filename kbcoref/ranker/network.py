"""The network, written once: it runs on NumPy arrays here, and training runs it on PyTorch's."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.features import Features
from kbcoref.ranker.words import Words

# A NumPy array or a PyTorch tensor.
Array = Any

# How far each layer over the words looks to either side.
_DILATIONS = (1, 2)
_BOUNDARY_WIDTH = 48
_EVERYTHING = slice(None)


class Sizes(NamedTuple):
    word: int
    mention: int
    pair: int
    product: int


class MentionStates(NamedTuple):
    """What the later steps need of each mention."""

    vectors: Array
    # Scores for being in a chain at all, and for referring to nothing earlier.
    mention: Array
    new: Array
    as_anaphor: Array
    as_antecedent: Array


class Network:
    def __init__(self, weights: Mapping[str, Array], sizes: Sizes) -> None:
        self.weights = weights
        self.sizes = sizes

    @property
    def knows_boundaries(self) -> bool:
        """Partial labels alone teach nothing about boundaries."""
        return "end.score" in self.weights

    def words(self, words: Words, rows: slice = _EVERYTHING) -> Array:
        """Each word in its context. `rows` must hold whole sentences."""
        width, offset = self.sizes.word, rows.start or 0
        distinct, vector_row = np.unique(words.vector_row[rows], return_inverse=True)
        vectors = self.linear("vectors", self.dropout(self.array(words.vectors[distinct] * 10)), width)
        x = self.take(vectors, vector_row) + self.embed("words", words.features[rows], width)
        x = x + self.linear("states", self.dropout(self.array(words.states[rows]) * 0.5), width)
        if words.encoded is not None:
            x = x + self.linear("encoded", self.array(words.encoded[rows]), width)
        own = np.arange(len(x))
        first, last = words.sentence_first[rows] - offset, words.sentence_last[rows] - offset
        governor = (words.governor[rows] - offset).clip(first, last)
        for step in _DILATIONS:
            around = np.stack(
                [own, (own - step).clip(first), (own + step).clip(None, last), governor], axis=1
            )
            x = x + self.relu(self.linear(f"context{step}", self.gather(self.dropout(x), around), width))
        return self.dropout(x * 0.5)

    def mentions(
        self, features: Features, words: Array, rows: slice = _EVERYTHING, shift: Array = 0
    ) -> MentionStates:
        """Training gives each corpus a `shift` of its own, which takes up its rules of annotation."""
        sizes, tokens = self.sizes, features.tokens[rows]
        parts = self.gather(words, np.column_stack([tokens, features.words.governor[tokens[:, 0]]]))
        x = self.linear("phrase", parts, sizes.mention) + self.embed(
            "phrases", features.mentions[rows], sizes.mention
        )
        x = self.dropout(self.relu(x + shift))
        alone = self.linear("alone", self.relu(self.linear("alone.hidden", x, sizes.pair)), 2)
        width = sizes.pair + sizes.product
        anaphor, antecedent = self.linear("anaphor", x, width), self.linear("antecedent", x, width)
        return MentionStates(
            self.linear("edge.phrase", x, _BOUNDARY_WIDTH), alone[:, 0], alone[:, 1], anaphor, antecedent
        )

    def pairs(self, features: Features, mentions: MentionStates, rows: slice = _EVERYTHING) -> Array:
        """Scores to set against the anaphor's score for being new."""
        width = self.sizes.pair
        i, j = features.anaphor[rows], features.antecedent[rows]
        sums = self.take(mentions.as_anaphor[:, :width], i) + self.take(mentions.as_antecedent[:, :width], j)
        products = self.take(mentions.as_anaphor[:, width:], i) * self.take(
            mentions.as_antecedent[:, width:], j
        )
        inputs = features.pairs.one_hot(rows)
        x = sums + self.linear("pair", self.array(inputs), width) + self.linear("product", products, width)
        if features.attention is not None:
            strength = self.array(features.attention[rows]) / 128
            x = x + self.linear("attention", strength * strength, width)
        x = self.relu(self.linear("pair.hidden", self.relu(x), width // 2))
        return self.linear("score", x, 1)[:, 0] + self.take(mentions.mention, j)

    def boundaries(
        self,
        side: str,
        boundaries: Boundaries,
        words: Array,
        mentions: MentionStates,
        rows: slice = _EVERYTHING,
    ) -> Array:
        around = np.stack([boundaries.inside[rows], boundaries.outside[rows], boundaries.beyond[rows]])
        used, places = np.unique(around, return_inverse=True)
        parts = self.linear(f"{side}.words", self.take(words, used), 3 * _BOUNDARY_WIDTH).reshape(
            -1, _BOUNDARY_WIDTH
        )
        x = self.take(mentions.vectors, boundaries.mention[rows])
        x = x + self.linear(f"{side}.codes", self.array(boundaries.codes.one_hot(rows)), _BOUNDARY_WIDTH)
        for number, tokens in enumerate(places.reshape(around.shape)):
            x = x + self.take(parts, 3 * tokens + number)
        return self.linear(f"{side}.score", self.relu(x), 1)[:, 0]

    def gather(self, x: Array, rows: np.ndarray) -> Array:
        """For each line of `rows`, those rows of `x` side by side."""
        return self.take(x, rows.ravel()).reshape(len(rows), rows.shape[1] * x.shape[1])

    # Training replaces what follows.

    def array(self, values: np.ndarray) -> Array:
        return values.astype(np.float32, copy=False)

    def take(self, x: Array, rows: np.ndarray) -> Array:
        return x[rows]

    def linear(self, name: str, x: Array, width: int) -> Array:
        y = x @ self.weights[name]
        y += self.weights[f"{name}.bias"]
        return y

    def embed(self, name: str, numbers: np.ndarray, width: int) -> Array:
        table = self.weights[name]
        total = table[numbers[:, 0]]
        for column in numbers.T[1:]:
            total += table[column]
        return total

    def relu(self, x: Array) -> Array:
        return np.maximum(x, 0, out=x)

    def dropout(self, x: Array) -> Array:
        return x
