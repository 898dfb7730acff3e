"""A story may bring someone in as "the young girl", and name her only pages later."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log1p, sqrt

import numpy as np

from kbcoref.clusters.calibration import Signs
from kbcoref.dialogue.speeches import Speech, is_name
from kbcoref.mentions.candidate import INDEFINITE
from kbcoref.speakers.model import Weighed
from kbcoref.speakers.people import People, Person

# In tokens, before and after a stranger's first and last speech.
_BEFORE, _AFTER = 1000, 3000


class Strangers:
    """Those who speak and have no name, and the signs that one of them is someone who has."""

    def __init__(
        self,
        speeches: Sequence[Speech],
        people: People,
        weighed: Sequence[Weighed],
        states: Sequence[np.ndarray],
    ) -> None:
        self._speeches, self._people = speeches, people
        self._speaks = [
            dict(zip(one.people, s.sum(axis=1).tolist(), strict=True))
            for one, s in zip(weighed, states, strict=True)
        ]
        self._hears = [
            dict(zip(one.people, s.sum(axis=0).tolist(), strict=True))
            for one, s in zip(weighed, states, strict=True)
        ]
        self._turns: defaultdict[Person | None, list[int]] = defaultdict(list)
        for number, chances in enumerate(self._speaks):
            self._turns[max(chances, key=chances.__getitem__)].append(number)
        self._names = sorted(
            (name for one in people if one.names for name in one.names), key=lambda name: name.first
        )

    def __iter__(self) -> Iterator[tuple[Person, dict[Person, Signs]]]:
        for stranger, turns in list(self._turns.items()):
            if stranger and not (stranger.names or stranger.is_narrator):
                start, stop = (
                    self._speeches[turns[0]].first - _BEFORE,
                    self._speeches[turns[-1]].last + _AFTER,
                )
                near = self._names[
                    slice(*(bisect_left(self._names, t, key=lambda m: m.first) for t in (start, stop)))
                ]
                named = dict.fromkeys(filter(None, map(self._people.__getitem__, near)))
                beliefs = sum(map(self._people.beliefs, stranger.mentions), Counter())
                fitting = [
                    one
                    for one in named
                    if None in (one.gender, stranger.gender) or one.gender == stranger.gender
                ]
                yield (
                    stranger,
                    {
                        one: self._signs(stranger, one, beliefs[one]) | {"rivals": log1p(len(fitting))}
                        for one in fitting
                    },
                )

    def _signs(self, stranger: Person, person: Person, belief: float) -> dict[str, float]:
        turns, own = self._turns[stranger], self._turns.get(person, [])
        first, last = self._speeches[turns[0]].first, self._speeches[turns[-1]].last
        narrated = [name.first for name in person.names if name.utterance is None]
        during = sum(first < token < last for token in narrated)
        words = [mention for number in turns for mention in self._speeches[number].mentions]
        near = range(max(0, turns[0] - 1), min(turns[-1] + 2, len(self._speeches)))
        calls = [
            n
            for n in near
            if any(is_name(m) and self._people[m] is person for m in self._speeches[n].vocatives)
        ]
        nouns = {mention.head.lemma for mention in stranger.mentions if not mention.pronoun}
        return {
            "the engine's odds": sqrt(belief),
            "the engine's odds of the name": sqrt(self._people.beliefs(person.mentions[0])[stranger]),
            "one gender": person.gender is not None and person.gender == stranger.gender,
            "one noun": any(not m.pronoun and m.head.lemma in nouns for m in person.mentions[:200]),
            "rival speaker": sqrt(sum(self._speaks[n].get(person, 0) for n in turns) / len(turns)),
            "they talk together": sqrt(sum(self._hears[n].get(person, 0) for n in turns) / len(turns)),
            "called": log1p(
                sum(
                    self._hears[n].get(stranger, 0) + (n + 1 in turns or n - 1 in turns) - (n in turns) + 1
                    for n in calls
                )
                / 2
            ),
            "spoken of": any(is_name(m) and self._people[m] is person for m in words),
            "narrated meanwhile": log1p(during),
            "narrated before": any(token < stranger.mentions[0].first for token in narrated),
            "never narrated": not narrated,
            "narrated soon after": _nearness(min((t - last for t in narrated if t > last), default=_AFTER)),
            "narrated just before": _nearness(
                min((first - t for t in narrated if t < first), default=_AFTER)
            ),
            "first narrated then": bool(narrated)
            and stranger.mentions[0].first < narrated[0]
            and _nearness(max(0, narrated[0] - last) / 3),
            "speaks": log1p(min(len(own), 20)),
            "the stranger speaks": log1p(len(turns)),
            "the stranger is new": stranger.mentions[0].definiteness == INDEFINITE,
        }


def _nearness(tokens: float) -> float:
    return 1 / (1 + tokens / 150)
