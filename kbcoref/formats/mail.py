"""E-mail, one message or a mailbox: the words of each body, as turns of those who wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import reduce
from itertools import chain, dropwhile, pairwise
from typing import TYPE_CHECKING, Any

from kbcoref.errors import InputError
from kbcoref.formats import replies, web_pages
from kbcoref.formats.bounds import whole
from kbcoref.formats.decoding import encoding_of, text_of
from kbcoref.formats.omissions import ATTACHMENTS, FLOW, Part, assembled
from kbcoref.formats.records import Record
from kbcoref.inputs import InputDocument
from kbcoref.limits import MARKUP_CHARACTERS

if TYPE_CHECKING:
    from email.message import EmailMessage

_DATED_SEPARATOR = re.compile(r"From \S+(?: at \S+)? +[A-Z][a-z]{2},? (?:\w{3} +\d|\d\d? \w{3}).* \d\d:\d\d")
_USUAL_HEADER = r"(?i:from|to|b?cc|date|subject|sender|received|references|status|\w+(?:-\w+)+):"
# Apple Mail puts the message's length before it, and a list of properties after it.
_EMLX = re.compile(r"(?s)\d+ *\n(.*?)(?:<\?xml[^<]*(?:<!DOCTYPE plist[^<]*)?<plist\b.*)?")
_HEADER = re.compile(r"([A-Za-z][\w-]{0,70}):")
# Spaces at a line's end would hide the end of the headers, an encoding's name or a soft line break.
_PADDED = re.compile(r"(?im)(^|=|^content-transfer-encoding: *[\w-]+)[ \t]++$")
_TECHNICAL = frozenset(
    """received return-path delivered-to message-id mime-version content-type content-transfer-encoding
    dkim-signature arc-seal x-received authentication-results""".split()
)


def begins(lines: list[str]) -> bool:
    """Whether these are surely a message's headers. A typed memo has "From:" and "Subject:" too."""
    lines, names = [*dropwhile(str.isspace, lines), "", ""], set()
    for line in lines[lines[0].strip().isdecimal() :]:
        if header := _HEADER.match(line):
            names.add(header[1].lower())
        elif not names or not line.strip() or not line[0].isspace():
            break
    return _separates(*lines[:2]) or len(_TECHNICAL & names) > ("from" not in names)


def _separates(line: str, following: str) -> bool:
    """Mailboxes write the sender and the date in many ways, or not at all."""
    line = line.replace("\xa0", " ")
    is_bare = re.match(r"From(?: -| \S+@\S+| .*\d\d:\d\d.*)?\s*$", line)
    return bool(_DATED_SEPARATOR.match(line) or (is_bare and re.match(_USUAL_HEADER, following)))


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each message of a mailbox, followed by its separator."""
    pairs = pairwise(chain(dropwhile(str.isspace, lines), [""]))
    separator, following = next(pairs, ("", ""))
    if not _separates(separator, following):
        yield from whole(chain([separator], (line for line, _ in pairs)), MARKUP_CHARACTERS)
        return
    start, held = 1, list[str]()
    for number, (line, following) in enumerate(pairs, 2):
        if line.startswith("From") and _separates(line, following):
            yield start, ["".join(held), separator]
            start, held, separator = number, [], line
        else:
            held.append(line[1:] if line.startswith(">From ") else line)
    yield start, ["".join(held), separator]


def parse(record: Record) -> InputDocument:
    from email import message_from_bytes, policy

    tidy = _PADDED.sub(r"\1", re.sub(r"\r\n?", "\n", record.lines[0]))
    tidy = emlx[1] if (emlx := _EMLX.fullmatch(tidy)) else tidy
    if "\n\n" not in tidy.rstrip():  # or "Ann: Hello." would pass for a header
        tidy = re.sub(rf"(?m)^(?!{_USUAL_HEADER}|\s)", "\n", tidy, count=1)
    try:
        parts = list(_turns(message_from_bytes(_as_saved(tidy), policy=policy.default)))
    except InputError as error:
        raise record.error(str(error)) from None
    except (RecursionError, LookupError, ValueError, AttributeError, TypeError):
        # The library parses a header when it is asked for, and has no one error for a broken one.
        raise record.error("this message's headers or parts are damaged. Save it again.") from None
    return assembled(f"{record.name}:{record.number}" if record.lines[1:] else record.name, parts)


def _as_saved(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _turns(message: EmailMessage) -> Iterator[Part]:
    sender = _sender(message)
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise InputError("this message is encrypted. Save its words as plain text.")
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise InputError("this message lacks the parts that its headers announce. Save it again.")
    yield from (parts := list(_bodies(message, sender)))
    if not any(part.kind == FLOW for part in parts):
        yield Part(text_of(_as_saved(str(message.get("subject", "")))), FLOW, sender)


def _sender(message: EmailMessage) -> str:
    header = message.get("from")
    if header is None:
        return replies.UNNAMED_SENDER
    # Unquoted, the comma of "Lee, Ann <ann@example.org>" would part two addresses.
    raw = next(value for name, value in message.raw_items() if name.lower() == "from")
    return replies.writer(text_of(_as_saved(str(header) if "=?" in raw else raw))) or replies.UNNAMED_SENDER


def _bodies(part: Any, sender: str) -> Iterator[Part]:
    """The words of every part that is shown in line, and of forwarded messages."""
    kind = part.get_content_type()
    if kind == "message/rfc822":
        yield from _turns(part.get_payload(0))
    elif kind == "multipart/alternative":
        forms = sorted(part.iter_parts(), key=lambda form: form.get_content_type() != "text/plain")
        yield from reduce(_fuller, (list(_bodies(form, sender)) for form in forms), list[Part]())
    elif part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _bodies(inner, sender)
    elif part.is_attachment() or kind not in ("text/plain", "text/html"):
        yield Part(part.get_filename() or kind, ATTACHMENTS)
    elif kind == "text/html":
        found = web_pages.paragraphs(_text(part))
        lines = (replies.lines(one.text + "\n", one.depth) for one in found if one.kind == FLOW)
        yield from replies.turns(chain.from_iterable(lines), sender)
        yield from (Part(one.text, one.kind) for one in found if one.kind != FLOW)
    else:
        is_flowed = str(part.get_param("format")).lower() == "flowed"
        deletes = str(part.get_param("delsp")).lower() == "yes"
        plain = replies.lines(_text(part), is_flowed=is_flowed)
        yield from replies.turns(_unfolded(plain, deletes) if is_flowed else plain, sender)


def _fuller(chosen: list[Part], other: list[Part]) -> list[Part]:
    """The plain form may be a stub, or only the start of the message."""
    texts = (" ".join(one.text for one in form if one.kind == FLOW) for form in (chosen, other))
    known, words = (set(re.findall(r"\w+", text)) for text in texts)
    return other if len(words - known) > (2 + len(words) // 20 if known else 0) else chosen


def _text(part: Any) -> str:
    """Much that is called ASCII, Latin-1 or UTF-8 is Windows-1252, and any may be saved again as UTF-8."""
    data, named = part.get_payload(decode=True) or b"", part.get_content_charset("ascii")
    if named not in ("ascii", "us-ascii", "iso-8859-1", "utf-8"):
        with suppress(LookupError, ValueError):  # a name that nobody knows
            found = named if data.isascii() else encoding_of(data, ("utf-8", named), named)
            return data.decode(found, "replace")
    return text_of(data)


def _unfolded(lines: Iterable[replies.Line], deletes_space: bool) -> Iterator[replies.Line]:
    """In flowed text (RFC 3676), a line that ends in a space goes on in the next."""
    held: list[str] = []
    depth = 0
    for line in lines:
        if held and line.depth != depth:
            yield replies.Line(depth, "".join(held))
            held = []
        depth, goes_on = line.depth, line.text.endswith(" ") and line.text != "-- "
        held.append(line.text[:-1] if goes_on and deletes_space else line.text)
        if not goes_on:
            yield replies.Line(depth, "".join(held))
            held = []
    yield replies.Line(depth, "".join(held))
