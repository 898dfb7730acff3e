"""Lay several documents end to end, to be one batch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from kbcoref.encoder.passage import Passage
from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.features import Features
from kbcoref.ranker.words import Words
from kbcoref.training.targets import Targets


class Example(NamedTuple):
    features: Features
    targets: Targets

    @property
    def words(self) -> int:
        return len(self.features.words.governor)


def joined(examples: Sequence[Example]) -> Example:
    """The words themselves are left out: a network reads their states."""
    features, targets = zip(*examples, strict=True)
    words = [part.words for part in features]
    by_word = offsets(example.words for example in examples)
    by_mention = offsets(len(part.mentions) for part in features)
    all_words = Words(
        Passage([], np.concatenate([part.passage.cues for part in words])),
        **{name: join(words, name) for name in ("features", "encoded", "states", "vectors")},
        **{name: join(words, name, by_word) for name in ("governor", "sentence_first", "sentence_last")},
    )
    all_features = Features(
        all_words,
        join(features, "tokens", by_word),
        join(features, "mentions"),
        join(features, "anaphor", by_mention),
        join(features, "antecedent", by_mention),
        _join_codes([part.pairs for part in features]),
        join(features, "attention"),
    )
    arrays = ("linked", "new", "weight", "taught_linked", "taught_new", "mention", "convention")
    all_targets = Targets(
        **{name: join(targets, name) for name in arrays}, boundaries={}, right_boundaries={}
    )
    having = [number for number, part in enumerate(targets) if part.boundaries]
    for side in targets[having[0]].boundaries if having else ():
        boundaries = [targets[number].boundaries[side] for number in having]
        all_targets.boundaries[side] = Boundaries(
            join(boundaries, "mention", by_mention[having]),
            join(boundaries, "inside", by_word[having]),
            join(boundaries, "outside", by_word[having]),
            join(boundaries, "beyond", by_word[having]),
            _join_codes([part.codes for part in boundaries]),
        )
        all_targets.right_boundaries[side] = np.concatenate(
            [targets[n].right_boundaries[side] for n in having]
        )
    return Example(all_features, all_targets)


def offsets(sizes: Iterable[int]) -> np.ndarray:
    return np.cumsum([0, *sizes], dtype=np.int32)[:-1]


def join(parts: Sequence[Any], name: str, shifts: np.ndarray | None = None) -> Any:
    arrays = [getattr(part, name) for part in parts]
    if arrays[0] is None:
        return None
    if shifts is not None:
        arrays = [array + shift for array, shift in zip(arrays, shifts, strict=True)]
    return np.concatenate(arrays)


def _join_codes(parts: list[Codes]) -> Codes:
    return Codes(np.concatenate([part.values for part in parts], axis=1), parts[0].sizes)
