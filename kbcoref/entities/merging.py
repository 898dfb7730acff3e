"""Place the chains of many documents among things. Only like names are compared, so time grows linearly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from sys import intern
from typing import NamedTuple

from kbcoref.entities import likeness as alike
from kbcoref.entities.comparing import Comparison, compare
from kbcoref.entities.model import Occurrence
from kbcoref.entities.profiles import Profile, combined
from kbcoref.entities.sightings import Sighting
from kbcoref.entities.usage import by_usual_names

# A name is compared with this many of its bearers. A short form with more than these is nobody's.
_MOST_BEARERS = 40
# In log odds: how far the best bearer of a short form must lead the next.
_LEAD = 0.5
_NEAR_MISS = 0.05


class Verdict(NamedTuple):
    """How a sighting compared with the thing of that number."""

    thing: int
    confidence: float
    # For and against.
    evidence: tuple[tuple[str, ...], tuple[str, ...]]


class Placed(NamedTuple):
    """A sighting, why it joined its thing unless it is the first, and the best thing that it missed."""

    sighting: Sighting
    reason: str | None = None
    joined: Verdict | None = None
    missed: Verdict | None = None


@dataclass(slots=True, eq=False)
class Thing:
    number: int
    profile: Profile
    # A new thing has none yet.
    id: str | None = None
    # What this merger has added.
    placed: list[Placed] = field(default_factory=list)
    is_dropped: bool = False


class Merger:
    """Starts from nothing. A store's merger overrides the two ways to earlier things."""

    def __init__(self, first_number: int = 1) -> None:
        self.things: dict[int, Thing] = {}
        # A new known thing, and the earlier local one that turns out to be it.
        self.identified: list[tuple[Thing, Thing, str]] = []
        self._index: dict[str, list[int]] = {}
        self._absorbed: set[int] = set()
        self._next_number = first_number

    def earlier_numbers(self, key: str) -> list[int]:
        return []

    def earlier_thing(self, number: int) -> Thing:
        raise KeyError(number)

    def thing(self, number: int) -> Thing:
        if number not in self.things:
            self.things[number] = self.earlier_thing(number)
        return self.things[number]

    def place(self, sightings: Iterable[Sighting], fixed: Mapping[Occurrence, int] | None = None) -> None:
        """Their order does not matter. `fixed` gives the settled ones' things, by first mention."""
        ordered = sorted(sightings, key=lambda one: (one.mentions[0], one.names, one.profile.known_id or ""))
        ordered = list(by_usual_names(ordered, lambda key: bool(self.earlier_numbers(alike.BY_NAME + key))))
        fixed = fixed or {}
        # The surest first, so that a short or vague name finds all who may bear it.
        ordered.sort(key=lambda one: (one.mentions[0] not in fixed, *_vagueness(one.profile)))
        for sighting in ordered:
            if (number := fixed.get(sighting.mentions[0])) is not None:
                self._join(self.thing(number), Placed(sighting))
                self._file(self.thing(number))
            else:
                self._place(sighting)

    def rivals(self, profile: Profile) -> list[tuple[Thing, Comparison]]:
        """The things that it may be, the likeliest first."""
        numbers = self._filed(alike.BY_ID + profile.known_id) if profile.known_id else []
        if numbers:
            # The user may have merged it into another known thing, or split a namesake off.
            things = [self.thing(number) for number in numbers]
            pairs = [
                (one, compare(profile, one.profile._replace(known_id=profile.known_id))) for one in things
            ]
        else:
            numbers = sorted(
                {n for key in set(alike.search_keys(profile)) for n in self._bearers(key)} - self._absorbed
            )
            pairs = [(thing, compare(profile, thing.profile)) for thing in map(self.thing, numbers)]
        found = [(thing, comparison) for thing, comparison in pairs if comparison]
        # What the user dropped hides its own name, and nothing that is only like it or is known.
        found = [pair for pair in found if not pair[0].is_dropped or _is_hidden(profile, pair[1])]
        return sorted(found, key=lambda pair: _rank(pair[1])) if found[1:] else found

    def _place(self, sighting: Sighting) -> None:
        profile = sighting.profile
        rivals = self.rivals(profile)
        best = rivals[0] if rivals and _is_taken([comparison for _, comparison in rivals]) else None
        verdicts = [
            Verdict(thing.number, round(comparison.confidence, 3), _shared(comparison.evidence()))
            for thing, comparison in weighed(rivals, 2)
        ]
        missed = verdicts[bool(best)] if len(verdicts) > bool(best) else None
        if missed and missed.confidence < _NEAR_MISS and missed.evidence[0][0] not in alike.SAME_NAME:
            missed = None
        if best and (
            best[0].profile.known_id or best[1].likeness.kind == alike.SAME_ID or not profile.known_id
        ):
            reason = intern(best[1].reason(profile.known_id))
            joined = None if _is_beyond_doubt(profile, best[1]) else verdicts[0]
            self._join(best[0], Placed(sighting, reason, joined, missed))
            return
        thing = self.things[self._next_number] = Thing(self._next_number, profile)
        self._next_number += 1
        thing.placed.append(Placed(sighting, None, None, missed))
        if best:
            self._identify(thing, *best)
        self._file(thing)

    def _identify(self, known: Thing, local: Thing, comparison: Comparison) -> None:
        self.identified.append((known, local, comparison.reason(None)))
        known.profile = combined(known.profile, local.profile)
        known.placed += local.placed
        local.placed = []
        self._absorbed.add(local.number)

    def _join(self, thing: Thing, placed: Placed) -> None:
        old, new = thing.profile, combined(thing.profile, placed.sighting.profile)
        thing.profile = new
        thing.placed.append(placed)
        if (old.names, old.aliases, old.type, old.known_id) != (
            new.names,
            new.aliases,
            new.type,
            new.known_id,
        ):
            self._file(thing)

    def _file(self, thing: Thing) -> None:
        for key in alike.index_keys(thing.profile):
            numbers = self._index[key] = self._filed(key)
            if thing.number not in numbers[-_MOST_BEARERS:] and thing.number not in numbers[:_MOST_BEARERS]:
                numbers.append(thing.number)

    def _filed(self, key: str) -> list[int]:
        return self._index[key] if key in self._index else self.earlier_numbers(key)

    def _bearers(self, key: str) -> list[int]:
        numbers = self._filed(key)
        if len(numbers) <= _MOST_BEARERS:
            return numbers
        half = _MOST_BEARERS // 2
        return numbers[:half] + numbers[-half:] if key.startswith(alike.BY_NAME) else []


def weighed(rivals: list[tuple[Thing, Comparison]], most: int) -> Iterator[tuple[Thing, Comparison]]:
    """The first few, each in the light of the others."""
    for thing, comparison in rivals[:most]:
        yield thing, comparison.among(other for _, other in rivals if other is not comparison)


def _vagueness(profile: Profile) -> tuple[bool, ...]:
    return not profile.known_id, len(profile.keys.words) == 1, not profile.is_type_sure


def _is_bound(comparison: Comparison) -> bool:
    """The knowledge or the user has settled it."""
    kind = comparison.likeness.kind
    return kind == alike.SAME_ID or (kind == alike.VOUCHED and not comparison.is_barred)


def _is_beyond_doubt(profile: Profile, comparison: Comparison) -> bool:
    """Two texts that name Spain need nothing else in common. A famous person has unknown namesakes."""
    is_plain = not comparison.contradictions and (comparison.score > 0 or not profile.is_person)
    return comparison.likeness.kind == alike.SAME_ID and is_plain


def _rank(comparison: Comparison) -> tuple[float, ...]:
    return not _is_bound(comparison), comparison.is_barred, not comparison.is_enough, -comparison.score


def _is_hidden(profile: Profile, comparison: Comparison) -> bool:
    return comparison.likeness.kind == (alike.SAME_ID if profile.known_id else alike.VOUCHED)


def _is_taken(ranked: list[Comparison]) -> bool:
    best = ranked[0]
    if _is_bound(best):
        return True
    if not best.is_enough:
        return False
    others = (one for one in ranked[1:] if not one.is_barred and one.likeness.kind == best.likeness.kind)
    return best.likeness.kind in alike.SAME_NAME or all(best.score - one.score >= _LEAD for one in others)


@lru_cache(maxsize=1 << 12)
def _shared(evidence: tuple[tuple[str, ...], tuple[str, ...]]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """One copy of what most merges have in common."""
    return evidence
