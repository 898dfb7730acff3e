"""Recognise a transcript typed as "Name: words" or exported from a chat, and leave other prose alone."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from kbcoref.document import Span
from kbcoref.english.lemmas import is_dictionary_word
from kbcoref.english.titles import ABBREVIATED_TITLES, SPEAKER_ROLES
from kbcoref.english.words import FUNCTION_WORDS, NAME_PARTICLES, PERSONAL_WORDS
from kbcoref.inputs import Turn
from kbcoref.text import chats
from kbcoref.text.cleaning import INVISIBLE
from kbcoref.text.layout import Line, ends_sentence, is_heading, lines

_NAME = r"(?P<name>[^\W\d_][\w\u0300-\u036f.'’-]{0,30}(?:[ \u00a0]{1,2}[\w\u0300-\u036f.'’-]{1,30}){0,3})"
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm])?[\])]?"
_LABEL = re.compile(
    rf"(?:[-*•] +)?(?:{_TIME}[ -]+)?[*_]{{0,2}}{_NAME}[*_]{{0,2}}"
    rf"(?: *(?:\([^()]{{1,40}}\)|\[[^\[\]]{{1,40}}\]))? ?[:：][*_]{{0,2}}(?:\s+|$)"
)
_INLINE_LABEL = re.compile(rf"(?<=[.!?])\s{{1,3}}{_NAME}:\s+")
_WORD = re.compile(r"[^\W\d_]+")
# What stands before a colon in notes, forms, letters and headings.
_CAPTIONS = frozenset(
    """note notes nb ps warning caution important tip hint example examples update edit correction source
    sources summary abstract background introduction method methods result results conclusion conclusions
    objective goal purpose problem solution reason reminder todo step chapter part section figure table item
    subject from to cc bcc re date time sent title author name address phone email location status error
    info debug description keywords pros cons disclaimer definition fact rule day option see""".split()
)
_LOG_LEVELS = frozenset("trace debug info notice warn warning error critical fatal".split())
_LINE = re.compile(rf"[\s{INVISIBLE}]*+([^\r\n]*)")
_DIGIT = re.compile(r"\d[:.]\d")
# A chat's first message is among this many lines.
_OPENING_LINES = 40
# In a transcript, at least this share of the paragraphs begin with a label.
_LABELLED_SHARE = 0.25


class _Label(NamedTuple):
    name: str
    # Where the whole label begins and ends, with its time stamp and its emphasis.
    start: int
    end: int
    words: str
    # Where the name stands. None for a line that nobody said.
    name_span: Span | None = None


def find_turns(text: str, is_given_name: Callable[[str], bool]) -> list[Turn]:
    """The turns of a typed transcript, or none if the text is not one."""
    if ":" not in text and "：" not in text and "> " not in text:
        return []
    return _exported_turns(text, is_given_name) or _typed_turns(text, is_given_name)


def _exported_turns(text: str, is_given_name: Callable[[str], bool]) -> list[Turn]:
    """A file keeps to one shape of label, so a colon inside a message opens no turn."""
    opening = [line.text for line in islice(lines(text, Span(0, len(text))), _OPENING_LINES)]
    opening = [line for line in opening if _DIGIT.search(line) or line.startswith("<")]
    for shape in chats.MESSAGE_LABELS:
        if any(map(shape.match, opening)):
            labels = list(_message_labels(text, shape))
            if _is_chat(labels, is_given_name):
                return list(_turns(labels, [], len(text)))
    for shape in (*chats.HEADERS, chats.CUE_TIMES, chats.CLOCK_LINE):
        if any(map(shape.match, opening)):
            labels = list(_header_labels(text, shape))
            if len(labels) > 1 and _is_talk(labels, is_given_name):
                return list(_turns(labels, [], len(text)))
    return []


def _message_labels(text: str, shape: re.Pattern[str]) -> Iterator[_Label]:
    # Line by line, since a fence in one message must not hide the messages after it.
    for line in _LINE.finditer(text):
        start, end = line.span(1)
        match = shape.match(text, start, end)
        words = text[match.end() : end][:300].rstrip() if match else ""
        if match and not chats.PLACEHOLDER.match(words):
            yield _Label(_plain(match["name"]), start, match.end(), words, Span(*match.span("name")))
        elif match or chats.STAMP.match(text, start, end):
            yield _Label("", start, end, "")


def _is_chat(labels: list[_Label], is_given_name: Callable[[str], bool]) -> bool:
    """A diary, a timetable and a program's log have dated lines too."""
    said = [label for label in labels if label.name]
    names = {label.name.lower() for label in said}
    if 4 * len(said) < len(labels) or not _LOG_LEVELS.isdisjoint(" ".join(names).split()):
        return False
    if len(said) > len(names):
        return not all(map(_is_caption, names))
    return bool(said) and _is_talk(said, is_given_name)


def _header_labels(text: str, shape: re.Pattern[str]) -> Iterator[_Label]:
    found = list(lines(text, Span(0, len(text))))
    two_lines = shape in (chats.CUE_TIMES, chats.CLOCK_LINE)
    for first, last, following in zip(found, found[two_lines:], found[two_lines + 1 :], strict=False):
        timed, line = (last, first) if shape is chats.CLOCK_LINE else (first, last)
        match = shape.match(timed.text)
        if match and two_lines:
            match = chats.NAME_LINE.match(line.text)
        if match and not shape.match(following.text) and not _is_caption(match["name"]):
            name = Span(line.start + match.start("name"), line.start + match.end("name"))
            yield _Label(_plain(match["name"]), first.start, following.start, following.text[:300], name)


def _plain(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("’", "'").split())


def _is_caption(name: str) -> bool:
    words = [word.lower().rstrip(".") for word in name.split()]
    return not words or words[0] in _CAPTIONS or words[-1] in _CAPTIONS


def _typed_turns(text: str, is_given_name: Callable[[str], bool]) -> list[Turn]:
    labels: list[_Label] = []
    headings, unlabelled = [], 0
    previous, labelled = None, False
    for line in lines(text, Span(0, len(text))):
        fresh = previous is None or line.after_blank or labelled or ends_sentence(previous.text)
        found = list(_labels(line, is_given_name, fresh))
        labels += found
        if is_heading(line):
            headings.append(line.start)
        unlabelled += bool(labels) and line.after_blank and not found
        previous, labelled = line, bool(found) or is_heading(line)
    if len(labels) < _LABELLED_SHARE * (len(labels) + unlabelled) or not _is_talk(labels, is_given_name):
        return []
    return list(_turns(labels, headings, len(text)))


def _labels(line: Line, is_given_name: Callable[[str], bool], fresh: bool) -> Iterator[_Label]:
    """The label that opens a line, and any that follow it in the same line."""
    match = _LABEL.match(line.text)
    if match is None or not _can_speak(match["name"], line):
        return
    if not fresh and not (
        _may_be_speaker(match["name"], is_given_name) and line.text[match.end() :][:1].isupper()
    ):
        return
    later = _INLINE_LABEL.finditer(line.text, match.end())
    for one in [match, *(m for m in later if _can_speak(m["name"], line))]:
        name = _plain(one["name"])
        if one is match or _may_be_speaker(name, is_given_name):
            words = line.text[one.end() : one.end() + 300]
            name_span = Span(line.start + one.start("name"), line.start + one.end("name"))
            yield _Label(name, line.start + one.start(), line.start + one.end(), words, name_span)


def _can_speak(name: str, line: Line) -> bool:
    words = name.split()
    lower = [word.lower().rstrip(".") for word in words]
    if _is_caption(name):
        return False
    if len(words) == 1:
        return lower[0] in SPEAKER_ROLES or lower[0] not in FUNCTION_WORDS
    if any(word in FUNCTION_WORDS and word not in NAME_PARTICLES and len(word) > 1 for word in lower):
        return False
    if line.text[:300].islower():
        return len(words) == 2
    return all(not word[0].islower() or word in NAME_PARTICLES for word in words)


def _is_known_speaker(name: str, is_given_name: Callable[[str], bool]) -> bool:
    first = name.split()[0].rstrip(".").lower()
    return first in SPEAKER_ROLES or first in ABBREVIATED_TITLES or is_given_name(first.title())


def _may_be_speaker(name: str, is_given_name: Callable[[str], bool]) -> bool:
    return _is_known_speaker(name, is_given_name) or not is_dictionary_word(name.split()[0])


def _is_talk(labels: list[_Label], is_given_name: Callable[[str], bool]) -> bool:
    """A glossary has labels too. In talk, people speak, and they say "I" and "you" or take turns."""
    names = {label.name.lower() for label in labels}
    like_people = 2 * sum(_may_be_speaker(name, is_given_name) for name in names) >= len(names)
    personal = sum(not PERSONAL_WORDS.isdisjoint(_WORD.findall(label.words.lower())) for label in labels)
    if len(names) < 2:
        return like_people and personal > 0
    sentences = 2 * sum(ends_sentence(label.words) for label in labels) >= len(labels)
    signs = (
        like_people,
        4 * personal >= len(labels),
        len(labels) > len(names),
        sentences and all(_is_known_speaker(name, is_given_name) for name in names),
        2 * personal > len(labels) and sentences,
    )
    return sum(signs) >= 2


def _turns(labels: list[_Label], headings: list[int], length: int) -> Iterator[Turn]:
    """A turn lasts until the next label or heading. "ANN" and "Ann" are one speaker."""
    spellings: dict[str, str] = {}
    stops = iter(sorted([*(label.start for label in labels), *headings, length]))
    stop = 0
    for label in labels:
        while stop < label.end:
            stop = next(stops)
        speaker = spellings.setdefault(label.name.lower(), label.name)
        yield Turn(speaker, Span(label.end, stop), Span(label.start, label.end), label.name_span)
