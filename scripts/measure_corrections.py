"""Mend each wrong speaker of some novels alone, and count what becomes of the turns that follow it.

A line of the corpus has a `text`, its `quotes` as [start, end, speaker, kind], and its `characters`' names.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from shipped.corpora import Json, read_lines

import kbcoref
from kbcoref.correcting.nodes import nodes_of
from kbcoref.correcting.regrouping import Placed, Regrouping
from kbcoref.correcting.speakers import Mending
from kbcoref.document import SPEAKER, Correction, Excerpt


def character(name: str, characters: dict[str, list[str]]) -> str | None:
    def likeness(other: str) -> float:
        ours, theirs = (set(re.findall(r"\w+", one.lower())) for one in (name, other))
        return len(ours & theirs) / max(len(ours | theirs), 1)

    best, who = max((likeness(other), who) for who, names in characters.items() for other in names)
    return who if best else None


def outcomes(novel: Json) -> Iterator[str]:
    draft = kbcoref.resolve(novel["text"]).draft
    assert draft is not None
    nodes = nodes_of(draft, novel["text"])
    who = [character(chain.name, novel["characters"]) for chain in draft.chains]
    by_size = sorted(range(len(nodes)), key=lambda node: len(draft.chains[nodes[node].chain].mentions))
    node_of = {who[nodes[node].chain]: node for node in by_size}
    middles = (sum(turn.quotations[0]) // 2 for turn in draft.turns)
    right = [next((one[2] for one in novel["quotes"] if one[0] <= place < one[1]), "") for place in middles]
    for number, turn in enumerate(draft.turns):
        said = turn.speaker and turn.speaker.chain
        if right[number] in node_of and isinstance(said, int) and who[said] != right[number]:
            yield "mended"
            node = node_of[right[number]]
            spans = (Excerpt(*span, "") for span in (nodes[node].span, turn.quotations[0]))
            placed = [Placed(Correction(SPEAKER, tuple(spans)), [node])]
            chains = Regrouping(nodes, placed)
            named = {chains.rest_of(chain): one for chain, one in enumerate(who)}
            turns = Mending(nodes, draft.turns, placed, chains)
            for now, (was, _), due in zip(turns.parties, turns.drafted, right, strict=True):
                if due and not now.is_mended and was is not None and now.speaker not in (was, None):
                    before, after = (named.get(label or 0) == due for label in (was, now.speaker))
                    yield "followed: " + ("right" if after else "spoilt" if before else "still wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    counts = Counter(one for novel in read_lines(parser.parse_args().corpus) for one in outcomes(novel))
    print(dict(sorted(counts.items())))


if __name__ == "__main__":
    main()
