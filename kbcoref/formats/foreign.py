"""Kinds of file that are not read. They are refused by name, and never taken for prose."""

from __future__ import annotations

import re
from pathlib import PurePath

from kbcoref.errors import InputError
from kbcoref.formats.unpacking import unpacked_name

_TEXT = "Save it as .docx or as plain text (.txt)."
_BY_SUFFIX = {
    "doc dot odt pages wpd": f"a document of an old Word or of another word processor. {_TEXT}",
    "xls xlsx xlsm xlsb ods numbers": "a spreadsheet. Save it as CSV.",
    "ppt pptx odp key": "a presentation. Save it as PDF.",
    "msg pst ost": "Outlook's mail. Save each message as .eml.",
    "mobi azw azw3": "a Kindle book. Convert it to EPUB.",
    "zip": "a zip archive. Unpack it, and give the folder.",
}
_BY_START = {
    rb"%PDF-": "a PDF file, not text. As a document, it is read with --from pdf.",
    rb"PK\x03\x04": "a Word or Excel file or another zip archive, not text. Save it as text or CSV.",
    rb"\xd0\xcf\x11\xe0": f"an old or locked Word file, or another Office file. {_TEXT}",
    rb"\{\\rtf": f"a Rich Text file. {_TEXT}",
    rb"PAR1\x15": "a Parquet file, not text. As a table of documents, it is read with --from parquet.",
    rb"SQLite format 3\0": "a SQLite database. Export its texts as CSV.",
    rb".{257}ustar[\0 ][0 ][0\0]": "a tar archive. Unpack it, and give the folder.",
    rb"\x1f\x8b|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf": "packed twice, or in an unknown way. Unpack it.",
}
_PROSE_SUFFIX = re.compile(r"|\.(?:txt|text|log|rst|asc|adoc|org|out|utf8|[^a-z].*|.*\W.*)")
_NOT_PROSE = re.compile(r"\s*(?:#!\s?/|<\?(?:xml|php)|BEGIN:V[A-Z]+\s|\\documentclass|diff --git )")


class ForeignError(InputError):
    """In a folder, such a file is skipped and counted."""


def suffix_of(name: str) -> str:
    return PurePath(unpacked_name(name)).suffix.lower()


def kind_by_suffix(name: str) -> str | None:
    return next((kind for ends, kind in _BY_SUFFIX.items() if suffix_of(name)[1:] in ends.split()), None)


def refuse_foreign(name: str, head: bytes) -> None:
    for start, kind in _BY_START.items():
        if re.match(start, head, re.DOTALL):
            raise ForeignError(f"{name}: this is {kind_by_suffix(name) or kind}")


def is_binary(start: str) -> bool:
    """An export may leave a few NULs in a text."""
    strays = len(start) // 50
    return start.count("\0") > strays or len(re.findall("[\1-\10\16-\31]", start)) > 2 + strays


def check_prose(name: str, start: str) -> None:
    """Under a suffix that is neither text's nor a programming language's, it must plainly be sentences."""
    from pygments.lexers import find_lexer_class_for_filename as language_of

    suffix = suffix_of(name)
    if not _NOT_PROSE.match(start) and not name.endswith(("Makefile", "Dockerfile")):
        is_plain = 200 * sum(map(start.count, "{}=<>_\\|")) < len(start) and re.search(r" \w+[.!?]", start)
        if _PROSE_SUFFIX.fullmatch(suffix) or (is_plain and not language_of(unpacked_name(name))):
            return
    kind = "code or data" if _PROSE_SUFFIX.fullmatch(suffix) else f"a {suffix} file"
    raise ForeignError(f"{name}: this is {kind}, which is not read. If it is prose, pass --from text.")
