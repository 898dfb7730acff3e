"""How many groups and events are right? Mentions are matched by their last word, and verbs exactly.

A group is right if the corpus (gum-full) has each member's entity as a part of the mention's. An event is
right if the corpus (OntoGUM) has the verb and the pronoun in one chain.
"""

from __future__ import annotations

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from shipped.corpora import Json, read_lines, write_lines

from kbcoref.document import Document, Span
from kbcoref.formats import read_corpus
from kbcoref.options import DEFAULT_ENGINE, ENGINES, make_options
from kbcoref.pipeline import Pipeline


def counted(row: Json, tokens: list[Span], result: Document) -> Counter[str]:
    labelled = [(mention, number) for number, chain in enumerate(row["clusters"]) for mention in chain]
    chain_of = {tuple(mention): number for mention, number in labelled}
    # The shortest mention that ends there.
    ending = {tokens[last].end: number for (_, last), number in sorted(labelled)}
    parts = {(chain_of.get(tuple(a)), chain_of.get(tuple(b))) for a, b in row.get("split_antecedents", ())}
    return Counter(
        {
            "groups due": len({whole for _, whole in parts}),
            "groups made": len(result.groups),
            "groups right": sum(
                all(
                    (ending.get(one.end, -1), ending.get(group.mention.end, -1)) in parts
                    for one in group.members
                )
                for group in result.groups
            ),
            "events made": len(result.events),
            "events right": sum(
                ending.get(e.mention.end, -1) == ending.get(e.verb.end) for e in result.events
            ),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--engine", choices=ENGINES, default=DEFAULT_ENGINE)
    arguments = parser.parse_args()
    rows, pipeline = read_lines(arguments.corpus), Pipeline(make_options(engine=arguments.engine))
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        documents = read_corpus(write_lines(Path(folder, "rows.jsonl"), rows), labels=False)
        for row, document in zip(rows, documents, strict=True):
            total.update(counted(row, document.tokens or [], pipeline(document)))
    for name, count in total.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
