"""All that a sieve sees of a document."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.phrase import Phrase
from kbcoref.mentions.speakers import Dialogue
from kbcoref.options import Options
from kbcoref.parsing.tree import Parse
from kbcoref.sieves.clusters import Clustering


@dataclass(eq=False)
class Context:
    parse: Parse
    # Every candidate, in `index` order.
    phrases: list[Phrase]
    dialogue: Dialogue
    knowledge: Knowledge
    options: Options
    clusters: Clustering = field(init=False)
    # The phrases that no filter excluded, in `index` order.
    mentions: list[Phrase] = field(init=False)
    # Those of each sentence, breadth-first and left to right.
    by_sentence: list[list[Phrase]] = field(init=False)

    def __post_init__(self) -> None:
        self.clusters = Clustering(self.phrases)
        self.mentions = [phrase for phrase in self.phrases if phrase.excluded is None]
        self.by_sentence = [[] for _ in self.parse.sentences]
        for mention in self.mentions:
            self.by_sentence[mention.sentence].append(mention)

    def antecedents(self, mention: Phrase, sentences_back: int) -> Iterator[Phrase]:
        """Earlier mentions in Hobbs order: by sentence, nearest first, then breadth-first."""
        for sentence in range(mention.sentence, max(-1, mention.sentence - sentences_back - 1), -1):
            yield from (other for other in self.by_sentence[sentence] if other.index < mention.index)
