"""How near the words around a name are, in meaning, to what is known of a thing."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np

from kbcoref.knowledge.claims import RECORDS_KEPT
from kbcoref.knowledge.entities import LinkedEntity
from kbcoref.knowledge.meanings import meanings, unit
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing.tree import Parse, Token

_WORDS_AROUND = 40
_MOST_USES = 3
_MOST_NOUNS = 6
_CONTENT_TAGS = ("NN", "VB", "JJ")
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY_WORDS = frozenset(
    """an the of in on at for from by to with and or as who which that is was are were be been has have had
    do does did its his her their our known based former said says""".split()
)


class Surroundings:
    """Some words of a text, without those of the name that is being linked."""

    def __init__(self, tokens: Iterable[Token], name: str) -> None:
        self._name = frozenset(_WORD.findall(name.lower()))
        said = (token.lower for token in tokens if token.tag.startswith(_CONTENT_TAGS))
        self.words = self._telling(said)

    @classmethod
    def around(cls, parse: Parse, uses: Sequence[CandidateMention], name: str) -> Surroundings:
        spans = (
            slice(max(0, use.first - _WORDS_AROUND), use.head.index + _WORDS_AROUND)
            for use in uses[:_MOST_USES]
        )
        return cls((token for span in spans for token in parse.tokens[span]), name)

    def _telling(self, words: Iterable[str]) -> list[str]:
        return [w for w in dict.fromkeys(words) if w not in self._name and w not in _EMPTY_WORDS]

    @cached_property
    def _vectors(self) -> tuple[np.ndarray, np.ndarray]:
        each = meanings().of(self.words)
        return unit(each), unit(each.sum(axis=0))

    def likeness(self, words: Iterable[str]) -> float:
        """The cosine of the two as wholes."""
        return float(self._vectors[1] @ unit(meanings().of(self._telling(words)).sum(axis=0)))

    def echoes(self, words: Iterable[str]) -> list[float]:
        """For each of these words, its cosine with the nearest of ours. The highest come first."""
        cosines = unit(meanings().of(self._telling(words))) @ self._vectors[0].T
        return sorted(cosines.max(axis=1, initial=0).tolist(), reverse=True)


@lru_cache(RECORDS_KEPT)
def words_for(linked: LinkedEntity) -> tuple[str, ...]:
    """Those of its descriptions, its nouns and its places."""
    own = [claim.noun for claim in linked.claims if not claim.steps and not claim.is_sideline][:_MOST_NOUNS]
    texts = (*(claim.noun for claim in linked.descriptions), *own, *sorted(p.label for p in linked.places))
    return tuple(dict.fromkeys(_WORD.findall(" ".join(texts).lower())))
