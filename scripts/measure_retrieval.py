"""How many of the chunks about an entity does a BM25 search for its name find, with and without kbcoref?

A chunk is about an entity if the corpus labels a mention of it there. The query is the entity's most used
name. As many chunks are fetched, from the whole corpus, as are about it.
"""

from __future__ import annotations

import argparse
import re
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing

import kbcoref
from kbcoref.english.words import FUNCTION_WORDS
from kbcoref.formats import read_corpus
from kbcoref.inputs import InputDocument

Query = tuple[str, set[str]]

INDEXED: dict[str, Callable[[kbcoref.Chunk], str]] = {
    "text": lambda chunk: chunk.text,
    "resolved_text": lambda chunk: chunk.resolved_text,
    "resolved_text and entities": lambda chunk: " ".join(
        [chunk.resolved_text, *(e.name for e in chunk.entities)]
    ),
}
_NAME = re.compile(r"(?:[Tt]he )?([A-Z][\w.-]*(?: (?:of )?[A-Z][\w.-]*)*)")


def queries(document: InputDocument, chunks: list[kbcoref.Chunk]) -> Iterator[Query]:
    """For each named entity that two or more chunks are about."""
    for chain in document.gold or []:
        names = (_NAME.fullmatch(document.text[start:end]) for start, end in chain)
        uses = Counter(name[1] for name in names if name and name[1].lower() not in FUNCTION_WORDS)
        about = {chunk.id for chunk in chunks for start, _ in chain if chunk.start <= start < chunk.end}
        if uses and len(about) > 1:
            yield max(uses, key=lambda name: (uses[name], len(name))), about


def share_found(texts: dict[str, str], asked: list[Query]) -> float:
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE chunks USING fts5(id UNINDEXED, text)")
        index.executemany("INSERT INTO chunks VALUES (?, ?)", texts.items())
        found = 0
        for name, about in asked:
            words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", name) if word != "of")
            best = index.execute("SELECT id FROM chunks(?) ORDER BY rank LIMIT ?", [words, len(about)])
            found += len(about.intersection(row[0] for row in best))
    return found / sum(len(about) for _, about in asked)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--chunk-words", type=int, default=50)
    given = parser.parse_args()
    resolver = kbcoref.Resolver(singletons=True)
    chunks = []
    asked: list[Query] = []
    for document in read_corpus(given.corpus):
        own = kbcoref.chunks(resolver.resolve({"id": document.id, "text": document.text}), given.chunk_words)
        chunks += own
        asked += queries(document, own)
    print(f"{len(asked)} entities, {len(chunks)} chunks")
    for name, words in INDEXED.items():
        print(f"{name}: {share_found({chunk.id: words(chunk) for chunk in chunks}, asked):.1%}")


if __name__ == "__main__":
    main()
