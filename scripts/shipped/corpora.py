"""Bring the public corpora into the formats, and the sizes, that training reads."""

from __future__ import annotations

import gzip
import json
import random
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from kbcoref.document import Span
from kbcoref.formats import read_corpus
from kbcoref.inputs import GapQuestion, InputDocument

Json = dict[str, Any]

_PASSAGE_TOKENS = 2000
_EXCERPT_WORDS = 900
_FEWEST_WORDS = 20
_RICH = 0.008
# A blank after one of these is a subject, so the pronoun's case is known.
_SUBJECT_BLANK = re.compile(
    r"(?:\b(?:because|so|but|since|as|while|although|though) |(\.) +)([Tt]he )?_(?= )"
)
_HE_OR_SHE = re.compile(r"\b(?:he|she|him|his|her)\b", re.IGNORECASE)


def read_lines(path: Path) -> list[Json]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_lines(path: Path, rows: Iterable[Json]) -> Path:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def as_documents(rows: Iterable[Json]) -> list[InputDocument]:
    """Tokenised documents, as a user's file of them is read."""
    with tempfile.TemporaryDirectory() as folder:
        return list(read_corpus(write_lines(Path(folder, "corpus.jsonl"), rows)))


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


def as_questions(
    rows: Iterable[Json], gender_of: Callable[[str], str | None], roles: Sequence[str] = ()
) -> Iterator[InputDocument]:
    """WinoGrande's sentences in which one pronoun can fill the blank for either candidate.

    With `roles`, only those about people, whose names give way to two of these nouns, of any gender.
    """
    chance = random.Random(0)
    for row in rows:
        text, (first, second) = row["text"], sorted(row["candidates"])
        blank = _SUBJECT_BLANK.search(text)
        if (
            blank is None
            or second[1] > blank.start()
            or (roles and (blank[2] or _HE_OR_SHE.search(text[: blank.start()])))
        ):
            continue
        candidates = [text[start:end] for start, end in (first, second)]
        if blank[2]:
            pronouns = {"they" if re.search(r"[^su]s$", noun) else "it" for noun in candidates}
        else:
            pronouns = {{"male": "he", "female": "she"}.get(gender_of(name) or "", "") for name in candidates}
        if len(pronouns) > 1 or not (pronoun := pronouns.pop()):
            continue
        if roles:
            if any(text.count(name) > 1 for name in candidates):
                continue
            candidates = [f"the {role}" for role in chance.sample(roles, 2)]
            candidates[0] = candidates[0] if first[0] else "T" + candidates[0][1:]
        place = blank.start(2) if blank[2] else blank.end() - 1
        parts = [
            text[: first[0]],
            candidates[0],
            text[first[1] : second[0]],
            candidates[1],
            text[second[1] : place],
        ]
        parts += [pronoun.capitalize() if blank[1] else pronoun, text[blank.end() :]]
        a, _, b, _, asked = (Span(*pair) for pair in pairwise(accumulate(map(len, parts[:-1]))))
        is_first = row["candidates"][row["answer"]] == first
        question = GapQuestion(asked, a, b, (is_first, not is_first))
        yield InputDocument(f"{row['id']} {candidates}", "".join(parts), question=question)


def excerpts(documents: Iterable[Json], *, of_people: bool) -> Iterator[InputDocument]:
    """Runs of whole paragraphs: those that are rich in "he" and "she", or the others."""
    for document in documents:
        for number, text in enumerate(_runs(document["text"])):
            if (len(_HE_OR_SHE.findall(text)) >= _RICH * len(text.split())) == of_people:
                yield InputDocument(f"{document['id']}#{number}", text)


def _runs(text: str) -> Iterator[str]:
    """A speech is one long line, so that is cut between sentences."""
    run, words = "", 0
    for part in re.findall(r"[^\n]{0,2000}(?:\n+|$)|[^\n]*?[a-z][.?!] |[^\n]+", text):
        run += re.sub(r"\n+", "\n\n", part)
        words += len(part.split())
        if words >= _EXCERPT_WORDS:
            yield run.strip()
            run, words = "", 0
    if words >= _FEWEST_WORDS:
        yield run.strip()
