"""Results made by hand, so that these tests do not move when the resolver does."""

import pytest

from kbcoref.evaluation.changes import changed_answer, changed_links
from kbcoref.evaluation.examples import excerpt, spread
from kbcoref.evaluation.key import Key
from kbcoref.evaluation.mistakes import by_kind, find_gap_mistakes, find_mistakes
from kbcoref.evaluation.pronoun_accuracy import pronoun_accuracy
from kbcoref.inputs import GapQuestion
from kbcoref.mentions.candidate import CandidateMention
from tests.evaluation.support import result, span
from tests.support import parse

TEXT = "Susan bought a red car. Peter admired the car. She thanked him, and it rained."
GOLD = [["Susan", "She"], ["a red car", "the car"], ["Peter", "him"]]


@pytest.fixture(scope="module")
def key():
    return Key([[span(TEXT, words) for words in chain] for chain in GOLD], parse(TEXT))


def candidates(key):
    return [CandidateMention(head, head.index, head.index, "noun", head.text) for head in key.heads.values()]


def mistakes(key, *chains, mentions=None):
    found = find_mistakes(key, result(TEXT, *chains), mentions or candidates(key))
    return [(mistake.kind, mistake.detail, TEXT[slice(*mistake.span)]) for mistake in found]


def test_a_perfect_result_has_no_mistakes(key):
    assert mistakes(key, *GOLD) == []


def test_a_wrong_span_is_one_mistake(key):
    found = mistakes(key, GOLD[0], ["red car", "the car"], GOLD[2])
    assert found == [("span too short", "at its start", "red car")]


def test_a_missed_link_says_how_alike_the_mentions_were(key):
    assert mistakes(key, GOLD[0], GOLD[2]) == [("missed link from a noun", "same head", "the car")]


def test_a_wrong_link_is_not_also_a_missed_one(key):
    found = mistakes(key, GOLD[1], ["Susan", "She", "him"])
    assert found == [("wrong antecedent of a pronoun", "sieve/rule", "him")]


def test_a_mention_outside_the_key_is_spurious(key):
    assert mistakes(key, GOLD[0], [*GOLD[1], "it"], GOLD[2]) == [("spurious pronoun", "sieve/rule", "it")]


def test_lost_mentions_are_told_from_missed_links(key):
    mentions = [mention for mention in candidates(key) if mention.text != "Peter"]
    next(mention for mention in mentions if mention.text == "him").excluded = "idiom"
    assert mistakes(key, *GOLD[:2], mentions=mentions) == [
        ("mention not found", "name", "Peter"),
        ("mention filtered out", "idiom", "him"),
    ]


def test_the_commonest_kind_comes_first(key):
    kinds = by_kind(find_mistakes(key, result(TEXT), candidates(key)))
    assert [(kind.name, len(kind.mistakes)) for kind in kinds] == [
        ("missed link from a pronoun", 2),
        ("missed link from a noun", 1),
    ]
    assert "[a red car]. Peter admired [the car]" in kinds[1].mistakes[0].context


def test_pronoun_accuracy_over_all_and_over_those_answered(key):
    found = pronoun_accuracy(key, result(TEXT, ["Susan", "She"], ["the car", "it"])).as_json()
    assert (found["total"], found["answered"], found["accuracy"], found["accuracy_answered"]) == (
        2,
        1,
        0.5,
        1,
    )


def test_an_antecedent_with_a_wrong_span_is_right_only_by_head(key):
    found = pronoun_accuracy(key, result(TEXT, ["*Susan bought", "She"], ["the car", "him"])).as_json()
    assert (found["answered"], found["correct"], found["by_head"]["correct"]) == (2, 0, 1)


def test_a_pronoun_that_points_ahead_is_answered():
    text = "Before she left, Susan sang."
    key = Key([[span(text, "she"), span(text, "Susan")]], parse(text))
    assert pronoun_accuracy(key, result(text, ["she", "Susan"])).as_json()["accuracy"] == 1


@pytest.mark.parametrize(
    ("plain", "informed", "forward", "backward"),
    [
        ([], [["Susan", "She"]], "right link added", "right link removed"),
        ([["Peter", "She"]], [["Susan", "She"]], "wrong link corrected", "right link made wrong"),
        ([["Peter", "She"]], [], "wrong link removed", "wrong link added"),
    ],
)
def test_changed_links(key, plain, informed, forward, backward):
    one, other = result(TEXT, GOLD[1], *informed), result(TEXT, GOLD[1], *plain)
    assert [change.kind for change in changed_links(key, one, other)] == [forward]
    assert [change.kind for change in changed_links(key, other, one)] == [backward]


def test_one_wrong_link_for_another_is_no_change(key):
    assert not list(changed_links(key, result(TEXT, ["Peter", "She"]), result(TEXT, ["the car", "She"])))


@pytest.mark.parametrize(
    ("chains", "kind", "change"),
    [
        ([], "pronoun left unlinked", "right link added"),
        ([["Peter", "She"]], "the other name chosen", "wrong link corrected"),
        ([["Susan", "Peter", "She"]], "both names chosen", "wrong link corrected"),
        ([["the car", "She"]], "linked to neither name", "right link added"),
    ],
)
def test_wrong_answers_to_gap(chains, kind, change):
    question = GapQuestion(span(TEXT, "She"), span(TEXT, "Susan"), span(TEXT, "Peter"), (True, False))
    right, wrong = result(TEXT, GOLD[0]), result(TEXT, *chains)
    assert find_gap_mistakes(question, right) == []
    assert [mistake.kind for mistake in find_gap_mistakes(question, wrong)] == [kind]
    assert [found.kind for found in changed_answer(question, right, wrong)] == [change]


def test_an_excerpt_is_one_short_line_of_whole_words():
    text = "filler " * 500 + "Ann\n" + "filler " * 500 + "she" + " filler" * 500
    pieces = excerpt(text, span(text, "she"), span(text, "Ann"))
    line = "".join(piece.text for piece in pieces)
    assert [piece.text for piece in pieces if piece.marked] == ["Ann", "she"]
    assert set(line.split(" ")) == {"…", "filler", "Ann", "she"}
    assert len(line) < 200


def test_examples_come_from_all_through_the_corpus():
    assert (spread(range(30), 3), spread([1, 2], 5), spread([], 3)) == ([5, 15, 25], [1, 2], [])
