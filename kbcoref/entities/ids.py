"""The ids of new things."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Sequence

from kbcoref.entities.merging import Thing
from kbcoref.entities.model import LOCAL


def give_ids(things: Sequence[Thing], is_given: Callable[[str], bool] = lambda _: False) -> None:
    """A name with several bearers is nobody's plain id, so that no namesake takes another's."""
    plain = [LOCAL + "-".join(thing.profile.keys.words) for thing in things]
    known = {thing.profile.known_id for thing in things}
    bearers = Counter(name for name, thing in zip(plain, things, strict=True) if not thing.profile.known_id)
    taken: set[str] = set()
    for thing, chosen in zip(things, plain, strict=True):
        if thing.profile.known_id and not is_given(thing.profile.known_id):
            chosen = thing.profile.known_id
        else:
            is_shared = bearers[chosen] > 1 or chosen in known
            while is_shared or chosen in taken or is_given(chosen):
                chosen, is_shared = f"{chosen.partition('~')[0]}~{_mark(thing, chosen)}", False
        taken.add(chosen)
        thing.id = chosen


def _mark(thing: Thing, tried: str) -> str:
    first = min((one.sighting for one in thing.placed), key=lambda one: one.mentions[0])
    place = tried, tuple(first.mentions[0]), first.profile.passages
    return hashlib.blake2b(repr(place).encode(), digest_size=4).hexdigest()
