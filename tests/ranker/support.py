"""A toy corpus, and the features of a text."""

import itertools
import json

from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import describe, with_states
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.relevance import Relevance
from kbcoref.sieves.verdicts import verdicts_of
from tests.support import parse, pipeline

STORY = (
    "Helen Marsh, a vet from Leeds, bought a farm in May. She told her brother that it needed a roof. "
    '"I will mend it," he said. The farm had forty sheep, and they all looked well to Marsh.'
)


def described(text, **options):
    parsed = parse(text)
    context = pipeline(**options).run_sieves(parsed)
    facts = Facts(context, verdicts_of(context))
    return facts, with_states(describe(facts, Relevance(facts), new_inputs()), parsed.states)


def write_corpus(path):
    """Each "he" is the second man named, which no rule believes: only a ranker that learned it links so."""
    names = "Peter John David Thomas George Henry".split()
    with path.open("w") as file:
        for number, (one, other) in enumerate(itertools.permutations(names, 2)):
            sentences = [[one, "met", other, "."], ["He", "smiled", "."]]
            print(
                json.dumps({"doc_key": str(number), "sentences": sentences, "clusters": [[[2, 2], [4, 4]]]}),
                file=file,
            )
    return path
