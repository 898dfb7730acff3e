"""Give text in all lower or all upper case the capitals that the parser relies on."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from kbcoref.english.short_forms import initials
from kbcoref.english.titles import ABBREVIATED_TITLES, UNDOTTED_TITLES
from kbcoref.english.words import ABBREVIATIONS, FUNCTION_WORDS, NAME_PARTICLES
from kbcoref.spacy_model.lemmas import is_dictionary_word
from kbcoref.text.layout import ends_sentence

_WORD = re.compile(r"(?<![\w@#/])(?<!\w['.])(?:(?:[^\W\d_]\.){2,}|[^\W\d_]\w*(?:&\w+)?)(?![@/]|://)")
_LONE_I = re.compile(r"\bI\b")
_LONGEST_NAME = 4
# In a text with ordinary capitals, a shorter block without them is a heading, an acronym or a list item.
_FEWEST_WORDS = 4
_ROMAN_NUMERAL = re.compile(r"x{0,2}(?:ix|iv|v?i{1,3})|x{1,2}v")
_AFTER_SPEECH = re.compile(r"[!?][\"')] $")
_BEFORE_SPEECH = re.compile(r"[,:] [\"']$")
_AFTER_TITLE = re.compile(r"\b(?:mr|mrs|ms|dr|prof)\.? $")
_LONG_NAME = re.compile(r"\b[A-Z][a-z]+(?:(?: of| for| and)? [A-Z][a-z]+){2,5}")
_VOWEL = re.compile(r"[^bcdfghj-np-tv-xz]")
_BEFORE_COMMON_NOUN = frozenset("DT PRP$ WP$ POS JJ JJR JJS CD NN NNS HYPH PRP MD".split())
# Given names that are also nouns which need no determiner.
_BARE_NOUNS = frozenset(
    """love hope faith joy grace art charity honor honour justice liberty destiny harmony patience mercy
    chance peace summer autumn winter dawn sky rain honey candy ginger pepper amber crystal ivory cash
    will""".split()
)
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
    # Each token's offset and Treebank tag.
    tag: Callable[[str], list[tuple[int, str]]]
    # A name that was plain in one place is a name in the rest of the document too, and so are its initials.
    _names: set[str] = field(default_factory=set)
    _initials: set[str] = field(default_factory=set)

    def __call__(self, text: str) -> str:
        lower = "".join([small if len(small := letter.lower()) == 1 else letter for letter in text])
        words = list(_WORD.finditer(lower))
        spellings = {word.start(): new for word in words if (new := _by_rule(word))}
        spellings |= self._known_names(words)
        # The tagger goes last, because it does better with the capitals found so far.
        settings = _settings(self.tag(_respell(lower, spellings)))
        open_words = [
            (word, settings[word.start()])
            for word in words
            if word.start() in settings and word[0] not in FUNCTION_WORDS and word[0] not in NAME_PARTICLES
        ]
        self._names.update(word[0] for word, setting in open_words if setting.tag.startswith("NNP"))
        for word, setting in open_words:
            if word.start() not in spellings and self._is_name(word, setting):
                spellings[word.start()] = self._name_case(word[0])
        for word in _spelt_out(words, spellings):
            spellings.setdefault(word.start(), word[0].capitalize())
        self._initials.update(_initials(_respell(lower, spellings)))
        for word in words:
            if word[0] in self._initials and (_after_the(word) or word.start() in spellings):
                spellings[word.start()] = word[0].upper()
            elif word.start() not in spellings and _starts_sentence(word):
                spellings[word.start()] = word[0].capitalize()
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

    def _is_name(self, word: re.Match[str], setting: _Setting) -> bool:
        text = word[0]
        if setting.tag.startswith("NNP") or _AFTER_TITLE.search(_before(word)):
            return True
        known = text in self._names or self.is_given_name(text.title())
        if not is_dictionary_word(text):
            return known or (len(text) > 3 and text.isalpha() and setting.is_bare_noun)
        # "met bill" names someone, but "paid the bill" and "in love" do not.
        return known and setting.is_bare_noun and (text not in _BARE_NOUNS or setting.after == "VBD")

    def _name_case(self, word: str) -> str:
        is_short = len(word) == 3 and not is_dictionary_word(word) and not self.is_given_name(word.title())
        is_acronym = (is_short or not _VOWEL.search(word)) and word not in ABBREVIATIONS
        return word.upper() if is_acronym else word.capitalize()


class _Setting(NamedTuple):
    """The tags of a word and of its neighbours."""

    two_before: str
    before: str
    tag: str
    after: str

    @property
    def is_bare_noun(self) -> bool:
        """Whether it is a whole noun phrase, with no determiner. The tagger may have taken it for a verb."""
        if self.after in ("NN", "NNS", "HYPH") or self.before in _BEFORE_COMMON_NOUN:
            return False
        in_pair_of_names = (self.two_before, self.before) == ("NNP", "CC") and self.after.startswith("VB")
        return self.tag in ("NN", "FW") or in_pair_of_names or self.before == self.tag == "VBD"


def _settings(tagged: list[tuple[int, str]]) -> dict[int, _Setting]:
    tags = ["", "", *(tag for _, tag in tagged), ""]
    return {start: _Setting(*tags[number : number + 4]) for number, (start, _) in enumerate(tagged)}


def _spelt_out(words: list[re.Match[str]], spellings: dict[int, str]) -> Iterator[re.Match[str]]:
    """The words of a name that is partly known, where its initials follow: "Harbour pilots union ... hpu"."""
    content = [word for word in words if word[0] not in FUNCTION_WORDS]
    letters = "".join([word[0][0] for word in content])
    for number, word in enumerate(content):
        first = letters.rfind(word[0], 0, number) if len(word[0]) >= 3 and _after_the(word) else -1
        name = content[first : first + len(word[0])] if first >= 0 else []
        if any(part.start() in spellings for part in name) and not is_dictionary_word(word[0]):
            yield from name


def _initials(text: str) -> Iterator[str]:
    for name in _LONG_NAME.findall(text):
        yield initials(name.split()).lower()


def _before(word: re.Match[str]) -> str:
    return word.string[max(0, word.start() - 20) : word.start()]


def _after_the(word: re.Match[str]) -> bool:
    return _before(word).endswith(("the ", "("))


def _by_rule(word: re.Match[str]) -> str | None:
    text = word[0]
    if text.endswith("."):
        return None if text in _LOWER_ABBREVIATIONS else text.upper()
    if _ROMAN_NUMERAL.fullmatch(text) or (text == "us" and _after_the(word)):
        return text.upper()
    if text in ABBREVIATED_TITLES and (text in UNDOTTED_TITLES or word.string.startswith(".", word.end())):
        return text.title()
    return None


def _starts_sentence(word: re.Match[str]) -> bool:
    before = _before(word)
    bare = before.rstrip("\"'([")
    if not bare or _BEFORE_SPEECH.search(before):
        return True
    if not bare.endswith(" ") or _AFTER_SPEECH.search(before) or re.search(r"(?:\.\w\.|\.\.|:) $", bare):
        return False
    return ends_sentence(bare)


def _respell(text: str, spellings: dict[int, str]) -> str:
    letters = list(text)
    for start, word in spellings.items():
        # A few letters change their number with their case ("ß").
        if word.lower() == text[start : start + len(word)]:
            letters[start : start + len(word)] = word
    return "".join(letters)
