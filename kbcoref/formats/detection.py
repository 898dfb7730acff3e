"""Tell a file's format from its first lines, and failing that from its name."""

from __future__ import annotations

import re
from collections.abc import Iterable

from kbcoref.formats import conll, foreign, gap, mail, trees
from kbcoref.formats.bounds import LongLine

_LINES_TO_SEE = 60
_CHARACTERS_TO_SEE = 200_000
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"(?:[^"\\]|\\.)*+"\s*+:')
_CONLLU = re.compile(r"#\s*(?:newdoc\b|sent_id\s*=|global\.\w+\s*=)|\d+(?:-\d+)?(?:\t[^\t]+){9}$")
_TREE = re.compile(r"\s*+\(\s*+(?:ROOT|TOP|S)?\s*+\([A-Z][-A-Z$=\d]*+\s")
_PAGE = re.compile(r"(?is)(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*+<(?:!doctype\s+html|html|head|body)[\s>]")
_PART_OF_PAGE = re.compile(
    r"(?i)<(?:p|div|h[1-6]|article|section|main|table|ul|meta|title|script|style)[\s>]"
)
_CUE = re.compile(r"\d+ \d+:\d\d?:\d\d?[,.]\d+\s*-->")
_SIGNATURES = {b"%PDF-": "pdf", b"PK\x03\x04": "docx", b"PAR1\x15": "parquet"}
_SUFFIXES = {
    **dict.fromkeys((".md", ".markdown", ".mdx", ".rmd", ".qmd"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    **dict.fromkeys((".eml", ".emlx", ".mbox", ".mbx", ".mht", ".mhtml"), "email"),
    ".srt": "srt",
    ".vtt": "vtt",
    ".conllu": "conllu",
    ".conll": "conll",
    **dict.fromkeys((".json", ".jsonl", ".jsonlines", ".ndjson"), "json"),
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys(trees.SUFFIXES, "ptb"),
}


def detect_binary(name: str, head: bytes) -> str | None:
    """The format, if it is not made of lines."""
    found = next((format for mark, format in _SIGNATURES.items() if head.startswith(mark)), None)
    suffix = foreign.suffix_of(name)
    if found == "docx" and (suffix == ".epub" or b"application/epub+zip" in head[:100]):
        return "epub"
    if found == "docx" and suffix != ".doc" and foreign.kind_by_suffix(name):
        return None
    if found is None and suffix == ".pdf" and b"%PDF-" in head[:1024]:
        return "pdf"
    if not head and suffix in (".pdf", ".docx", ".epub"):  # a failed download, not an empty text
        return suffix[1:]
    return found or ("parquet" if suffix == ".parquet" else None)


def detect(name: str, lines: Iterable[str], given: str | None = None) -> str:
    """A JSON stream is known without waiting for more. Raises ForeignError for a kind that is not read."""
    seen: list[str] = []
    filled: list[str] = []
    size = 0
    for line in lines:
        seen.append(line)
        size += len(line)
        if line.strip():
            filled.append(line.strip())
        if size > _CHARACTERS_TO_SEE or isinstance(line, LongLine):
            break
        if len(filled) == _LINES_TO_SEE or (filled and (given in ("json", "e2e") or _JSON.match(filled[0]))):
            break
    start, suffix = "".join(seen)[:8192], foreign.suffix_of(name)
    if foreign.is_binary(start):
        kind = foreign.kind_by_suffix(name) or "a binary file, not text. Save its words as UTF-8 text."
        raise foreign.ForeignError(f"{name}: this is {kind}")
    found = given or _by_content(filled) or _marked_up(suffix, seen, filled) or _by_suffix(suffix, filled)
    if found == "text" and not given and filled:
        foreign.check_prose(name, start)
    return found


def _marked_up(suffix: str, seen: list[str], filled: list[str]) -> str | None:
    """Markdown may begin with HTML or with headers."""
    if not filled or _SUFFIXES.get(suffix) == "markdown":
        return None
    start = " ".join(line[:2000] for line in filled)
    is_fragment = suffix not in (".txt", ".xml") and _PART_OF_PAGE.match(start) and filled[-1].endswith(">")
    if is_fragment or _PAGE.match(start):
        return "html"
    if re.match(r"WEBVTT\b", start):
        return "vtt"
    if _CUE.match(start):
        return "srt"
    return "email" if mail.begins(seen) else None


def _by_content(lines: list[str]) -> str | None:
    if not lines:
        return None
    start = " ".join(line[:2000] for line in lines[:5])
    if _JSON.match(start):
        return "json"
    for line in lines:
        if conll.BEGIN.match(line):
            return "conll"
        if _CONLLU.match(line):
            return "conllu"
        if not line.startswith("#"):
            break
    if any(gap.is_header(line) for line in lines[:10]):
        return "gap"
    if all("\t" in line and len(line) < 200 and gap.ANSWER_ROW.fullmatch(line) for line in lines):
        return "gap"
    return "ptb" if _TREE.match(start) else None


def _by_suffix(suffix: str, lines: list[str]) -> str:
    if suffix in (".tsv", ".csv") and lines and len(lines[0]) < 200 and gap.ANSWER_ROW.fullmatch(lines[0]):
        return "gap"
    return "conll" if suffix.endswith("_conll") else _SUFFIXES.get(suffix, "text")
