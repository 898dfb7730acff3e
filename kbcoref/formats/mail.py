"""E-mail, one message or a mailbox: the words of each body, as turns of those who wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from typing import TYPE_CHECKING, Any

from kbcoref.errors import InputError
from kbcoref.formats import replies, web_pages
from kbcoref.formats.bounds import whole
from kbcoref.formats.decoding import as_saved, decoded, mended
from kbcoref.formats.records import Record
from kbcoref.formats.turns import spoken
from kbcoref.inputs import InputDocument
from kbcoref.limits import MARKUP_CHARACTERS

if TYPE_CHECKING:
    from email.message import EmailMessage

_SEPARATOR = re.compile(r"From \S+ +[A-Z][a-z]{2} [A-Z][a-z]{2} +\d\d? \d\d:\d\d")
_HEADER = re.compile(r"([A-Za-z][\w-]{0,70}):")
# Spaces at a line's end would hide the end of the headers, an encoding's name or a soft line break.
_PADDED = re.compile(r"(?im)(^|=|^content-transfer-encoding: *[\w-]+)[ \t]++$")
_TECHNICAL = frozenset(
    """received return-path delivered-to message-id mime-version content-type content-transfer-encoding
    dkim-signature arc-seal x-received authentication-results""".split()
)


def begins(lines: list[str]) -> bool:
    """Whether these are a message's headers. A typed memo has no address."""
    headers: dict[str, str] = {}
    for line in dropwhile(str.isspace, lines):
        if not headers and _SEPARATOR.match(line):
            return True
        if header := _HEADER.match(line):
            headers[header[1].lower()] = line
        elif not headers or line.isspace() or not line[0].isspace():
            break
    technical = len(_TECHNICAL & headers.keys())
    has_address = "@" in headers.get("from", "") and bool({"to", "subject", "date"} & headers.keys())
    return technical > 1 or ("from" in headers and technical > 0) or has_address


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """Each message of a mailbox begins with its separator."""
    lines = dropwhile(str.isspace, lines)
    first = next(lines, "")
    if not _SEPARATOR.match(first):
        yield from whole(chain([first], lines), MARKUP_CHARACTERS)
        return
    start, held = 1, [first]
    for number, line in enumerate(lines, 2):
        if _SEPARATOR.match(line):
            yield start, ["".join(held)]
            start, held = number, []
        held.append(line[1:] if line.startswith(">From ") else line)
    yield start, ["".join(held)]


def parse(record: Record) -> InputDocument:
    from email import message_from_bytes, policy

    [saved] = record.lines
    tidy = _PADDED.sub(r"\1", re.sub(r"\r\n?", "\n", saved))
    try:
        message = message_from_bytes(as_saved(tidy), policy=policy.default)
        turns = list(_turns(message))
    except InputError as error:
        raise record.error(str(error)) from None
    except (RecursionError, LookupError, ValueError, AttributeError, TypeError):
        # The library parses a header when it is asked for, and has no one error for a broken one.
        raise record.error("this message's headers or parts are damaged. Save it again.") from None
    return spoken(f"{record.name}:{record.number}" if _SEPARATOR.match(saved) else record.name, turns)


def _turns(message: EmailMessage) -> Iterator[tuple[str, str]]:
    sender = _sender(message)
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise InputError("this message is encrypted. Save its words as plain text.")
    if message.get_content_maintype() == "multipart" and not message.is_multipart():
        raise InputError("this message lacks the parts that its headers announce. Save it again.")
    turns = list(_bodies(message, sender))
    yield from turns or [(sender, mended(str(message.get("subject", ""))))]


def _sender(message: EmailMessage) -> str:
    header = message.get("from")
    if header is None:
        return replies.UNNAMED_SENDER
    # Unquoted, the comma of "Lee, Ann <ann@example.org>" would part two addresses.
    raw = next(value for name, value in message.raw_items() if name.lower() == "from")
    return replies.writer(mended(str(header) if "=?" in raw else raw)) or replies.UNNAMED_SENDER


def _bodies(part: Any, sender: str) -> Iterator[tuple[str, str]]:
    """The words of every part that is shown in line, and of forwarded messages."""
    kind = part.get_content_type()
    if kind == "message/rfc822":
        yield from _turns(part.get_payload(0))
    elif part.is_attachment():
        return
    elif kind == "multipart/alternative":
        forms = sorted(part.iter_parts(), key=lambda form: form.get_content_type() != "text/plain")
        yield from next(filter(None, (list(_bodies(form, sender)) for form in forms)), ())
    elif kind == "multipart/related":
        if (body := part.get_body(("html", "plain"))) is not None:
            yield from _bodies(body, sender)
    elif part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _bodies(inner, sender)
    elif kind in ("text/plain", "text/html"):
        yield from replies.turns(_lines(part), sender)


def _lines(part: Any) -> Iterator[replies.Line]:
    text = decoded(part.get_payload(decode=True) or b"", part.get_content_charset())
    if part.get_content_subtype() == "html":
        for paragraph in web_pages.paragraphs(text):
            yield from replies.lines(paragraph.text + "\n", paragraph.depth)
    elif str(part.get_param("format")).lower() == "flowed":
        yield from _unfolded(replies.lines(text), str(part.get_param("delsp")).lower() == "yes")
    else:
        yield from replies.lines(text)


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
