"""Make a paragraph look like the plain prose that the parser was trained on, however it was saved."""

from __future__ import annotations

import html
import re
import unicodedata
from collections.abc import Iterator

from kbcoref.english.lemmas import is_dictionary_word
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.limits import WORD_CHARACTERS
from kbcoref.text.mapped import Change, MappedText

_QUOTES = {
    # The codes from 0x91 are Windows-1252's quotation marks, in a file that was read as Latin-1.
    **dict.fromkeys("‘’‚‛ʼ′‹›´\x91\x92", "'"),
    **dict.fromkeys("“”„‟″«»\x93\x94", '"'),
}
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}
_HYPHENS = {**dict.fromkeys("‐‑−", "-"), **dict.fromkeys("‒\x96", "–"), **dict.fromkeys("―\x97", "—")}
_ONE_FOR_ONE = str.maketrans({**_QUOTES, **_FULL_WIDTH, **_HYPHENS})
_PLAIN_QUOTES = str.maketrans(_QUOTES)

INVISIBLE = "\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff"
# Emoji and their parts, dingbats, arrows, trade marks, and what is no character at all.
PICTURES = (
    "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x90\x95\x98-\x9f©®™\u20e3\u2190-\u21ff\u2300-\u23ff\u2500-\u266c"
    "\u2670-\u27bf\u2b00-\u2bff\ud800-\uf8ff\ufff9-\uffff\U0001f000-\U0001faff\U000e0000-\U0010ffff"
)
_BROKEN_WORD = re.compile(r"(?<=[^\W\d_])([-\u00ad])[ \t]*+[\r\n]\s*+(?!(?:and|or|to) )(?=[^\W_])")
_PREFIXES = frozenset("anti co ex mid non over post pre re semi".split())
_LAST_WORD = re.compile(r"[^\W\d_]*$")
_FIRST_WORD = re.compile(r"\w*")
_UNSEEN = re.compile(rf"[{INVISIBLE}]+|\x1b\[[0-9;]{{0,20}}m")
# A note's mark. After a number or a unit, it would be a power.
_RAISED_MARK = re.compile(r"(?:(?<=[^\W\d_]{3})|(?<=[A-Z][a-z])|(?<=[.,;:!?\"']))[¹²³⁰⁴-⁹†‡]+")
_PICTURE = re.compile(rf"[{PICTURES}]")
_PICTURE_RUN = re.compile(rf"( ?)[{PICTURES}][{PICTURES} ]*+")
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_DECOMPOSED = re.compile(r"(?s).[\u0300-\u036f\u1160-\u11ff\u3099\u309a]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_LIGATURE = re.compile("[\ufb00-\ufb06ĳĲ…]")

_HAS_MARKUP = re.compile(r"[*_`~\[<&\\]")
_TAGS = (
    "a|b|i|u|s|em|strong|span|small|mark|code|sub|sup|p|div|img|aside|figure|figcaption"
    "|kbd|samp|tt|del|ins|abbr|cite|details|summary"
)
_NOT_PROSE = re.compile(
    r"!\[[^\[\]]{0,500}\]\([^()]{0,2000}\)"  # an image
    r"|(?<=[\w.,;:!?)\]\"'])\[(?:\d{1,3}|\^\w{1,20}|citation needed)\](?!\()"  # a footnote's mark
    rf"|</?(?:{_TAGS})(?: [\w-]{{1,30}}=[^<>]{{0,500}})?/?>|<!--[^<>]{{0,2000}}-->"
    r"|\\(?=[*_`#\[\]().!$-])"
)
_LINE_BREAK_TAG = re.compile(r"<br ?/?>")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
_LINK = re.compile(
    r"(?<!!)\[(?P<inner>[^\[\]]{1,500})\](?:\((?:[^()]|\([^()]{0,200}\)){0,2000}+\)|\[\w{0,40}\])"
)
_EMPHASIS = re.compile(r"(?<![^\W_])(\*{1,3}|_{1,3}|~~|`)(?P<inner>[^\s*_~`][^*_~`]{0,2000}+)(?<! )\1")
_TYPEWRITER_QUOTE = re.compile(r"``|''")

_DASH = re.compile(r"(?:—|--|(?<= )[-–](?= ))[—-]*")
_AFTER_PAUSE = re.compile(r"[.!?;,:][\"')]? ?$")
_CLOSING_QUOTE = re.compile(r"[\"'](?!\w)")
_OPENING_QUOTE = re.compile(r"(?:^| )[\"'(]$")
# The tokeniser would take the end of '"No," said I.' for an initial.
_SAID_I = re.compile(r"""[,!?-]["'] [a-z]+ I(?=\.(?! ?[A-Z]\.))""")
_LONG_RUN = re.compile(rf"(?<!\S)\S{{{WORD_CHARACTERS + 1},}}")
_JOINED_ITEM = re.compile(r"[,;](?=[^\W\d_])")
_KEPT_TAIL = 10


def clean(paragraph: MappedText) -> MappedText:
    """Words with single spaces between them, in plain characters, without markup."""
    if not paragraph.text.isascii():
        paragraph = paragraph.respelled(paragraph.text.translate(_ONE_FOR_ONE))
    paragraph = _mend_broken_words(paragraph).replaced(_SPACES, " ")
    if _HAS_MARKUP.search(paragraph.text):
        paragraph = _without_markup(paragraph)
    if not (paragraph.text.isascii() and paragraph.text.isprintable()):
        paragraph = _plain_characters(paragraph)
    if " I." in paragraph.text:
        stops = (match.end() for match in _SAID_I.finditer(paragraph.text))
        paragraph = paragraph.changed((stop, stop + 1, " .") for stop in stops)
    return _shorten_long_runs(_plain_dashes(paragraph)).stripped()


def clean_word(word: str) -> str:
    """The same for a token that the input has fixed, so it must stay one token."""
    if not (word.isascii() and word.isprintable()):
        word = _UNSEEN.sub("", word.translate(_PLAIN_QUOTES))
        word = unicodedata.normalize("NFC", _SPACES.sub(" ", word)).encode(errors="replace").decode()
    return word.strip()[:WORD_CHARACTERS] or "-"


def as_written(saved: str, parsed: str) -> str:
    """A token in the user's own characters, but whole if the end of a line broke it."""
    return " ".join(_BROKEN_WORD.sub("-" if "-" in parsed else "", saved).split())


def _mend_broken_words(paragraph: MappedText) -> MappedText:
    """Rejoin a word that the end of a line has cut: "inter-national" loses its hyphen, "well-known" not."""
    text, changes = paragraph.text, []
    for match in _BROKEN_WORD.finditer(text):
        before = _LAST_WORD.findall(text[max(0, match.start() - 30) : match.start()])[0]
        after = _FIRST_WORD.findall(text[match.end() : match.end() + 30])[0]
        is_own = _has_own_hyphen(before, after) and not (before.istitle() and before + after in text)
        changes.append((match.start() + is_own, match.end(), ""))
    return paragraph.changed(changes)


def _has_own_hyphen(before: str, after: str) -> bool:
    if len(before) < 2 or not after.islower() or is_dictionary_word(f"{before}-{after}"):
        return True
    if not (is_dictionary_word(after) or after in FUNCTION_WORDS):
        # What is no word, after a capital, is the rest of a name.
        return not before.istitle() and is_dictionary_word(before) and not is_dictionary_word(before + after)
    return before.lower() in _PREFIXES or not is_dictionary_word(before + after)


def _without_markup(paragraph: MappedText) -> MappedText:
    if "``" in paragraph.text:
        paragraph = paragraph.replaced(_TYPEWRITER_QUOTE, '"')
    paragraph = paragraph.replaced(_LINE_BREAK_TAG, " ").unwrapped(_LINK).replaced(_NOT_PROSE, "")
    # Twice, for emphasis within emphasis.
    paragraph = paragraph.unwrapped(_EMPHASIS).unwrapped(_EMPHASIS)
    entities = ((match, html.unescape(match[0])) for match in _ENTITY.finditer(paragraph.text))
    return paragraph.changed((*m.span(), new.translate(_ONE_FOR_ONE)) for m, new in entities if len(new) == 1)


def _plain_characters(paragraph: MappedText) -> MappedText:
    paragraph = paragraph.replaced(_UNSEEN, "").replaced(_RAISED_MARK, "")
    if _PICTURE.search(paragraph.text):
        paragraph = paragraph.replaced(_PICTURE_RUN, _gap_for_picture)
    paragraph = paragraph.replaced(_LIGATURE, lambda match: unicodedata.normalize("NFKC", match[0]))
    return paragraph.replaced(_DECOMPOSED, lambda m: _ACCENT.sub("", unicodedata.normalize("NFC", m[0][:9])))


def _gap_for_picture(match: re.Match[str]) -> str:
    """A space, except where a picture was squeezed in next to punctuation."""
    before = match.string[max(0, match.start() - 2) : match.start()]
    after = match.string[match.end() : match.end() + 3]
    closes = re.match(r"[.,;:!?)]|[\"'](?!\w)|'s\b", after)
    return "" if closes or (not match[1] and _OPENING_QUOTE.search(before)) else " "


def _plain_dashes(paragraph: MappedText) -> MappedText:
    """Every dash becomes " -- ", as in the parser's training text. An unspaced en dash is a hyphen."""
    paragraph = paragraph.replaced(_DASH, _dash).replaced(_SPACES, " ")
    return paragraph.respelled(paragraph.text.replace("–", "-"))


def _dash(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 3) : match.start()]
    closes = _CLOSING_QUOTE.match(match.string, match.end())
    if _AFTER_PAUSE.search(before) and not closes:
        # Older books put a dash after other punctuation, where it only hides the end of the sentence.
        return " "
    return ("" if _OPENING_QUOTE.search(before) else " ") + "--" + ("" if closes else " ")


def _shorten_long_runs(paragraph: MappedText) -> MappedText:
    """spaCy's tokeniser takes quadratic time in the length of a run without spaces."""
    runs = [run for run in _LONG_RUN.finditer(paragraph.text) if "://" not in run[0]]
    commas = (mark for run in runs for mark in _JOINED_ITEM.finditer(paragraph.text, *run.span()))
    paragraph = paragraph.changed((*mark.span(), mark[0] + " ") for mark in commas)
    return paragraph.changed(_middles(paragraph.text))


def _middles(text: str) -> Iterator[Change]:
    for run in _LONG_RUN.finditer(text):
        last_kept = run.start() + WORD_CHARACTERS // 2
        yield last_kept, run.end() - _KEPT_TAIL, text[last_kept]
