"""CoNLL-U, with coreference in the last column as CorefUD and GUM write it."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kbcoref.document import Document, Span
from kbcoref.formats.brackets import Brackets, Marked, brackets_by_word
from kbcoref.formats.records import Record, shown
from kbcoref.formats.tokens import Tokenisation, TokenSpan, Word, assemble, paragraph_starts, table_text
from kbcoref.formats.ud_heads import Governors, mention_heads, syntactic_heads
from kbcoref.inputs import InputDocument

_NEWDOC = re.compile(r"\ufeff?\s*#\s*newdoc\b(?:\s*id\s*=(.*))?")
_COMMENT = re.compile(r"#\s*(newpar\b|speaker(?=\s*=)|global\.Entity)(?:\s*=(.*))?")
_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_BRACKET = re.compile(r"\(([^()]+)(\))?|(?<![^)])([^()]++)\)")
_PART = re.compile(r"(.*)\[(\d{1,9})/(\d{1,9})\]")
_DECLARATION = "# global.Entity = eid-etype-head-other"
_COREFERENCE = ("Entity=", "Bridge=", "SplitAnte=", "Split=")


@dataclass(slots=True)
class _Table:
    """A document as it stood in its file."""

    lines: list[str]
    # For each line of a word or an empty node: its token, or None.
    nodes: dict[int, int | None] = field(default_factory=dict)


@dataclass(slots=True)
class _Mention:
    """Each of its parts is a range of nodes. `head` is as the file gives it."""

    head: str
    parts: list[range] = field(default_factory=list)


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


def _chains(record: Record, table: _Table) -> Iterable[list[_Mention]]:
    declared = [line.partition("=")[2].strip().split("-") for line in table.lines if _is_declaration(line)]
    names = declared[-1] if declared else ["eid", "etype", "head"]
    chains: dict[str, list[_Mention]] = defaultdict(list)
    # By the chain, the part that they wait for, and how many they have in all.
    waiting: dict[tuple[str, int, int], list[_Mention]] = defaultdict(list)
    for mark in _marks(record, table):
        found = _PART.fullmatch(mark.chain)
        chain, part, parts = (found[1], int(found[2]), int(found[3])) if found else (mark.chain, 1, 1)
        if earlier := waiting.get((chain, part, parts)):
            mention = earlier.pop()
        else:
            mention = _Mention(dict(zip(names, mark.fields, strict=False)).get("head", ""))
            chains[chain].append(mention)
        mention.parts.append(range(mark.first, mark.last + 1))
        if part < parts:
            waiting[chain, part + 1, parts].append(mention)
    return chains.values()


def _add_chains(record: Record, document: InputDocument, table: _Table) -> None:
    """A mention in parts becomes the span that covers them. One with no word of its own is left out."""
    tokens, token_of, governors = document.tokens or [], list(table.nodes.values()), _governors(table)
    document.gold = []
    for mentions in _chains(record, table):
        found = []
        for mention in mentions:
            nodes = [token_of[node] for part in mention.parts for node in part]
            if words := [token for token in nodes if token is not None]:
                found.append(Span(tokens[min(words)].start, tokens[max(words)].end))
                if heads := _given_head(mention.head, nodes) or syntactic_heads(words, governors):
                    document.gold_heads[found[-1]] = tokens[heads[0]]
        if found:
            document.gold.append(found)


def _given_head(head: str, nodes: list[int | None]) -> list[int]:
    number = int(head) if head.isdecimal() and len(head) < 10 else 0
    return [token for token in nodes[max(number - 1, 0) : number] if token is not None]


def _governors(table: _Table) -> Governors:
    governors: dict[int, int | None] = {}
    for line, token in table.nodes.items():
        number, _, _, tag, _, _, head, relation, _, _ = _cells(table.lines[line])
        is_unparsed = relation == "_" or (tag == "X" and relation in ("dep", "root"))
        if token is not None and not is_unparsed and relation != "punct" and head.isdecimal():
            governors[token] = token + int(head[:9]) - int(number) if int(head[:9]) else None
    return governors


def write(source: InputDocument, result: Document, document_number: int = 1) -> str:
    """Entity ids must differ across a file's documents, so they carry the document's number."""
    layout = Tokenisation(source, result)
    if not layout.tokens:  # CoNLL-U has no document without a sentence
        return ""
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
        lines.insert(newdoc := 0, f"# newdoc id = {_composed(' '.join(source.id.split()))}")
    lines.insert(newdoc + 1, _DECLARATION)
    return table_text(lines).strip("\n") + "\n\n"


def _entities(
    table: _Table, layout: Tokenisation, result: Document, prefix: str
) -> dict[int | None, list[str]]:
    """The `Entity` and `SplitAnte` of each token that has them."""
    nodes = {token: node for node, token in enumerate(table.nodes.values())}
    heads = mention_heads(result, layout, _governors(table))
    chains = layout.chains(result)
    splits = _split_antecedents(layout, result, chains, prefix)
    items: dict[int | None, list[str]] = {}
    for token, brackets in brackets_by_word(chains).items():
        marks = []
        for chain, (start, end), opens, closes in brackets.in_order():
            head = nodes[heads.get((start, end), end)] - nodes[start] + 1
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

    splits, wholes = {}, set()
    for group in result.groups:
        pairs = dict.fromkeys((entity(member.span), entity(group.mention.span)) for member in group.members)
        whole = entity(group.mention.span)
        parts = [f"{member}<{whole}" for member, _ in pairs if member != whole]
        if len(parts) > 1 and whole not in wholes:  # an entity has one set of parts
            wholes.add(whole)
            splits[layout.covering(group.mention.span)[0]] = ",".join(parts)
    return splits


def _new_table(source: InputDocument, layout: Tokenisation) -> _Table:
    table, paragraphs = _Table([]), set(paragraph_starts(source, layout))
    name = re.sub(r"[\s/]+", "_", source.id)  # a slash in a sentence's id would name a parallel text
    for number, sentence in enumerate(layout.sentences):
        if number in paragraphs:
            table.lines.append("# newpar")
        table.lines.append(f"# sent_id = {_composed(name)}-{number + 1}")
        if speaker := layout.speaker(sentence.start):
            table.lines.append(f"# speaker = {_composed(' '.join(speaker.split()))}")
        forms = [_composed(layout.form(token)) for token in sentence]
        # A space keeps a stray accent from joining the word before it.
        spaces = [
            bool(layout.gap_after(token)) or _composed(form + following) != form + following
            for token, form, following in zip(sentence, forms, [*forms[1:], ""], strict=True)
        ]
        text = "".join(form + " " * space for form, space in zip(forms, spaces, strict=True))
        table.lines.append(f"# text = {text.rstrip()}")
        for place, (token, form, space) in enumerate(zip(sentence, forms, spaces, strict=True), 1):
            # No syntax is claimed, but a sentence must be a tree. Its last word is seldom in a mention.
            arc = "0\troot" if place == len(sentence) else f"{len(sentence)}\tdep"
            table.nodes[len(table.lines)] = token
            table.lines.append(f"{place}\t{form}\t_\tX\t_\t_\t{arc}\t_\t{'_' if space else 'SpaceAfter=No'}")
        table.lines.append("")
    return table


def _composed(text: str) -> str:
    """CoNLL-U allows only this spelling of accents."""
    return unicodedata.normalize("NFC", text)
