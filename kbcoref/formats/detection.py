"""Tell a file's format from its first lines, and failing that from its name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath

from kbcoref.formats import conll, gap, trees

_LINES_TO_SEE = 60
_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"(?:[^"\\]|\\.)*+"\s*+:')
_CONLLU = re.compile(r"#\s*(?:newdoc\b|sent_id\s*=|global\.\w+\s*=)|\d+(?:-\d+)?(?:\t[^\t]+){9}$")
_TREE = re.compile(r"\s*+\(\s*+(?:ROOT|TOP|S)?\s*+\([A-Z][-A-Z$=\d]*+\s")
_SUFFIXES = {
    ".conllu": "conllu",
    ".conll": "conll",
    ".jsonl": "json",
    ".jsonlines": "json",
    ".ndjson": "json",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys(trees.SUFFIXES, "ptb"),
}


def detect(name: str, lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """The format, and the lines again from the start. A JSON stream is known without waiting for more."""
    seen: list[str] = []
    filled: list[str] = []
    for line in lines:
        seen.append(line)
        if line.strip():
            filled.append(line.strip())
            if len(filled) == _LINES_TO_SEE or _JSON.match(filled[0]):
                break
    return _by_content(filled) or _by_name(name, filled), chain(seen, lines)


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
    if any(gap.separator_of(line) for line in lines[:10]):
        return "gap"
    if all("\t" in line and len(line) < 200 and gap.ANSWER_ROW.fullmatch(line) for line in lines):
        return "gap"
    return "ptb" if _TREE.match(start) else None


def _by_name(name: str, lines: list[str]) -> str:
    suffix = PurePath(name).suffix.lower()
    if suffix in (".tsv", ".csv") and lines and len(lines[0]) < 200 and gap.ANSWER_ROW.fullmatch(lines[0]):
        return "gap"
    return "conll" if suffix.endswith("_conll") else _SUFFIXES.get(suffix, "text")
