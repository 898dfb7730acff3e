"""How a thing is shown: its name, type and gender, by the votes of its chains."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcoref.english.entity_types import PRODUCT
from kbcoref.entities.names import keys_of
from kbcoref.entities.profiles import Profile
from kbcoref.entities.sightings import Sighting


class Shown(NamedTuple):
    name: str
    other_names: tuple[str, ...]
    type: str | None
    gender: str | None


@dataclass(slots=True)
class Tally:
    names: dict[str, int] = field(default_factory=dict)
    labels: dict[str, int] = field(default_factory=dict)
    types: dict[str, int] = field(default_factory=dict)
    genders: dict[str, int] = field(default_factory=dict)

    def count(self, sightings: Iterable[Sighting], step: int = 1) -> Tally:
        """A step of -1 takes their votes back."""
        for one in sightings:
            profile = one.profile
            for name in one.names:
                _vote(self.names, name, step)
            _vote(self.labels, one.known_label, step)
            # The reader's label counts for less than the text's own word, or the knowledge base's.
            _vote(self.types, profile.type, step * (4 if profile.is_type_sure else 1))
            _vote(self.genders, one.likely_gender, step)
        return self

    def shown(self, profile: Profile, entity_id: str | None, chosen_name: str | None = None) -> Shown:
        # A namesake that was split from a known thing does not go by its label.
        is_known = entity_id == profile.known_id
        uses, key = self.names, profile.keys.key
        # Of the spellings of its full name, the most used comes first.
        names = sorted(
            uses, key=lambda name: (keys_of(name, profile.is_person).key != key, -uses[name], name)
        )
        if profile.type == PRODUCT:
            # Its longer names are mostly those of its versions and its parts.
            names.sort(key=uses.__getitem__, reverse=True)
        name = chosen_name or (is_known and _winner(self.labels)) or (names or profile.names)[0]
        others = tuple([other for other in names if other != name])
        return Shown(name, others, _winner(self.types), _winner(self.genders))


def _vote(votes: dict[str, int], value: str | None, step: int) -> None:
    if value:
        votes[value] = votes.get(value, 0) + step
        if votes[value] <= 0:
            del votes[value]


def _winner(votes: dict[str, int]) -> str | None:
    return min(votes, key=lambda value: (-votes[value], value), default=None)
