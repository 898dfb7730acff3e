"""The keys under which names are compared across documents."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from kbcoref.english.companies import COMPANY_WORDS, INSTITUTIONS
from kbcoref.english.names import GENERATIONS, squeezed, without_honours
from kbcoref.english.short_forms import acronyms_of
from kbcoref.english.titles import INSEPARABLE_TITLES, TITLE_GENDERS

_WORD = re.compile(r"[^\W_]+(?:['’.][^\W_]+)*[+#]*|&")
_NICKNAME = re.compile(r" [\"'“‘][^\"'”’]+[\"'”’] ")
# "Moody's" is a name's possessive to one reader and a brand to another, with or without "Corporation".
_POSSESSIVE = re.compile(rf"['’]s(?=(?:,? (?:{'|'.join(sorted(COMPANY_WORDS))})\.?)*$)", re.IGNORECASE)
_SPELT_OUT = {"&": "and", "mt": "mount", "st": "saint", "center": "centre", "univ": "university"}
_SHORTEST_ACRONYM = 3


class Keys(NamedTuple):
    # Without article, title, legal form, case and accents.
    words: tuple[str, ...]
    # A person's, which `words` leaves out.
    middle_initials: str
    # The keys of the names that may be short for it.
    short_forms: tuple[str, ...]
    # With a person's middle names, in case it is no person's.
    whole: str = ""

    @property
    def key(self) -> str:
        return "".join(self.words)

    @property
    def every_key(self) -> tuple[str, ...]:
        return (self.key, self.whole) if self.middle_initials else (self.key,)


@lru_cache(maxsize=1 << 16)
def keys_of(name: str, is_person: bool) -> Keys:
    written = _WORD.findall(_POSSESSIVE.sub("", _NICKNAME.sub(" ", without_honours(name))))
    words = [re.sub(r"['’.]", "", squeezed(word)) for word in written] or [name]
    words = [_SPELT_OUT.get(word, word) for word in words]
    if len(words) > 1 and words[0] == "the":
        del words[0]
    return _of_person(words) if is_person else _of_thing(words, name)


def _of_person(words: list[str]) -> Keys:
    # "Mrs. John Hill" is not John Hill.
    while (
        len(words) > 1
        and words[0] in TITLE_GENDERS
        and (len(words) != 2 or words[0] not in INSEPARABLE_TITLES - {"mrs"})
    ):
        del words[0]
    generation = [words.pop()] if len(words) > 1 and words[-1] in GENERATIONS else []
    if len(words) == 1:
        return Keys((*words, *generation), "", ())
    if len(words) > 2 and len(words[0]) == 1 < len(words[1]):
        del words[0]  # "W. Mark Felt" goes by Mark.
    middles = "".join(word[0] for word in words[1:-1])
    return Keys(
        (words[0], words[-1], *generation), middles, (words[-1], words[0]), "".join(words + generation)
    )


def _of_thing(words: list[str], name: str) -> Keys:
    while len(words) > 1 and words[-1] in COMPANY_WORDS | {"and"}:
        words.pop()
    short = [letters.lower() for letters in sorted(acronyms_of(name)) if len(letters) >= _SHORTEST_ACRONYM]
    if len(words) > 1 and words[-1] in INSTITUTIONS:
        short.append("".join(words[:-1]))
    elif len(words) > 1 and "of" not in words:
        short.append(words[-1])
    return Keys(tuple(words), "", tuple(short))
