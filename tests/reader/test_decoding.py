"""From scores to trees and names, with scores made by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.reader.analysis import NAME_CLASSES, ListedName, Name, beginning
from kbcoref.reader.names import NameScores
from kbcoref.reader.trees import best_tree


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(1, 30), st.integers(0, 1000))
def test_any_scores_give_one_tree(length, seed):
    heads = best_tree(np.random.default_rng(seed).normal(0, 3, (length, length)))
    [root] = np.flatnonzero(heads == np.arange(length))
    reached = np.arange(length)
    for _ in range(length):
        reached = heads[reached]
    assert (reached == root).all()


def test_a_cycle_is_broken_at_its_weakest_arc():
    scores = np.array([[9.0, 0, 0], [3, 0, 4], [0, 9, 0]])
    assert best_tree(scores).tolist() == [0, 0, 1]


def names(*words, listed=(), starts=(0,), tags=None):
    """Each word is "-", or its chances as in "B:person:0.6 I:place:0.4"."""
    chances = np.full((len(words), NAME_CLASSES), 1e-6)
    for row, word in zip(chances, words, strict=True):
        for place, kind, share in (part.split(":") for part in word.split() if part != "-"):
            row[beginning(kind) + (place == "I")] = float(share)
        row[0] = max(1 - row.sum(), 1e-6)
    return NameScores(np.log(chances), list(starts)).names(listed, tags or ["NNP"] * len(words))


def test_doubt_about_the_type_does_not_cut_a_name():
    found = names("B:person:0.55 B:organization:0.45", "I:organization:0.9", "-")
    assert found == [Name(0, 1, "organization")]


def test_a_name_is_found_though_no_single_type_beats_none():
    assert names("B:product:0.35 B:organization:0.3") == [Name(0, 0, "product")]
    assert names("B:product:0.3 B:organization:0.1") == []


def test_a_name_ends_with_its_sentence():
    assert [name[:2] for name in names("B:place:1", "I:place:1", starts=(0, 1))] == [(0, 0), (1, 1)]


@pytest.mark.parametrize("read", [("-", "-", "-"), ("-", "B:person:1", "B:place:1")])
def test_a_listed_name_is_found_whole_with_its_type(read):
    assert names(*read, listed=[ListedName(1, 2, "product")]) == [Name(1, 2, "product")]


def test_a_listed_name_does_not_cut_a_longer_one():
    assert names("B:person:1", "I:person:1", listed=[ListedName(1, 1, "place")]) == [Name(0, 1, "person")]


def test_a_listed_name_is_not_the_verb_that_opens_a_sentence():
    listed = [ListedName(0, 0, "person")]
    assert names("-", "-", listed=listed, tags=["MD", "PRP"]) == []
    assert names("-", "-", listed=listed, tags=["NN", "VBD"]) == [Name(0, 0, "person")]
