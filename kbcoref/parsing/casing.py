"""Give text in all lower or all upper case the capitals that the parser relies on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from kbcoref.parsing.layout import ends_sentence
from kbcoref.parsing.lemmas import is_dictionary_word
from kbcoref.parsing.words import FUNCTION_WORDS, TITLES

_WORD = re.compile(r"(?<![\w@#/])(?<!\w['.])(?:(?:[^\W\d_]\.){2,}|[^\W\d_]\w*(?:&\w+)?)(?![@/]|://)")
_LONE_I = re.compile(r"\bI\b")
_LONGEST_NAME = 4
# In a text with ordinary capitals, a shorter block without them is a heading, an acronym or a list item.
_FEWEST_WORDS = 4
_ROMAN_NUMERAL = re.compile(r"x{0,2}(?:ix|iv|v?i{1,3})|x{1,2}v")
_AFTER_SPEECH = re.compile(r"[!?][\"')] $")
_BEFORE_SPEECH = re.compile(r"[,:] [\"']$")
_LOWER_ABBREVIATIONS = frozenset({"a.m.", "p.m.", "e.g.", "i.e."})


def is_caseless(text: str) -> bool:
    """Whether its capitals tell nothing. Those who type in lower case often still write "I"."""
    return text.isupper() or _LONE_I.sub("i", text).islower()


def needs_case(block: str, whole_text_caseless: bool) -> bool:
    if whole_text_caseless:
        return True
    if block.count(" ") + 1 < _FEWEST_WORDS:
        return False
    return block.isupper() or block.islower()


@dataclass
class CaseRecovery:
    """Every method returns a string as long as its argument, so offsets hold."""

    # The usual spelling of a well-known name, given in lower case.
    true_case: Callable[[str], str | None]
    is_given_name: Callable[[str], bool]
    # Where the words begin that the tagger takes for proper nouns.
    find_proper_nouns: Callable[[str], Iterable[int]]
    # A name that was plain in one place is a name in the rest of the document too.
    _names: set[str] = field(default_factory=set)

    def __call__(self, text: str) -> str:
        lower = "".join([small if len(small := letter.lower()) == 1 else letter for letter in text])
        words = list(_WORD.finditer(lower))
        spellings = {word.start(): new for word in words if (new := _by_rule(word))}
        spellings |= self._known_names(words)
        # The tagger goes last, because it does better with the capitals found so far.
        proper = set(self.find_proper_nouns(_respell(lower, spellings)))
        names = [word for word in words if word[0] not in FUNCTION_WORDS and self._is_name(word, proper)]
        self._names.update(word[0] for word in names if not is_dictionary_word(word[0]))
        for word in words:
            if word[0] in self._names or _starts_sentence(word):
                names.append(word)
        for word in names:
            spellings[word.start()] = _capitalised(spellings.get(word.start(), word[0]))
        return _respell(lower, spellings)

    def _known_names(self, words: list[re.Match[str]]) -> dict[int, str]:
        """The longest known name at each place."""
        spellings: dict[int, str] = {}
        end = 0
        for number, first in enumerate(words):
            if first.start() < end or first[0] in FUNCTION_WORDS:
                continue
            following = words[number : number + _LONGEST_NAME]
            for count in range(len(following), 0, -1):
                if known := self._spelling(first, following[count - 1]):
                    shift, end = first.start(), first.start() + len(known)
                    spellings |= {
                        w.start(): known[w.start() - shift : w.end() - shift] for w in following[:count]
                    }
                    break
        return spellings

    def _spelling(self, first: re.Match[str], last: re.Match[str]) -> str | None:
        phrase = first.string[first.start() : last.end()]
        known = None if last[0] in FUNCTION_WORDS or "," in phrase else self.true_case(phrase)
        return known if known and len(known) == len(phrase) else None

    def _is_name(self, word: re.Match[str], proper: set[int]) -> bool:
        if word.start() in proper:
            return True
        before = word.string[max(0, word.start() - 12) : word.start()].split()
        if before and before[-1].rstrip(".") in TITLES and word.string[word.start() - 1] == " ":
            return True
        return not is_dictionary_word(word[0]) and self.is_given_name(word[0].title())


def _by_rule(word: re.Match[str]) -> str | None:
    text = word[0]
    if text.endswith("."):
        return None if text in _LOWER_ABBREVIATIONS else text.upper()
    if _ROMAN_NUMERAL.fullmatch(text) or (text == "us" and word.string.endswith("the ", 0, word.start())):
        return text.upper()
    if text in TITLES and (text in ("mr", "mrs", "dr") or word.string.startswith(".", word.end())):
        return text.title()
    return None


def _starts_sentence(word: re.Match[str]) -> bool:
    before = word.string[max(0, word.start() - 20) : word.start()]
    bare = before.rstrip("\"'([")
    if not bare or _BEFORE_SPEECH.search(before):
        return True
    if not bare.endswith(" ") or _AFTER_SPEECH.search(before) or re.search(r"(?:\.\w\.|\.\.|:) $", bare):
        return False
    return ends_sentence(bare)


def _capitalised(word: str) -> str:
    """A spelling that already has a capital ("iPhone") is kept."""
    return word[0].upper() + word[1:] if word.islower() else word


def _respell(text: str, spellings: dict[int, str]) -> str:
    letters = list(text)
    for start, word in spellings.items():
        # A few letters change their number with their case ("ß").
        if word.lower() == text[start : start + len(word)]:
            letters[start : start + len(word)] = word
    return "".join(letters)
