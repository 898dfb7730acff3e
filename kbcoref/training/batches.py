"""Lay short documents end to end, so that every step of training sees about as many words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from kbcoref.ranker.boundaries import Boundaries
from kbcoref.ranker.columns import Codes
from kbcoref.ranker.features import Features
from kbcoref.ranker.words import Words
from kbcoref.training.targets import Targets

_WORDS_A_STEP = 700


class Example(NamedTuple):
    features: Features
    targets: Targets
    # A teacher's encoding of the words, for a smaller encoder to imitate.
    taught_states: np.ndarray | None = None

    @property
    def words(self) -> int:
        return len(self.features.words.governor)


def grouped(examples: Iterable[Example]) -> Iterator[list[Example]]:
    group: list[Example] = []
    for example in examples:
        if example.words >= _WORDS_A_STEP:
            yield [example]
            continue
        group.append(example)
        if sum(member.words for member in group) >= _WORDS_A_STEP:
            yield group
            group = []
    if group:
        yield group


def joined(examples: Sequence[Example]) -> Example:
    if len(examples) == 1:
        return examples[0]
    features, targets, _ = zip(*examples, strict=True)
    words = [part.words for part in features]
    by_word = _offsets(example.words for example in examples)
    by_mention = _offsets(len(part.mentions) for part in features)
    all_words = Words(
        [text for part in words for text in part.texts],
        _join(words, "vectors"),
        _join(words, "vector_row", _offsets(len(part.vectors) for part in words)),
        **{name: _join(words, name) for name in ("states", "features", "encoded")},
        **{name: _join(words, name, by_word) for name in ("governor", "sentence_first", "sentence_last")},
    )
    all_features = Features(
        all_words,
        _join(features, "tokens", by_word),
        _join(features, "mentions"),
        _join(features, "anaphor", by_mention),
        _join(features, "antecedent", by_mention),
        _join_codes([part.pairs for part in features]),
        _join(features, "attention"),
    )
    arrays = ("linked", "new", "weight", "taught_linked", "taught_new", "mention", "convention")
    all_targets = Targets(
        **{name: _join(targets, name) for name in arrays}, boundaries={}, right_boundaries={}
    )
    having = [number for number, part in enumerate(targets) if part.boundaries]
    for side in targets[having[0]].boundaries if having else ():
        boundaries = [targets[number].boundaries[side] for number in having]
        all_targets.boundaries[side] = Boundaries(
            _join(boundaries, "mention", by_mention[having]),
            _join(boundaries, "inside", by_word[having]),
            _join(boundaries, "outside", by_word[having]),
            _join(boundaries, "beyond", by_word[having]),
            _join_codes([part.codes for part in boundaries]),
        )
        all_targets.right_boundaries[side] = np.concatenate(
            [targets[n].right_boundaries[side] for n in having]
        )
    return Example(all_features, all_targets)


def _offsets(sizes: Iterable[int]) -> np.ndarray:
    return np.cumsum([0, *sizes])[:-1]


def _join(parts: Sequence[Any], name: str, offsets: np.ndarray | None = None) -> Any:
    arrays = [getattr(part, name) for part in parts]
    if arrays[0] is None:
        return None
    if offsets is not None:
        arrays = [array + offset for array, offset in zip(arrays, offsets, strict=True)]
    return np.concatenate(arrays)


def _join_codes(parts: list[Codes]) -> Codes:
    return Codes(np.concatenate([part.values for part in parts], axis=1), parts[0].sizes)
