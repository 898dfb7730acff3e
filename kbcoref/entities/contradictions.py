"""What the texts say that makes two things of like names two things."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product, starmap
from typing import NamedTuple

from kbcoref.english.companies import COMPANY_WORDS, INSTITUTIONS
from kbcoref.english.short_forms import acronyms_of
from kbcoref.entities.background import closeness, knowledge
from kbcoref.entities.callings import may_cover
from kbcoref.entities.names import keys_of
from kbcoref.entities.passages import USUAL_COSINE
from kbcoref.entities.profiles import BORN, Profile
from kbcoref.entities.ties import AT, FROM, IN, is_wide

# Nothing outweighs a mark. Nature is gender, and being a person or not.
# Remote descriptions have nothing to do with each other, like a dentist and a footballer.
MARK, NATURE, DESCRIPTION, REMOTE, TIE = "mark", "nature", "description", "remote", "tie"

# The cosine below which two nouns name other work or other kinds, and that above which they name one post.
_UNRELATED, _ONE_POST = 0.28, 0.45
_REMOTE = 0.15
_TOP_POSTS = ("chief", "officer", "cfo")
_FEWEST_WORDS = 4
_EMPTY_WORDS = COMPANY_WORDS | INSTITUTIONS | {"of", "and", "the", "for"}


class Contradiction(NamedTuple):
    words: str
    kind: str


def contradictions(new: Profile, old: Profile) -> Iterator[Contradiction]:
    for label, value in new.marks:
        values = [theirs for other, theirs in old.marks if other == label]
        if values and value not in values:
            words = f"born in {value} and in {values[0]}" if label == BORN else "your correction parts them"
            yield Contradiction(words, MARK)
    initials = new.keys.middle_initials
    if initials and new.is_person and old.is_person:
        others = [keys.middle_initials for keys in old.keys_for(old.names) if keys.middle_initials]
        if others and not any(initials.startswith(one) or one.startswith(initials) for one in others):
            yield Contradiction("other middle names", MARK)
    if new.gender and old.gender and new.gender != old.gender:
        yield Contradiction(f"one is {new.gender} and the other {old.gender}", NATURE)
    if new.is_type_sure and old.is_type_sure and new.is_person != old.is_person:
        yield Contradiction("only one is a person", NATURE)
    has_moved = new.has_moved or old.has_moved
    is_new_job = has_moved and closeness(new.passages, old.passages) >= USUAL_COSINE
    if nouns_agree(new, old) is False and not is_new_job:
        ours, theirs = (one.nouns or one.known_nouns for one in (new, old))
        kind = REMOTE if closeness(ours, theirs) < _REMOTE and not has_moved else DESCRIPTION
        yield Contradiction(f"other descriptions: {ours[0]} and {theirs[0]}", kind)
    for one, other in ((new, old), (old, new)):
        if _is_out_of_place(one, other):
            yield Contradiction(
                f"one is called {one.nouns[0]!r}, and the other's text is far from that", DESCRIPTION
            )
    if new.ties and old.ties:
        yield from _other_ties(new, old)


def nouns_agree(new: Profile, old: Profile) -> bool | None:
    """None unless both are described, and in words that tell."""
    # What the knowledge base says stands in for a text that says nothing.
    ours, theirs = new.nouns or new.known_nouns, old.nouns + old.known_nouns * bool(new.nouns)
    if not (ours and theirs):
        return None
    if not set(ours).isdisjoint(theirs) or closeness(ours, theirs) >= _UNRELATED:
        return True
    related = knowledge().related_nouns
    pairs = [*product(ours, theirs), *product(theirs, ours)]
    if any(one in related(other) for one, other in pairs):
        return True
    is_open = not (new.is_person and old.is_person) and any(starmap(may_cover, pairs))
    return None if is_open else False


def _is_out_of_place(described: Profile, other: Profile) -> bool:
    """A text need not say "footballer" to be about one, and then nothing in it is near "dentist"."""
    if (
        not (described.nouns and described.is_person and described.passages)
        or other.nouns
        or other.known_nouns
    ):
        return False
    words = " ".join(other.passages).split()
    if len(words) < _FEWEST_WORDS or described.has_moved or other.has_moved:
        return False
    is_near = closeness(described.passages, other.passages) >= USUAL_COSINE
    return not is_near and closeness(described.nouns, words) < _UNRELATED


def share_a_tie(new: Profile, old: Profile) -> bool:
    return any(_are_one(ours, theirs) for (_, ours), (_, theirs) in product(new.ties, old.ties))


def _other_ties(new: Profile, old: Profile) -> Iterator[Contradiction]:
    are_people = new.is_person and old.is_person
    has_moved = are_people and (new.has_moved or old.has_moved)
    for how in (AT, IN, FROM) if are_people else (None,):
        ours, theirs = ([name for way, name in one.ties if how in (way, None)] for one in (new, old))
        if not (ours and theirs) or (has_moved and how != FROM):
            continue
        # A text that names both knows of both.
        if _is_named(ours, old) or _is_named(theirs, new) or (are_people and _share_employer(new, old)):
            continue
        if how == AT:
            differ = _hold_one_post(new, old) and _are_rivals(ours, theirs)
        else:
            is_sited = not are_people and all(any(way == IN for way, _ in one.ties) for one in (new, old))
            differ = _lie_apart(ours, theirs) or (is_sited and _are_other_towns(ours, theirs))
        if differ:
            yield Contradiction(f"one is {how or IN} {ours[0]} and the other {how or IN} {theirs[0]}", TIE)


def _is_named(names: list[str], other: Profile) -> bool:
    """A country is named too often to tell anything."""
    return any(keys_of(name, False).key in other.neighbours and not is_wide(name) for name in names)


def _share_employer(new: Profile, old: Profile) -> bool:
    ours, theirs = ([name for how, name in one.ties if how == AT] for one in (new, old))
    return any(_are_one(*pair) for pair in product(ours, theirs))


def _hold_one_post(new: Profile, old: Profile) -> bool:
    """A professor at one place may be the author of something, and a member of something else."""
    if not (new.nouns and old.nouns):
        return new.nouns == old.nouns
    # A chief, a director and an officer are all near the top of a firm.
    are_at_top = all(closeness(one.nouns, _TOP_POSTS) >= _ONE_POST for one in (new, old))
    return are_at_top or closeness(new.nouns, old.nouns) >= _ONE_POST


def _are_rivals(ours: list[str], theirs: list[str]) -> bool:
    """Two employers, or two seats such as a mayor's. A team may go by its town."""
    named = knowledge().gazetteer.named
    firms = [[name for name in names if not named(name)] for names in (ours, theirs)]
    if firms[0] and firms[1]:
        return True
    return not (firms[0] or firms[1]) and (_lie_apart(ours, theirs) or _are_other_towns(ours, theirs))


def _are_one(one: str, other: str) -> bool:
    ours, theirs = keys_of(one, False), keys_of(other, False)
    if ours.key == theirs.key or ours.key in theirs.short_forms or theirs.key in ours.short_forms:
        return True
    if one.replace(".", "") in acronyms_of(other) or other.replace(".", "") in acronyms_of(one):
        return True
    short, long = sorted((set(ours.words) - _EMPTY_WORDS, set(theirs.words) - _EMPTY_WORDS), key=len)
    return bool(short) and short <= long


def _lie_apart(ours: list[str], theirs: list[str]) -> bool:
    from kbcoref.knowledge.places import lie_apart

    around = knowledge().gazetteer.around
    return lie_apart(around(ours), around(theirs))


def _are_other_towns(ours: list[str], theirs: list[str]) -> bool:
    gazetteer = knowledge().gazetteer
    towns = [[name for name in names if not is_wide(name)] for names in (ours, theirs)]
    return all(towns) and not any(
        _are_one(one, other)
        or gazetteer.named(one) & gazetteer.around([other])
        or gazetteer.named(other) & gazetteer.around([one])
        for one, other in product(*towns)
    )
