"""The ways in which a name is shortened."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def initials(words: Iterable[str]) -> str:
    """Those of its capitalised words."""
    return "".join([word[0] for word in words if word[0].isupper()])


def acronyms_of(name: str) -> set[str]:
    """With and without the small words: "Department of Defense" gives DD and DOD."""
    words = [word for word in name.replace("-", " ").split() if word[0].isalpha()]
    if len(words) < 2:
        return set()
    return {initials(words), "".join([word[0] for word in words]).upper()}


def short_forms_of_person(words: Sequence[str]) -> tuple[str, str]:
    """The words that can stand alone for a person's name: the first and the last."""
    return words[0], words[-1]


def is_short_for_person(short: Sequence[str], full: Sequence[str]) -> bool:
    """ "Ann", "Hill" and "Ann Hill" are all short for "Ann Mary Hill"."""
    if len(short) == 1:
        return short[0] in short_forms_of_person(full)
    return short[-1] == full[-1] and set(short) <= set(full)


def omits_inner_words(short: Sequence[str], full: Sequence[str]) -> bool:
    """As "Hubble Telescope" does of "Hubble Space Telescope"."""
    if "and" in full or len(short) < 2:
        return False
    return short[0] == full[0] and short[-1] == full[-1] and set(short) <= set(full)


def omitted_ending(short: str, full: str) -> str:
    """The "Tools" that "Acme" leaves out of "Acme Tools". Empty unless the one begins the other."""
    return full[len(short) + 1 :] if full.startswith(short + " ") else ""
