import numpy as np
import pytest

from kbcoref.errors import ModelError
from kbcoref.layers import Layers
from kbcoref.ragged import ranges
from kbcoref.ranker.boundaries import describe_boundaries
from kbcoref.ranker.columns import FLAG, Codes
from kbcoref.ranker.inputs import new_inputs
from kbcoref.ranker.mentions import MENTION_COLUMNS
from kbcoref.ranker.vocabulary import UNKNOWN, Vocabulary
from tests.ranker.support import STORY, described


def pairs_of(text):
    facts, features = described(text)
    return [
        (facts.mentions[i], facts.mentions[j])
        for i, j in zip(features.anaphor, features.antecedent, strict=True)
    ]


def test_codes_become_one_column_for_each_value_but_zero():
    columns = {"distance": np.array([0, 5, 50]), "same": np.array([True, False, False])}
    codes = Codes.of({"same": FLAG, "distance": (1, 10)}, columns.items())
    assert Layers({}).one_hot(codes.values, codes.sizes).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]]


def test_ranges_are_laid_end_to_end():
    owner, items = ranges(np.array([5, 0, 9]), np.array([2, 0, 1]))
    assert (owner.tolist(), items.tolist()) == ([0, 0, 2], [5, 6, 9])


def test_a_value_of_an_open_class_may_be_unknown():
    vocabulary = Vocabulary.of({"tag": ["NN", "VB"]})
    assert vocabulary.table({"tag": ["VB", "JJ"]}, {"tag": None}).tolist() == [[2], [UNKNOWN]]


def test_every_allowed_value_has_a_row_of_its_own():
    fields = new_inputs().vocabulary.fields
    assert all(fields[name].keys() == values for name, values in MENTION_COLUMNS.items() if values)
    rows = [row for values in fields.values() for row in values.values()]
    assert sorted(rows) == list(range(1, len(rows) + 1))


def test_a_value_outside_a_closed_column_is_an_error():
    with pytest.raises(ModelError, match="'role' has no value 'agent'"):
        Vocabulary.of({"role": ["subject"]}).table(
            {"role": ["subject", "agent"]}, {"role": frozenset({"subject"})}
        )


def test_candidates_come_earlier_and_once():
    pairs = [(mention.index, other.index) for mention, other in pairs_of(STORY)]
    assert all(other < mention for mention, other in pairs)
    assert len(set(pairs)) == len(pairs) > 50


def test_a_name_is_a_candidate_at_any_distance_but_a_stray_noun_is_not():
    text = "Orla Teague dropped a spoon. " + "Rain fell on the hills and the fields. " * 40 + "Teague slept."
    candidates = {other.text for mention, other in pairs_of(text) if mention.text == "Teague"}
    assert "Orla Teague" in candidates
    assert "a spoon" not in candidates


def test_pairs_grow_linearly():
    short, medium, long = (len(pairs_of("He gave it to them. " * count)) for count in (40, 80, 120))
    assert long - medium <= (medium - short) * 1.05


def test_the_rules_edges_are_always_among_the_choices():
    facts, features = described(STORY + " We saw a list of " + "old and " * 50 + "new things.")
    boundaries = describe_boundaries(facts.context.parse, features.words, facts.mentions)
    for side, ruled in (("start", facts.first), ("end", facts.last)):
        offered = set(zip(boundaries[side].mention.tolist(), boundaries[side].inside.tolist(), strict=True))
        assert offered >= set(enumerate(ruled.tolist()))


def test_a_phrase_is_described_alike_whichever_its_gender():
    one, other = (described(f"{word} left early.")[1].mentions for word in ("He", "She"))
    assert one.tolist() == other.tolist()
