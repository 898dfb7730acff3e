"""CoNLL-U, with coreference in the last column as CorefUD and GUM write it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kbcoref.document import Document, Span
from kbcoref.formats.brackets import Brackets, Marked, brackets_by_word
from kbcoref.formats.records import Record, shown
from kbcoref.formats.tokens import Tokenisation, TokenSpan, Word, assemble, paragraph_starts
from kbcoref.inputs import InputDocument

_NEWDOC = re.compile(r"\ufeff?\s*#\s*newdoc\b(?:\s*id\s*=(.*))?")
_COMMENT = re.compile(r"#\s*(newpar\b|speaker(?=\s*=)|global\.Entity)(?:\s*=(.*))?")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_BRACKET = re.compile(r"\(([^()]+)(\))?|(?<![^)])([^()]++)\)")
_PART = re.compile(r"(.*)\[(\d+)/\d+\]")
_DECLARATION = "# global.Entity = eid-etype-head-other"
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


@dataclass(slots=True)
class _Table:
    """A document as it stood in its file."""

    lines: list[str]
    # For each line of a word or an empty node: its token, or None.
    nodes: dict[int, int | None] = field(default_factory=dict)


def split(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """A file may declare its entities' fields once, so later documents are handed the declaration."""
    first, begun = 1, False
    held: list[str] = []
    declaration: list[str] = []
    for number, raw in enumerate(lines, 1):
        line = raw.rstrip("\r\n").removeprefix("\ufeff")
        if begun and _NEWDOC.match(line):
            yield first, held
            first, held = number - len(declaration), list(declaration)
        if _is_declaration(line):
            declaration = [line]
        begun = begun or _NEWDOC.match(line) is not None or line.strip()[:1] not in ("", "#")
        held.append(line)
    if begun:
        yield first, held


def _is_declaration(line: str) -> bool:
    return (match := _COMMENT.match(line.strip())) is not None and match[1] == "global.Entity"


def _cells(line: str) -> list[str]:
    line = line.strip()
    cells = [cell.strip() for cell in line.split("\t")]
    return cells if len(cells) == 10 else line.split(None, 9)


def parse(record: Record) -> InputDocument:
    table = _Table(record.lines)
    sentences: list[list[Word]] = [[]]
    paragraphs, speaker, count = [], "", 0
    joined_until, space_after_joined = 0, True
    for number, line in enumerate(map(str.strip, record.lines)):
        if not line and sentences[-1]:
            sentences.append([])
            speaker, joined_until = "", 0
        elif comment := _COMMENT.match(line):
            if comment[1] == "newpar":
                paragraphs.append(len(sentences) - 1)
            elif comment[1] == "speaker":
                speaker = comment[2].strip()
        elif line and not line.startswith("#"):
            cells = _cells(line)
            if len(cells) != 10 or not cells[1] or not (node := _ID.fullmatch(cells[0])):
                problem = f"expected ten columns, with a number and a word first, not {shown(line)}."
                raise record.error(problem, number)
            space = "SpaceAfter=No" not in cells[9].split("|")
            if node[2] == "-":
                joined_until, space_after_joined = int(node[3]), space
            elif node[2] == ".":
                table.nodes[number] = None
            else:
                if int(node[1]) <= joined_until:
                    space = int(node[1]) == joined_until and space_after_joined
                sentences[-1].append(Word(cells[1], space, speaker))
                table.nodes[number], count = count, count + 1
    given_id = next((match[1] for line in record.lines if (match := _NEWDOC.match(line))), None)
    document = assemble((given_id or "").strip() or record.default_id, sentences, paragraphs)
    document.format, document.original = "conllu", table
    if record.labels:
        _add_chains(record, document, table)
    return document


def _marks(record: Record, table: _Table) -> list[Marked]:
    """The mentions, counted in nodes: words and empty nodes alike."""
    brackets = Brackets(record)
    for node, line in enumerate(table.nodes):
        misc = _cells(table.lines[line])[9].split("|")
        value = next((item.removeprefix("Entity=") for item in misc if item.startswith("Entity=")), "")
        if _BRACKET.sub("", value):
            raise record.error(f"cannot read Entity={shown(value)}. Check its brackets.", line)
        for opened, at_once, closed in _BRACKET.findall(value):
            fields = (opened or closed).split("-")
            if opened:
                brackets.open(Marked(fields[0], node, node, line, fields))
            if at_once or closed:
                brackets.close(fields[0], node, line)
    return brackets.finish()


def _add_chains(record: Record, document: InputDocument, table: _Table) -> None:
    """A mention in parts becomes the span that covers them. One with no word of its own is left out."""
    declared = [line.partition("=")[2].strip().split("-") for line in table.lines if _is_declaration(line)]
    names = declared[-1] if declared else ["eid", "etype", "head"]
    tokens = document.tokens or []
    spans = [None if token is None else tokens[token] for token in table.nodes.values()]
    chains: dict[str, list[tuple[list[range], str]]] = defaultdict(list)
    for mark in _marks(record, table):
        part = _PART.fullmatch(mark.chain)
        mentions = chains[part[1] if part else mark.chain]
        if not (part and part[2] != "1" and mentions):
            mentions.append(([], dict(zip(names, mark.fields, strict=False)).get("head", "")))
        mentions[-1][0].append(range(mark.first, mark.last + 1))
    document.gold = []
    governors = _governors(table, tokens)
    for mentions in chains.values():
        found = []
        for parts, head in mentions:
            nodes = [spans[node] for part_nodes in parts for node in part_nodes]
            if words := [span for span in nodes if span]:
                found.append(Span(min(words).start, max(words).end))
                if head_span := _given_head(head, nodes) or _syntactic_head(words, governors):
                    document.gold_heads[found[-1]] = head_span
        if found:
            document.gold.append(found)


def _given_head(head: str, nodes: list[Span | None]) -> Span | None:
    number = int(head) if head.isdecimal() and len(head) < 10 else 0
    return nodes[number - 1] if 0 < number <= len(nodes) else None


def _syntactic_head(words: list[Span], governors: dict[Span, Span | None]) -> Span | None:
    """The first word that depends on none of the others."""
    inside = set(words)
    return next((word for word in words if word in governors and governors[word] not in inside), None)


def _governors(table: _Table, tokens: list[Span]) -> dict[Span, Span | None]:
    """What each word depends on, for the words that have syntax and are not punctuation."""
    governors: dict[Span, Span | None] = {}
    for line, token in table.nodes.items():
        number, *_, head, relation, _, _ = _cells(table.lines[line])
        if token is not None and relation not in ("_", "punct") and head.isdecimal() and len(head) < 10:
            governor = token + int(head) - int(number)
            governors[tokens[token]] = tokens[governor] if int(head) and 0 <= governor < len(tokens) else None
    return governors


def write(source: InputDocument, result: Document, document_number: int = 1) -> str:
    """Entity ids must differ across a file's documents, so they carry the document's number."""
    layout = Tokenisation(source, result)
    table = source.original if source.format == "conllu" else _new_table(source, layout)
    entities = _entities(table, layout, result, f"d{document_number}.e")
    lines = []
    for number, line in enumerate(table.lines):
        if number in table.nodes:
            *cells, misc = _cells(line)
            items = [item for item in misc.split("|") if item != "_" and not item.startswith(_COREFERENCE)]
            for added in entities.get(table.nodes[number], ()):
                items.insert(sum(item < added for item in items), added)
            lines.append("\t".join([*cells, "|".join(items) or "_"]))
        elif not _is_declaration(line):
            lines.append(line)
    newdoc = next((number for number, line in enumerate(lines) if _NEWDOC.match(line)), None)
    if newdoc is None:
        lines.insert(newdoc := 0, f"# newdoc id = {' '.join(source.id.split())}")
    lines.insert(newdoc + 1, _DECLARATION)
    return "\n".join(lines).strip("\n") + "\n\n"


def _entities(
    table: _Table, layout: Tokenisation, result: Document, prefix: str
) -> dict[int | None, list[str]]:
    """The `Entity` and `SplitAnte` of each token that has them."""
    nodes = {token: node for node, token in enumerate(table.nodes.values())}
    heads = {
        layout.covering(mention.span): layout.covering(mention.head)[0]
        for chain in result.chains
        for mention in chain.mentions
    }
    chains = layout.chains(result)
    splits = _split_antecedents(layout, result, chains, prefix)
    items: dict[int | None, list[str]] = {}
    for token, brackets in brackets_by_word(chains).items():
        marks = []
        for chain, (start, end), opens, closes in brackets.in_order():
            head = nodes[min(max(heads.get((start, end), end), start), end)] - nodes[start] + 1
            entity = f"{prefix}{chain + 1}"
            marks.append(f"({entity}--{head}{')' * closes}" if opens else f"{entity})")
        items[token] = [f"Entity={''.join(marks)}"]
        if token in splits:
            items[token].append(f"SplitAnte={splits[token]}")
    return items


def _split_antecedents(
    layout: Tokenisation, result: Document, chains: list[list[TokenSpan]], prefix: str
) -> dict[int, str]:
    """By the group's first token. A whole or a part that is in no chain is added to `chains`."""
    numbers = {span: number for number, chain in enumerate(chains, 1) for span in chain}

    def entity(span: Span) -> str:
        if (tokens := layout.covering(span)) not in numbers:
            chains.append([tokens])
            numbers[tokens] = len(chains)
        return f"{prefix}{numbers[tokens]}"

    return {
        layout.covering(group.mention.span)[0]: ",".join(
            f"{entity(member.span)}<{entity(group.mention.span)}" for member in group.members
        )
        for group in result.groups
    }


def _new_table(source: InputDocument, layout: Tokenisation) -> _Table:
    table, paragraphs = _Table([]), set(paragraph_starts(source, layout))
    name = re.sub(r"[\s/]+", "_", source.id)  # a slash in a sentence's id would name a parallel text
    for number, sentence in enumerate(layout.sentences):
        if number in paragraphs:
            table.lines.append("# newpar")
        table.lines.append(f"# sent_id = {name}-{number + 1}")
        if speaker := layout.speaker(sentence.start):
            table.lines.append(f"# speaker = {' '.join(speaker.split())}")
        text = "".join(layout.form(token) + " " * bool(layout.gap_after(token)) for token in sentence)
        table.lines.append(f"# text = {text.rstrip()}")
        for place, token in enumerate(sentence, 1):
            # No syntax is claimed, but tools that read CoNLL-U need every word to have a head.
            misc = "_" if layout.gap_after(token) else "SpaceAfter=No"
            table.nodes[len(table.lines)] = token
            table.lines.append(f"{place}\t{layout.form(token)}\t_\t_\t_\t_\t0\t_\t_\t{misc}")
        table.lines.append("")
    return table
