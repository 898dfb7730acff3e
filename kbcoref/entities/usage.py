"""Which of a chain's names the collection knows it by. Its fullest may be a headline: "Lohan Checks In"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator

from kbcoref.entities.background import knowledge
from kbcoref.entities.names import keys_of
from kbcoref.entities.sightings import Sighting, is_alike

_VERSIONED = re.compile(r"(.+) v?\d+(\.[\d.x]+)?\+?")


def by_usual_names(sightings: list[Sighting], is_stored: Callable[[str], bool]) -> Iterator[Sighting]:
    """Each with its usual name first. `is_stored` tells whether earlier documents used a name's key."""
    # By documents: one text's several "Prime Minister"s do not make that anybody's usual name.
    seen = {
        (keys_of(name, one.profile.is_person).key, one.mentions[0].document)
        for one in sightings
        for name in one.names
    }
    uses = Counter(key for key, _ in seen)
    uses.update([key for key in uses if is_stored(key)])
    established = (keys_of(one.names[0], one.profile.is_person) for one in sightings)
    endings = {keys.words[-1] for keys in established if len(keys.words) > 1 and uses[keys.key] > 1}
    for sighting in sightings:
        usual = _usual_name(sighting, uses, endings)
        yield _under_label(sighting if usual == sighting.names[0] else sighting.called(usual))


def _under_label(sighting: Sighting) -> Sighting:
    """A name that is unlike the known thing's may be a wrong link's, and must not draw its other bearers."""
    label, name, profile = sighting.known_label, sighting.names[0], sighting.profile
    if label is None or is_alike(name, label, False) or knowledge().demonym_places(name):
        return sighting
    if not set(keys_of(label, False).words).isdisjoint(profile.keys.words):
        return sighting
    return sighting._replace(profile=profile._replace(names=(label,), aliases=()))


def _usual_name(sighting: Sighting, uses: Counter[str], endings: set[str]) -> str:
    keys = {name: keys_of(name, sighting.profile.is_person) for name in sighting.names}
    fullest = sighting.names[0]
    if label := sighting.known_label:
        own = set(keys_of(label, sighting.profile.is_person).words)
        keys = {name: one for name, one in keys.items() if own.issuperset(one.words)} or keys
        fullest = next(iter(keys))
    # A text that says both "Python 3.12" and "Python" is about what has versions.
    bare, decimals = found.groups() if (found := _VERSIONED.fullmatch(fullest)) else ("", "")
    if bare in keys and (decimals or uses[keys[bare].key] > uses[keys[fullest].key]):
        return bare
    full = max(keys, key=lambda name: uses[keys[name].key] * (len(keys[name].words) > 1))
    if uses[keys[full].key] > 1:
        return full
    words = fullest.split()
    if sighting.profile.is_person and len(words) > 2:
        pairs = (" ".join(words[first : first + 2]) for first in range(len(words) - 1))
        if inner := next(
            (pair for pair in pairs if uses[keys_of(pair, True).key] > 1 and keys_of(pair, True).short_forms),
            None,
        ):
            return inner
    short = (name for name, one in keys.items() if one.key in endings and one.key != keys[fullest].words[-1])
    return next(short, fullest)
