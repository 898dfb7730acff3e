"""How the names of two things are alike, and the index keys under which such things find each other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from kbcoref.english import entity_types as types
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.entities.background import is_ordinary, knowledge
from kbcoref.entities.names import Keys, keys_of
from kbcoref.entities.profiles import Profile

SAME_ID = "the same id"
VOUCHED = "a name that you decided on"
FULL_NAME = "the same name"
ONE_WORD = "the same name of one word"
ALIAS = "one of its other names"
SURNAME = "a surname alone"
GIVEN_NAME = "a given name alone"
ACRONYM = "an acronym"
LAST_WORD = "the last word of a name"
PLURAL = "the last word of a team's name"
FIRST_WORDS = "a name without its ending"
GIVEN_FORM = "two forms of a given name"
SPELLING = "names that differ by a letter"
PART = "one name ends the other"
OTHER_GIVEN_NAME = "the same surname with another given name"

SAME_NAME = (SAME_ID, VOUCHED, FULL_NAME, ONE_WORD)
SHORT_FORMS = (SURNAME, GIVEN_NAME, ACRONYM, LAST_WORD, PLURAL, FIRST_WORDS)

# An index key begins with one of these: a known id, a name, a short form, or a piece of a name.
BY_ID, BY_NAME, BY_SHORT_FORM, BY_PIECE = "#", "=", "<", "+"
_SHORTEST_MISSPELT = 4


class Likeness(NamedTuple):
    kind: str
    # The two names that are alike, the shorter first.
    short: str
    full: str


def index_keys(profile: Profile) -> Iterator[str]:
    """Those under which it is filed."""
    if profile.known_id:
        yield BY_ID + profile.known_id
    for name in profile.names:
        yield from _filed(name, profile.is_person)
    for keys in profile.keys_for(profile.aliases + profile.vouched):
        yield from (BY_NAME + key for key in keys.every_key)


def search_keys(profile: Profile) -> Iterator[str]:
    """Those under which things with a like name are filed."""
    for keys in profile.keys_for(profile.names + profile.aliases):
        yield from (BY_NAME + key for key in keys.every_key)
    keys = profile.keys
    yield BY_SHORT_FORM + keys.key
    yield from (BY_NAME + short for short in keys.short_forms)
    yield from _pieces(keys, profile.is_person)
    if len(keys.words) == 2 and not profile.is_type_sure:  # it may be a person's, whatever its label
        yield BY_SHORT_FORM + keys.words[1]


@lru_cache(maxsize=1 << 14)
def _filed(name: str, is_person: bool) -> tuple[str, ...]:
    keys = keys_of(name, is_person)
    own = (BY_NAME + key for key in keys.every_key)
    return *own, *(BY_SHORT_FORM + short for short in keys.short_forms), *_pieces(keys, is_person)


def _pieces(keys: Keys, is_person: bool) -> list[str]:
    words = keys.words
    if len(words) == 1:
        return []
    if is_person:
        return [f"{BY_SHORT_FORM}{words[1]}", f"{BY_PIECE}{words[0]} {words[1][:3]}"]
    return [f"{BY_PIECE}{one} {other}" for one, other in pairwise(words)]


def likeness(new: Profile, old: Profile) -> Likeness | None:
    """The closest way in which their names are alike."""
    name, keys = new.names[0], new.keys
    if new.known_id and new.known_id == old.known_id:
        return Likeness(SAME_ID, name, old.names[0])
    own = keys.every_key
    for kind, names in ((VOUCHED, old.vouched), (FULL_NAME, old.names), (ALIAS, old.aliases)):
        for other, theirs in zip(names, old.keys_for(names), strict=True):
            if theirs.key in own or (theirs.middle_initials and theirs.whole in own):
                is_bare = kind == FULL_NAME and len(keys.words) == len(theirs.words) == 1
                return Likeness(ONE_WORD if is_bare else kind, name, other)
    return _shortened(new, old) or _varied(new, old)


def _shortened(new: Profile, old: Profile) -> Likeness | None:
    name, keys = new.names[0], new.keys
    # Only a bare word waits for its full name. "Western Mexico" is not the full name of a known Mexico.
    is_waiting = not old.known_id and len(old.keys.words) == 1
    for other, theirs in zip(old.names, old.keys_for(old.names), strict=True):
        if keys.key in theirs.short_forms and (kind := _short_form(keys.key, new, theirs, old)):
            return Likeness(kind, name, other)
        if (is_waiting or len(theirs.words) > 1) and theirs.key in [
            one.key for one in new.keys_for(new.aliases)
        ]:
            return Likeness(ALIAS, other, name)
        if (
            is_waiting
            and theirs.key in keys.short_forms
            and (kind := _short_form(theirs.key, old, keys, new))
        ):
            return Likeness(kind, other, name)
    return None


def _short_form(key: str, short: Profile, keys: Keys, full: Profile) -> str | None:
    if len(key) < 2 or (short.type == types.PLACE and short.is_type_sure and full.type != types.PLACE):
        return None
    if full.is_person:
        if short.type and not short.is_person and is_ordinary(key):  # "State" of "Minister of State"
            return None
        return GIVEN_NAME if key == keys.words[0] else SURNAME
    if key == keys.words[-1]:
        if short.type == types.PLACE:  # "Sudan" is not short for "Southern Sudan"
            return None
        return PLURAL if key.endswith(("s", "x")) and full.type == types.ORGANIZATION else LAST_WORD
    return FIRST_WORDS if keys.key.startswith(key) else ACRONYM


def _varied(new: Profile, old: Profile) -> Likeness | None:
    is_person = new.is_person or old.is_person
    if any(one.is_type_sure and one.is_person != is_person for one in (new, old)):
        return None
    for other, theirs in zip(old.names, old.keys_for(old.names), strict=True):
        if variant := _variant(new.keys.words, theirs.words, is_person):
            return Likeness(variant, *sorted((new.names[0], other), key=len))
    return None


def _variant(ours: tuple[str, ...], theirs: tuple[str, ...], is_person: bool) -> str | None:
    if min(len(ours), len(theirs)) < 2:
        return None
    if not is_person:
        short, full = sorted((" ".join(ours), " ".join(theirs)), key=len)
        # "Bank of New England" is not New England, nor is "New England Ferries".
        rest = full.removesuffix(f" {short}")
        return PART if rest != full and FUNCTION_WORDS.isdisjoint(rest.split()) else None
    if ours[2:] != theirs[2:]:
        return None
    if ours[0] == theirs[0]:
        return SPELLING if _differ_by_a_letter(ours[1], theirs[1]) else None
    if ours[1] != theirs[1]:
        return None
    short, full = sorted((ours[0], theirs[0]), key=len)
    if full.startswith(short[:1] if len(short) == 2 else short) or knowledge().are_nicknames(short, full):
        return GIVEN_FORM
    if _differ_by_a_letter(short, full):
        return SPELLING
    return OTHER_GIVEN_NAME if short[0] == full[0] else None


def _differ_by_a_letter(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if len(short) < _SHORTEST_MISSPELT or len(long) - len(short) > 1:
        return False
    place = next((n for n, letter in enumerate(short) if letter != long[n]), len(short))
    return short[place + (len(short) == len(long)) :] == long[place + 1 :]
