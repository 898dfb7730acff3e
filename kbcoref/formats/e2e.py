"""The tokenised JSON lines of e2e-coref."""

from __future__ import annotations

from typing import Any

from kbcoref.document import Document, Span
from kbcoref.formats.json_lines import dump, load
from kbcoref.formats.records import Record, shown
from kbcoref.formats.tokens import Tokenisation, Word, assemble, character_chains, paragraph_starts
from kbcoref.inputs import InputDocument


def parse(record: Record) -> InputDocument:
    fields = load(record)
    key = str(fields.get("doc_key", f"{record.name}:{record.number}"))
    where = f"document {shown(key)}"
    sentences: Any = fields.get("sentences")
    if not _is_table(sentences) or not all(isinstance(w, str) and w for s in sentences for w in s):
        raise record.error(f'{where} needs "sentences": a list of lists of words, none of them empty.')
    for name in ("spaces", "speakers"):
        table: Any = fields.get(name)
        if table and not (_is_table(table) and list(map(len, table)) == list(map(len, sentences))):
            raise record.error(f'in {where}, "{name}" must have the shape of "sentences". Mend or drop it.')
    paragraphs = fields.get("paragraph_starts") or []
    if not (isinstance(paragraphs, list) and all(isinstance(number, int) for number in paragraphs)):
        raise record.error(f'in {where}, "paragraph_starts" must be a list of sentence numbers.')

    document = assemble(key, _words(sentences, fields.get("spaces"), fields.get("speakers")), paragraphs)
    document.format, document.original = "e2e", fields
    if record.labels:
        document.gold = _chains(record, document, "clusters")
        document.predicted = _chains(record, document, "predicted_clusters")
    return document


def _is_table(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(row, list) for row in value)


def _words(sentences: list[list[str]], spaces: Any, speakers: Any) -> list[list[Word]]:
    return [
        [
            Word(
                form,
                bool(spaces[row][column]) if spaces else None,
                "" if not speakers or speakers[row][column] is None else str(speakers[row][column]).strip(),
            )
            for column, form in enumerate(sentence)
        ]
        for row, sentence in enumerate(sentences)
    ]


def _chains(record: Record, document: InputDocument, name: str) -> list[list[Span]] | None:
    chains, count = document.original.get(name), len(document.tokens or ())
    if chains is None:
        return None
    if not _is_table(chains):
        raise record.error(f'"{name}" must be a list of chains, each a list of [first, last] tokens.')
    for mention in (mention for chain in chains for mention in chain):
        match mention:
            case [int() | float() as first, int() | float() as last] if 0 <= first <= last < count:
                if first % 1 == last % 1 == 0:  # data frames save whole numbers as 2.0
                    continue
        raise record.error(
            f'"{name}" holds {shown(mention)}, but a mention is [first, last], from 0 to {count - 1}.'
        )
    return character_chains(document, [[(int(a), int(b)) for a, b in chain] for chain in chains])


def write(source: InputDocument, result: Document) -> str:
    layout = Tokenisation(source, result)
    fields = source.original if source.format == "e2e" else _fields(source, layout)
    return dump({**fields, "predicted_clusters": layout.chains(result)})


def _fields(source: InputDocument, layout: Tokenisation) -> dict[str, Any]:
    sentences = layout.sentences
    fields = {
        "doc_key": source.id,
        "sentences": [[source.text[slice(*layout.tokens[n])] for n in sentence] for sentence in sentences],
        "speakers": [[layout.speaker(n) or "-" for n in sentence] for sentence in sentences],
        "spaces": [[bool(layout.gap_after(n)) for n in sentence] for sentence in sentences],
    }
    if paragraphs := paragraph_starts(source, layout):
        return {**fields, "paragraph_starts": paragraphs}
    return fields
