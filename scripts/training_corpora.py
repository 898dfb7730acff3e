"""Bring the public corpora into the formats, and the sizes, that training reads."""

from __future__ import annotations

import gzip
import json
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

# Many short steps teach more than a few long ones.
_PASSAGE_TOKENS = 1000
_EXCERPT_WORDS = 300
_GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL"
# A blank after one of these is a subject, so the pronoun's case is known.
_SUBJECT_BLANK = re.compile(
    r"(?:\b(?:because|so|but|since|as|while|although|though) |(\.) +)([Tt]he )?_(?= )"
)
_HE_OR_SHE = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)
_IT_OR_THEY = re.compile(r"\b(?:it|its|they|them|their)\b", re.IGNORECASE)


def read_lines(path: Path) -> list[Json]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_lines(path: Path, rows: Iterable[Json | str]) -> Path:
    lines = (row if isinstance(row, str) else json.dumps(row) for row in rows)
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def sample(rows: Iterable[Any], count: int) -> list[Any]:
    """A larger sample holds every smaller one."""
    shuffled = list(rows)
    random.Random(0).shuffle(shuffled)
    return shuffled[:count]


def passages(documents: Iterable[Json]) -> Iterator[Json]:
    """Tokenised documents, cut between sentences into parts of about equal length."""
    for document in documents:
        sentences = document["sentences"]
        total = sum(map(len, sentences))
        length = total / max(1, round(total / _PASSAGE_TOKENS))
        first = start = stop = 0
        for number, sentence in enumerate(sentences, 1):
            stop += len(sentence)
            if stop - start >= length or number == len(sentences):
                chains = (
                    [[a - start, b - start] for a, b in chain if start <= a and b < stop]
                    for chain in document["clusters"]
                )
                tables = document.keys() & {"sentences", "speakers", "spaces"}
                yield {
                    "doc_key": f"{document['doc_key']}#{first}",
                    **{name: document[name][first:number] for name in sorted(tables)},
                    "clusters": [chain for chain in chains if chain],
                }
                first, start = number, stop


def with_chains(documents: Iterable[Json]) -> Iterator[Json]:
    """ECB+ gives each mention its entity's id instead."""
    for document in documents:
        chains = defaultdict(list)
        for first, last, entity in document["entities"]:
            chains[entity].append([first, last])
        yield document | {"clusters": list(chains.values())}


def describes_a_name(document: Json) -> bool:
    """Whether a chain has a name and "the airline", in other words."""
    words = [word for sentence in document["sentences"] for word in sentence]
    for chain in document["clusters"]:
        phrases = [words[first : last + 1] for first, last in chain]
        names = {w.lower() for p in phrases if p[-1][0].isupper() and len(p[-1]) > 2 for w in p}
        names -= {"she", "his", "her", "they"}
        if names and any(p[0].lower() == "the" and p[-1].islower() and p[-1] not in names for p in phrases):
            return True
    return False


def as_gap(rows: Iterable[Json], gender_of: Callable[[str], str | None], count: int) -> list[str]:
    """WinoGrande's sentences in which one pronoun can fill the blank for either candidate."""
    lines = []
    for row in rows:
        text = row["text"]
        blank = _SUBJECT_BLANK.search(text)
        if blank is None or "\t" in text or max(end for _, end in row["candidates"]) > blank.start():
            continue
        candidates = [text[start:end] for start, end in row["candidates"]]
        if blank[2]:
            pronouns = {"they" if re.search(r"[^su]s$", noun) else "it" for noun in candidates}
        else:
            pronouns = {{"male": "he", "female": "she"}.get(gender_of(name) or "", "") for name in candidates}
        if len(pronouns) > 1 or not (pronoun := pronouns.pop()):
            continue
        pronoun = pronoun.capitalize() if blank[1] else pronoun
        place = blank.start(2) if blank[2] else blank.end() - 1
        fields = [row["id"], text[:place] + pronoun + text[blank.end() :], pronoun, place]
        for number, (candidate, (start, _)) in enumerate(zip(candidates, row["candidates"], strict=True)):
            fields += [candidate, start, str(number == row["answer"]).upper()]
        lines.append("\t".join(map(str, [*fields, ""])))
    return [_GAP_HEADER, *sample(lines, count)]


def excerpts(documents: Iterable[Json], count: int) -> list[Json]:
    """Runs of whole paragraphs. Those rich in pronouns, and openings, are likelier to be drawn."""
    chance, drawn = random.Random(0), []
    for document in documents:
        for number, text in enumerate(_runs(document["text"])):
            words = len(text.split())
            pronouns = len(_HE_OR_SHE.findall(text)) + len(_IT_OR_THEY.findall(text)) / 2
            weight = (0.01 + pronouns / words) ** 2 * (3 if number == 0 else 1)
            drawn.append((chance.expovariate(weight), f"{document['id']}#{number}", text))
    return [{"id": name, "text": text} for _, name, text in sorted(drawn)[:count]]


def _runs(text: str) -> Iterator[str]:
    """A speech is one long line, so that is cut between sentences."""
    run, words = "", 0
    for part in re.findall(r"[^\n]{0,2000}(?:\n+|$)|[^\n]*?[a-z][.?!] |[^\n]+", text):
        run += re.sub(r"\n+", "\n\n", part)
        words += len(part.split())
        if words >= _EXCERPT_WORDS:
            yield run.strip()
            run, words = "", 0
    if words >= _EXCERPT_WORDS // 3:
        yield run.strip()
