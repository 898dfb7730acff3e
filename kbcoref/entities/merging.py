"""Join the chains of many documents. Only names under one key are compared, so time grows linearly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from kbcoref.english import entity_types as types
from kbcoref.entities.names import Keys, keys_of
from kbcoref.entities.sightings import Sighting
from kbcoref.entities.usage import by_usual_names

# A name is compared with this many of its bearers. A short form with more than these is nobody's.
_MOST_BEARERS = 40
_MOST_NEIGHBOURS = 96
# With so many other names in common, one wrong pronoun or label does not part two uses of a full name.
_SAME_STORY = 2


@dataclass(slots=True, eq=False)
class Thing:
    """Sightings that are taken for one thing, each with the reason."""

    first: Sighting
    keys: Keys
    joined: list[tuple[Sighting, str]] = field(default_factory=list)
    type: str | None = None
    gender: str | None = None
    born: str | None = None
    middle_initials: str = ""
    nouns: tuple[str, ...] = ()
    neighbours: frozenset[str] = frozenset()

    @classmethod
    def of(cls, sighting: Sighting) -> Thing:
        keys = keys_of(sighting.names[0], sighting.is_person)
        sure_type = sighting.type if sighting.is_type_sure else None
        facts = sighting.gender, sighting.born, keys.middle_initials, sighting.nouns, sighting.neighbours
        return cls(sighting, keys, [], sure_type, *facts)

    @property
    def sightings(self) -> list[Sighting]:
        return [self.first, *(sighting for sighting, _ in self.joined)]

    def absorb(self, other: Thing, reason: str) -> None:
        self.joined += [(other.first, reason), *other.joined]
        self.type, self.gender, self.born = (
            self.type or other.type,
            self.gender or other.gender,
            self.born or other.born,
        )
        self.middle_initials = self.middle_initials or other.middle_initials
        if len(self.nouns) < _MOST_NEIGHBOURS and other.nouns:
            self.nouns = tuple(dict.fromkeys(self.nouns + other.nouns))
        if len(self.neighbours) < _MOST_NEIGHBOURS and not other.neighbours <= self.neighbours:
            self.neighbours |= other.neighbours

    def shared(self, other: Thing) -> frozenset[str]:
        """The other names that the documents of both hold."""
        return (self.neighbours & other.neighbours) - {self.keys.key, other.keys.key}

    def clashes(self, other: Thing) -> bool:
        ours, theirs = self.middle_initials, other.middle_initials
        if not (ours.startswith(theirs) or theirs.startswith(ours)):
            return True
        if self.born and other.born and self.born != other.born:
            return True
        if (
            len(self.keys.words) > 1
            and self.keys.key == other.keys.key
            and len(self.shared(other)) >= _SAME_STORY
        ):
            return False
        if self.gender and other.gender and self.gender != other.gender:
            return True
        if self.type and other.type and (self.type == types.PERSON) != (other.type == types.PERSON):
            return True
        work_differs = self.nouns and other.nouns and set(self.nouns).isdisjoint(other.nouns)
        # In one story, the minister may also be "the lawyer".
        return bool(work_differs and self.first.is_person and not self.shared(other))


def merged(sightings: Iterable[Sighting]) -> list[Thing]:
    """The same things, whatever the order of the sightings."""
    ordered = sorted(sightings, key=lambda one: (one.mentions[0], one.names, one.known_id or ""))
    ordered = list(by_usual_names(ordered))
    merger = _Merger()
    for sighting in ordered:
        if sighting.known_id:
            merger.add_known(sighting)
    unknown = [Thing.of(sighting) for sighting in ordered if not sighting.known_id]
    # Full names first, so that a short one finds all who may bear it.
    for thing in sorted(unknown, key=lambda thing: len(thing.keys.words) == 1):
        merger.add_unknown(thing)
    return merger.things


class _Merger:
    def __init__(self) -> None:
        self.things: list[Thing] = []
        self._by_id: dict[str | None, Thing] = {}
        self._by_key: defaultdict[str, list[Thing]] = defaultdict(list)
        self._by_short_form: defaultdict[str, list[Thing]] = defaultdict(list)

    def add_known(self, sighting: Sighting) -> None:
        new = Thing.of(sighting)
        if (thing := self._by_id.setdefault(sighting.known_id, new)) is new:
            self.things.append(new)
        else:
            thing.absorb(new, f"both are {sighting.known_id}")
        self._index(thing, sighting)

    def add_unknown(self, new: Thing) -> None:
        if found := self._namesake(new) or self._longer_name(new) or self._other_given_name(new):
            found[0].absorb(new, found[1])
        else:
            self.things.append(new)
        if not found or len(new.keys.words) > 1:
            self._index(found[0] if found else new, new.first)

    def _index(self, thing: Thing, sighting: Sighting) -> None:
        keys = [keys_of(name, sighting.is_person) for name in sighting.names]
        # A person's other names are mostly a bare surname, which is not theirs alone.
        # One with no word of the usual name is as often a wrong link, which must not spread.
        words = set(keys[0].words)
        own = [
            one for one in keys if not sighting.is_person or (len(one.words) > 1 and words & set(one.words))
        ]
        own = [keys[0], *own]
        entries = [(self._by_key, key) for one in own for key in one.every_key]
        for index, key in [*entries, *((self._by_short_form, short) for short in keys[0].short_forms)]:
            if len(bearers := index[key]) <= _MOST_BEARERS and thing not in bearers:
                bearers.append(thing)

    def _namesake(self, new: Thing) -> tuple[Thing, str] | None:
        bearers = dict.fromkeys(thing for key in new.keys.every_key for thing in self._by_key.get(key, ()))
        fitting = [thing for thing in bearers if not thing.clashes(new)]
        if not fitting:
            return None
        best = max(
            fitting, key=lambda thing: (len(thing.shared(new)), not set(thing.nouns).isdisjoint(new.nouns))
        )
        is_bare = len(new.keys.words) == 1
        # The linker left it without an id, and only its document's other names can say that it has one.
        if best.first.known_id and not best.shared(new) and (is_bare or len(fitting) > 1):
            best = next((thing for thing in fitting if not thing.first.known_id), new)
        elif is_bare and new.first.is_person and not best.shared(new) and new.keys.key in self._by_short_form:
            return self._longer_name(new) or (best, "the same name")
        return None if best is new else (best, _with_context("the same name", best, new))

    def _longer_name(self, new: Thing) -> tuple[Thing, str] | None:
        """The one bearer that fits, or the one whose documents have most in common with its own."""
        bearers = self._by_short_form.get(new.keys.key, [])
        if len(bearers) > _MOST_BEARERS or (new.first.type == types.PLACE and new.first.is_type_sure):
            return None
        fitting = [thing for thing in bearers if not thing.clashes(new)]
        fitting.sort(key=lambda thing: -len(thing.shared(new)))
        if not fitting or (len(fitting) > 1 and len(fitting[0].shared(new)) == len(fitting[1].shared(new))):
            return None
        best = fitting[0]
        # A surname may stand alone anywhere, but a given name or the "Chiefs" of a team only in its story.
        is_last_word = new.keys.key == best.keys.words[-1]
        if (is_last_word != best.first.is_person or best.first.known_id) and not best.shared(new):
            return None
        return best, _with_context(f"{new.first.names[0]} is short for {best.first.names[0]}", best, new)

    def _other_given_name(self, new: Thing) -> tuple[Thing, str] | None:
        """ "Fred Hill" and "Frederick Hill", or "F. Hill", in one story."""
        if not new.first.is_person or len(new.keys.words) != 2:
            return None
        given, surname = new.keys.words
        for thing in self._by_short_form.get(surname, ()):
            short, full = sorted((given, thing.keys.words[0]), key=len)
            is_short = full.startswith(short) or (len(short) == 2 and full[0] == short[0])
            if is_short and thing.first.is_person and thing.shared(new) and not thing.clashes(new):
                return thing, _with_context(
                    f"{new.first.names[0]} is a form of {thing.first.names[0]}", thing, new
                )
        return None


def _with_context(reason: str, one: Thing, other: Thing) -> str:
    count = len(one.shared(other))
    return f"{reason}, and their documents share {count} other name{'s' * (count > 1)}" if count else reason
