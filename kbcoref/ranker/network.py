"""The network, written once: it runs on NumPy's arrays, and training runs it on PyTorch's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kbcoref.layers import Array, Layers
from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.features import Features
from kbcoref.ranker.words import Words

_BOUNDARY_WIDTH = 48
_EVERYTHING = slice(None)


class Sizes(NamedTuple):
    word: int = 256
    mention: int = 448
    pair: int = 160
    product: int = 192
    # For each layer over the words, how far it looks to either side.
    dilations: Sequence[int] = ()


class MentionStates(NamedTuple):
    """What the later steps need of each mention."""

    vectors: Array
    # Scores for being in a chain at all, and for referring to nothing earlier.
    mention: Array
    new: Array
    as_anaphor: Array
    as_antecedent: Array


class Network:
    def __init__(self, layers: Layers, sizes: Sizes, vocabulary_size: int) -> None:
        self.layers, self.sizes, self._rows = layers, sizes, vocabulary_size

    @property
    def knows_boundaries(self) -> bool:
        """Partial labels alone teach nothing about boundaries."""
        return "end.score" in self.layers.weights

    def words(self, words: Words, rows: slice = _EVERYTHING) -> Array:
        """Each word in its context. `rows` must hold whole sentences."""
        do, width, offset = self.layers, self.sizes.word, rows.start or 0
        x = do.embed("words", words.features[rows], self._rows, width)
        for name, values, scale in (
            ("encoded", words.encoded, 1),
            ("vectors", words.vectors, 10),
            ("states", words.states, 0.5),
        ):
            if values is not None:
                x = x + do.linear(name, do.array(values[rows]) * scale, width)
        for step in self.sizes.dilations:
            own = np.arange(len(x))
            first, last = words.sentence_first[rows] - offset, words.sentence_last[rows] - offset
            governor = (words.governor[rows] - offset).clip(first, last)
            around = np.stack(
                [own, (own - step).clip(first), (own + step).clip(None, last), governor], axis=1
            )
            x = x + do.relu(do.linear(f"context{step}", do.gather(do.dropout(x), around), width))
        return do.dropout(x * 0.5)

    def mentions(self, features: Features, words: Array, rows: slice = _EVERYTHING) -> MentionStates:
        do, sizes, tokens = self.layers, self.sizes, features.tokens[rows]
        parts = do.gather(words, np.column_stack([tokens, features.words.governor[tokens[:, 0]]]))
        x = do.linear("phrase", do.array(parts), sizes.mention)
        x = x + do.embed("phrases", features.mentions[rows], self._rows, sizes.mention)
        x = do.dropout(do.relu(do.by_convention("conventions", x, rows)))
        hidden = do.by_convention("alone.conventions", do.linear("alone.hidden", x, sizes.pair), rows)
        alone = do.linear("alone", do.relu(hidden), 2)
        width = sizes.pair + sizes.product
        anaphor, antecedent = do.linear("anaphor", x, width), do.linear("antecedent", x, width)
        return MentionStates(
            do.linear("edge.phrase", x, _BOUNDARY_WIDTH), alone[:, 0], alone[:, 1], anaphor, antecedent
        )

    def pairs(self, features: Features, mentions: MentionStates, rows: slice = _EVERYTHING) -> Array:
        """Scores to set against the anaphor's score for being new."""
        do, width = self.layers, self.sizes.pair
        i, j = features.anaphor[rows], features.antecedent[rows]
        later, earlier = do.take(mentions.as_anaphor, i), do.take(mentions.as_antecedent, j)
        x = later[:, :width] + earlier[:, :width] + self._coded("pair", features.pairs, rows, width)
        x = x + do.linear("product", later[:, width:] * earlier[:, width:], width)
        if features.attention is not None:
            strength = do.array(features.attention[rows]) / 128
            x = x + do.linear("attention", strength * strength, width)
        x = do.relu(do.by_convention("pair.conventions", do.linear("pair.hidden", do.relu(x), width // 2), i))
        return do.linear("score", x, 1)[:, 0] + do.take(mentions.mention, j)

    def boundaries(
        self,
        side: str,
        boundaries: Boundaries,
        words: Array,
        mentions: Array,
        rows: slice = _EVERYTHING,
    ) -> Array:
        do = self.layers
        around = np.stack([boundaries.inside[rows], boundaries.outside[rows], boundaries.beyond[rows]])
        first = around.min(initial=len(words))
        is_used = np.bincount((around - first).ravel()) > 0
        parts = do.linear(
            f"{side}.words", do.array(do.take(words, first + np.flatnonzero(is_used))), 3 * _BOUNDARY_WIDTH
        )
        x = do.array(do.take(mentions, boundaries.mention[rows]))
        x = x + self._coded(f"{side}.codes", boundaries.codes, rows, _BOUNDARY_WIDTH)
        for number, places in enumerate((np.cumsum(is_used) - 1)[around - first]):
            x = x + do.take(parts.reshape(-1, _BOUNDARY_WIDTH), 3 * places + number)
        return do.linear(f"{side}.score", do.relu(x), 1)[:, 0]

    def _coded(self, name: str, codes: Codes, rows: slice, width: int) -> Array:
        return self.layers.linear(name, self.layers.one_hot(codes.values[:, rows], codes.sizes), width)
