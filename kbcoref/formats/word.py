"""Word files: the paragraphs of the body in order, with tracked changes accepted."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import IO, Any

from kbcoref.formats.omissions import ASIDE, FLOW, HIDDEN, UNREAD, Part, assembled, is_note_mark
from kbcoref.formats.unpacking import archive_of, xml_of
from kbcoref.inputs import InputDocument

_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted and moved words, tab stops, and the copy of a text box that is kept for older programs.
_PASSED_OVER = {"del", "moveFrom", "pPr", "Fallback"}


def read(stream: IO[bytes], file: str, name: str) -> InputDocument:
    """Elements are known without their namespace, which differs in Strict files."""
    parts: list[Part] = []
    with archive_of(stream, file, "Word file", "word/") as archive:
        names = sorted(archive.namelist())
        styles = xml_of(archive, "word/styles.xml") if "word/styles.xml" in names else ()
        looks = {_value(style, "styleId"): _look(style.find("{*}rPr"), {}) for style in styles}
        body = next(part for part in names if re.fullmatch(r"word/document\d*\.xml", part))
        for part in (body, *(one for one in ("word/footnotes.xml", "word/endnotes.xml") if one in names)):
            parts += _paragraphs(xml_of(archive, part), FLOW if part == body else ASIDE, looks)
    return assembled(name, (part for part in parts if part.text))


def _paragraphs(element: Any, kind: str, looks: dict[str, dict[str, str]]) -> Iterator[Part]:
    """Those in tables and content controls too."""
    for child in element:
        if _tag(child) == "p":
            style, words = _value(child.find("{*}pPr/{*}pStyle")), [""]
            others = list(_add_words(child, words, looks, looks.get(style, {})))
            is_aside = style.lower() == "caption" or child.find("{*}pPr/{*}framePr") is not None
            is_aside &= not _value(child.find("{*}pPr/{*}framePr"), "dropCap")
            yield from (Part("".join(words).strip(), ASIDE if is_aside else kind), *others)
        elif _tag(child) == "altChunk":
            yield Part("a part of it is in another format, and was not read. Save it again in Word.", UNREAD)
        elif _tag(child) not in _PASSED_OVER:
            yield from _paragraphs(child, kind, looks)


def _add_words(element: Any, words: list[str], looks: dict[str, Any], look: dict[str, str]) -> Iterator[Part]:
    """Yields what is no part of the paragraph."""
    for child in element:
        if (tag := _tag(child)) == "t" or tag in _CHARACTERS:
            text = _CHARACTERS.get(tag) or child.text or ""
            if look.get("vanish", "0") not in ("0", "false", "off"):
                yield Part(text, HIDDEN)
            elif look.get("vertAlign") != "superscript" or not is_note_mark(text, "".join(words[-6:])):
                words.append(text)
        elif tag == "txbxContent":
            yield from _paragraphs(child, ASIDE, looks)
        elif tag not in _PASSED_OVER:
            yield from _add_words(child, words, looks, look | _look(child.find("{*}rPr"), looks))


def _look(properties: Any, looks: dict[str, Any]) -> dict[str, str]:
    own = {} if properties is None else {_tag(one): _value(one) for one in properties}
    return looks.get(own.get("rStyle", ""), {}) | own


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _value(element: Any, name: str = "val") -> str:
    given = () if element is None else element.items()
    return next((value for key, value in given if key.endswith("}" + name)), "")
