"""Who wrote each part of a message's body: its sender, or the writer of a message that it quotes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from kbcoref.formats.omissions import FLOW, Part

UNNAMED_SENDER = "Sender"

_QUOTE_MARKS = re.compile(r"(?: {0,3}>)+ ?")
_WROTE = re.compile(r"(?:On (?P<dated>.*\d.*?)|(?P<named>.{1,120}?)),? (?:wrote|writes) ?:")
# The date ends with its time or its year.
_DATE = re.compile(
    r".*(?:\d[:.]\d\d(?:\s?[AaPp]\.?[Mm]\b\.?)?(?: [A-Z]{3,4}\b| ?[+-]\d\d:?\d\d)?|\d{4}|/\d\d),?\s"
)
_DIVIDER = re.compile(r"(?i)-+ ?(?:original|forwarded) message ?-+|begin forwarded message:|_{20,}")
_HEADER = re.compile(r"(?i)\*?(from|sent|date|to|cc|bcc|subject|reply-to|importance|attachments):\*?(.*)")
_ADDRESS = re.compile(
    r"(?:[<\[(]\s*)?(?:mailto:)?(?<![^\s<\[(:])([^\s<>\[\](),:\"]+@[^\s<>\[\](),\"]+)[>\])]*"
)
_ENDINGS = ("jr", "sr", "phd", "md", "inc", "ltd", "llc")
_LONGEST_HEADER = 300
_LONGEST_NAME = 4  # words
_MOST_HEADER_LINES = 30


class Line(NamedTuple):
    # How many times it has been quoted.
    depth: int
    text: str


def lines(text: str, depth: int = 0, *, is_flowed: bool = False) -> Iterator[Line]:
    """In flowed text (RFC 3676), one leading space is padding, and a ">" after it is the writer's own."""
    for line in re.split(r"\r\n|[\r\n]", text):
        marks = re.match(">* ?", line) if is_flowed else _QUOTE_MARKS.match(line)
        yield Line(depth + marks[0].count(">"), line[marks.end() :]) if marks else Line(depth, line)


def writer(sender: str) -> str:
    """The name in "Lee, Ann <ann@example.org>" and its like, or else the address."""
    sender = " ".join(sender[:_LONGEST_HEADER].split())
    sender = re.sub(r"^(\S+) at (\S+\.\w+)(?= \(|$)", r"\1@\2", sender)  # as Mailman hides an address
    name = _ADDRESS.sub("", sender).strip(" \"'*,<>")
    name = name[1:-1] if re.fullmatch(r"\(.*\)", name) else re.sub(r" *\(.*\)", "", name)
    last, _, first = name.partition(", ")
    if first and first.lower().replace(".", "") not in _ENDINGS:
        name = f"{first} {last}"
    address = _ADDRESS.search(sender)
    return name or (address[1] if address else "")


def turns(body: Iterable[Line], sender: str) -> Iterator[Part]:
    """Each writer with their words. The lines that introduce a quoted message are left out."""
    for name, group in groupby(_attributed(list(body), sender), key=lambda pair: pair[0]):
        if words := "\n".join(text.rstrip() for _, text in group).strip():
            yield Part(words, FLOW, name)


def _attributed(body: list[Line], sender: str) -> Iterator[tuple[str, str]]:
    writers, place = {0: sender}, 0
    while place < len(body):
        depth, text = body[place]
        if found := _headers(body, place) or _attribution(body, place):
            name, depth, place = found
            writers = {level: one for level, one in writers.items() if level < depth}
            writers[depth] = name or _unnamed(depth + 1)
            continue
        place += 1
        is_divider = _DIVIDER.fullmatch(text.strip()) or text == "-- "
        yield writers.get(depth) or _unnamed(depth), "" if is_divider else text


def _unnamed(depth: int) -> str:
    return f"Writer {depth + 1}"


def _attribution(body: list[Line], place: int) -> tuple[str, int, int] | None:
    """For "On Monday, Ann wrote:": the writer, the depth of their words, and the next line."""
    depth, text = body[place]
    end, text = place + 1, " ".join(text.split())
    if text.startswith("On ") and not text.endswith((":", ".")) and end < len(body):
        end, text = end + 1, " ".join([text, *body[end].text.split()])
    match = _WROTE.fullmatch(text) if text.endswith(":") and len(text) < _LONGEST_HEADER else None
    if match is None:
        return None
    following = next((line for line in body[end : end + 5] if line.text.strip()), None)
    is_quoted = following is not None and following.depth > depth
    if not (is_quoted or (match["dated"] and re.search(r"@|\d:\d\d", text))):
        return None
    named = _ADDRESS.sub("", match["dated"] or "")
    name = match["dated"][date.end() :] if (date := _DATE.match(named + " ")) else match["named"] or ""
    # The sender's own sentence may end in "wrote:" too.
    return (writer(name), depth + is_quoted, end) if len(writer(name).split()) <= _LONGEST_NAME else None


def _headers(body: list[Line], place: int) -> tuple[str, int, int] | None:
    """The same for the "From:", "Sent:" and "Subject:" above a message that is quoted without marks."""
    first = _HEADER.match(body[place].text.strip())
    if first is None or first[1].lower() != "from":
        return None
    names, end = set(), place
    for number, line in enumerate(body[place : place + _MOST_HEADER_LINES], place):
        if header := _HEADER.match(line.text.strip()):
            if header[1].lower() in names:
                break
            names.add(header[1].lower())
            end = number + 1
        elif line.text.strip() and (number > end or not re.search("[@;]", line.text)):
            break
        elif line.text.strip():  # a long list of addresses is wrapped
            end = number + 1
    is_message = {"subject", "sent"} & names or "@" in first[2]
    return (writer(first[2]), body[place].depth, end) if len(names) > 1 and is_message else None
