"""Bracketed constituency trees, as in the Penn Treebank."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from kbcoref.errors import InputError
from kbcoref.formats.decoding import read_text
from kbcoref.formats.records import Record
from kbcoref.formats.tokens import Word, assemble
from kbcoref.inputs import InputDocument

SUFFIXES = (".ptb", ".mrg", ".parse", ".tree")
_PIECE = re.compile(r"[()]|[^\s()]+")
_LEAF = re.compile(r"\(\s*+([^\s()]++)\s++([^\s()]++)\s*+\)")


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    yield 1, list(lines)


def parse(record: Record) -> InputDocument:
    trees = _trees(record)
    sentences = [[Word(form) for form in _leaves(tree)] for tree in trees]
    document = assemble(record.default_id, sentences)
    document.format, document.trees = "ptb", trees
    return document


def _leaves(tree: str) -> list[str]:
    return [form for tag, form in _LEAF.findall(tree) if tag != "-NONE-"]


def _trees(record: Record) -> list[str]:
    """Each on one line."""
    trees, pieces, depth, start = [], [], 0, 0
    for number, line in enumerate(record.lines):
        for piece in _PIECE.findall(line):
            if depth == 0:
                if piece != "(":
                    raise record.error("a tree must begin with `(`. Check the brackets before here.", number)
                start = number
            depth += (piece == "(") - (piece == ")")
            pieces.append(piece)
            if depth == 0:
                trees.append(" ".join(pieces).replace("( ", "(").replace(" )", ")"))
                pieces = []
    if depth:
        raise record.error(f"the tree that begins here lacks {depth} closing brackets.", start)
    return [tree for tree in trees if _leaves(tree)]


def from_fragments(sentences: Iterable[Iterable[tuple[str, str, str]]]) -> list[str] | None:
    """Trees from CoNLL-2012's word, tag and parse columns; None unless every sentence has one."""
    trees = []
    for sentence in sentences:
        pieces = [part.replace("*", f"({_escaped(tag)} {_escaped(form)})") for form, tag, part in sentence]
        tree = "".join(pieces).replace("(", " (").strip()
        if not tree.endswith("))") or tree.count("(") != tree.count(")"):
            return None
        trees.append(tree)
    return trees


def _escaped(form: str) -> str:
    return form.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_")


def add_trees(document: InputDocument, folder: Path) -> None:
    """Give a tokenised document the trees in the file that bears its id."""
    path = next((path for path in _candidates(document.id, folder) if path.is_file()), None)
    if path is None:
        raise InputError(f"{folder}: no trees for document {document.id!r}. Add {document.id}.ptb.")
    if document.tokens is None:
        raise InputError(f"{document.id}: trees need a tokenised document. Give {path} itself as the input.")
    trees = _trees(Record(str(path), path.name, 1, 1, read_text(path).splitlines()))
    starts, count = [], 0
    for tree in trees:
        starts.append(count)
        count += len(_leaves(tree))
    if count != len(document.tokens) or document.sentence_starts not in (None, starts):
        raise InputError(
            f"{path}: its {len(trees)} trees of {count} words do not match the sentences of document "
            f"{document.id!r}, which has {len(document.tokens)} words. Give one tree for each sentence."
        )
    document.trees, document.sentence_starts = trees, starts


def _candidates(document_id: str, folder: Path) -> Iterator[Path]:
    for name in (document_id, document_id.removesuffix("_0")):
        parts = [part for part in name.split("/") if part not in ("", "..") and "\0" not in part]
        if parts and all(len(part.encode(errors="replace")) < 240 for part in parts):
            yield from (folder.joinpath(*parts[:-1], parts[-1] + suffix) for suffix in SUFFIXES)
