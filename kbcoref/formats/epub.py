"""EPUB: a book's chapters in the order of reading, as one document."""

from __future__ import annotations

import re
from typing import IO
from urllib.parse import unquote, urljoin

from kbcoref.errors import InputError
from kbcoref.formats.decoding import text_of
from kbcoref.formats.omissions import ASIDE, FLOW, UNREAD, Part, assembled
from kbcoref.formats.unpacking import archive_of, xml_of
from kbcoref.formats.web_pages import paragraphs
from kbcoref.inputs import InputDocument

# To a parser of HTML, XML's <title/> or <a id="x"/> would hold the rest of the chapter.
_EMPTY_ELEMENT = re.compile(r"<(?!br\b)([\w:]+)([^<>]*)/>")


def read(stream: IO[bytes], file: str, name: str) -> InputDocument:
    parts: list[Part] = []
    with archive_of(stream, file, "EPUB file", "META-INF/container.xml") as archive:
        names, locks = set(archive.namelist()), "META-INF/encryption.xml"
        ciphers = xml_of(archive, locks).iter("{*}CipherReference") if locks in names else ()
        locked = {unquote(cipher.get("URI", "")) for cipher in ciphers}
        place = xml_of(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = xml_of(archive, place)
        paths = {one.get("id"): unquote(urljoin(place, one.get("href"))) for one in package.iter("{*}item")}
        for entry in package.iter("{*}itemref"):
            if (path := paths.get(entry.get("idref"), entry.get("idref"))) in locked:
                raise InputError(f"{file}: this book is locked (DRM). Get a copy that is not.")
            if path not in names:
                parts.append(Part(f"its chapter {path!r} is missing. Fetch the book again.", UNREAD))
                continue
            flow = ASIDE if entry.get("linear") == "no" else FLOW
            found = paragraphs(_EMPTY_ELEMENT.sub(r"<\1\2></\1>", text_of(archive.read(path))))
            parts += (Part(one.text, flow if one.kind == FLOW else one.kind) for one in found)
    return assembled(name, parts)
