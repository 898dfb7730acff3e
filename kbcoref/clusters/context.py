"""All that a sieve sees of a document."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from kbcoref.clusters.clustering import Clustering
from kbcoref.dialogue.speeches import Speech
from kbcoref.dialogue.voices import Dialogue
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.options import Options
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

# Deeper mentions keep the order of the text, so that an endless sentence takes linear time.
_MAX_DEPTH = 12
_ONE_LEVEL = deps.SUBJECTS | {deps.POSSESSOR, deps.PREPOSITION_OBJECT, deps.CONJUNCT, deps.APPOSITIVE}


def _depth(mention: CandidateMention) -> int:
    """How far down a constituency tree it would be: a subject stands above the rest of its clause."""
    token = mention.head
    depth = -1 if mention.members else 0
    while token.head is not None and depth < _MAX_DEPTH:
        depth += 1 if token.dep in _ONE_LEVEL else 2
        token = token.head
    return depth


@dataclass(eq=False)
class Context:
    parse: Parse
    # Every candidate, in `index` order.
    candidates: list[CandidateMention]
    dialogue: Dialogue
    knowledge: Knowledge
    options: Options
    # The quoted ones that take turns.
    speeches: list[Speech] = field(default_factory=list)
    clusters: Clustering = field(init=False)
    # The mentions that no filter excluded, in `index` order.
    mentions: list[CandidateMention] = field(init=False)
    # Those of each sentence, breadth-first and left to right.
    by_sentence: list[list[CandidateMention]] = field(init=False)

    def __post_init__(self) -> None:
        self.clusters = Clustering(self.candidates)
        self.mentions = [candidate for candidate in self.candidates if candidate.excluded is None]
        self.by_sentence = [[] for _ in self.parse.sentences]
        for mention in self.mentions:
            self.by_sentence[mention.sentence].append(mention)
        for mentions in self.by_sentence:
            if len(mentions) > 1:
                mentions.sort(key=_depth)

    def antecedents(self, mention: CandidateMention, sentences_back: int) -> Iterator[CandidateMention]:
        """Earlier mentions in Hobbs order: by sentence, nearest first, then breadth-first."""
        for sentence in range(mention.sentence, max(-1, mention.sentence - sentences_back - 1), -1):
            yield from (other for other in self.by_sentence[sentence] if other.index < mention.index)
