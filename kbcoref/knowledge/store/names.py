"""The keys under which names are indexed. Changing them changes the cache's format."""

from __future__ import annotations

import re
import unicodedata

from kbcoref.english.entity_types import PERSON
from kbcoref.knowledge.record import ENTITY_TYPE, NAME_KINDS, Fact, Record

# Letters that Unicode does not take apart, and marks that do not separate words.
_PLAIN = str.maketrans(
    dict(zip("øłđðħı", "olddhi", strict=True))
    | {"æ": "ae", "œ": "oe", "þ": "th", "&": " and "}
    | dict.fromkeys("'’‘ʼʻʿʾ`\u00ad", "")
)
# Most names need no more than lower case.
_FOLDED = re.compile(r"(?!the )[a-z0-9]{2,}(?: [a-z0-9]{2,})*")
_WORD = re.compile(r"[^\W_]+[+#]*")
_BETWEEN_INITIALS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")
_AFTER_SURNAME = re.compile(r",.*| \(.*| (?:of|the) .*")
_POSSESSIVE = re.compile("['’]s")
_REGNAL_NUMBER = re.compile(r"[IVX]+")


def fold(name: str) -> str:
    """A name without case, accents, punctuation or a leading "the": "The U.S." gives "us"."""
    if _FOLDED.fullmatch(lower := name.lower()):
        return lower
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name.replace("™", ""))
        name = "".join(character for character in name if not unicodedata.combining(character))
    words = " ".join(_WORD.findall(name.casefold().translate(_PLAIN)))
    return _BETWEEN_INITIALS.sub("", words.removeprefix("the "))


def matching_names(record: Record, name: str) -> list[Fact]:
    """The names, as the source spells them, through which `name` finds the record."""
    key = fold(name)
    return [fact for fact in record.facts if fact.kind in NAME_KINDS and fold(fact.value) == key]


def name_keys(record: Record) -> list[str]:
    return sorted({fold(name) for name in record.values(*NAME_KINDS)} - {""})


def words_of(name: str) -> list[str]:
    """The folded words by which a text may show a name. The tokeniser cuts "Macy's" in two."""
    bare = _POSSESSIVE.sub("", name)
    return fold(name).split() + (fold(bare).split() if bare != name else [])


def surname_keys(record: Record) -> list[str]:
    """The last word of a person's label: "King" for "Martin Luther King Jr.", none for "Joan of Arc"."""
    if PERSON not in record.values(ENTITY_TYPE):
        return []
    words = _AFTER_SURNAME.sub("", record.label).split()
    if words and (fold(words[-1]) in ("jr", "sr") or _REGNAL_NUMBER.fullmatch(words[-1])):
        words.pop()
    surname = fold(words[-1]) if len(words) > 1 else ""
    return [surname] if surname else []
