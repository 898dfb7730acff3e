import dataclasses

import pytest

from kbcoref.pronouns.constituents import tree_of
from kbcoref.pronouns.hobbs import walk
from tests import support
from tests.pronouns.helpers import find, link, prepare


def offers(text, pronoun, bracketed=None):
    """Every (step, mention) that the walk offers, before any test of agreement."""
    context = prepare(text)
    sentences = [
        *context.parse.sentences[:-1],
        dataclasses.replace(context.parse.sentences[-1], tree=bracketed),
    ]
    *earlier, own = (tree_of(context.parse, s, context.by_sentence[s.index]) for s in sentences)
    assert own.is_given == (bracketed is not None)
    steps = walk(own.node_of[find(context, pronoun)], [tree.top for tree in reversed(earlier)])
    return [(step, node.mention.text) for step, node in steps if node.mention]


def test_steps_1_to_3_pass_over_the_subject_but_not_what_is_inside_it():
    assert offers("Paul thanked him.", "him") == []
    assert offers("Paul's uncle thanked him.", "him") == [(3, "Paul's")]


def test_step_4_goes_back_by_sentence_and_breadth_first():
    text = "Helen sang. The owner of the shop met Susan. She waved."
    assert offers(text, "She") == [(4, "The owner of the shop"), (4, "Susan"), (4, "the shop"), (4, "Helen")]


def test_steps_5_and_7_search_left_under_the_next_clause():
    assert offers("Paul told Laura that he was late.", "he") == [(7, "Paul"), (7, "Laura")]


def test_step_6_offers_a_phrase_unless_the_path_came_through_its_n_bar():
    assert (6, "A farmer in his tractor") in offers("A farmer in his tractor waved.", "his")
    assert offers("The owner of his tractor waved.", "his") == []


def test_step_8_looks_right_but_not_into_other_phrases():
    assert offers("When she woke, Laura rang the owner of the shop.", "she") == [
        (8, "Laura"),
        (8, "the owner of the shop"),
    ]


def test_step_9_climbs_again_before_going_back():
    text = "Helen sang. Paul said that Laura knew that he was late."
    assert list(dict.fromkeys(offers(text, "he"))) == [(7, "Laura"), (7, "Paul"), (4, "Helen")]


_TEXT = "Paul saw a farmer in his tractor."
_START = "(ROOT (S (NP-SBJ (NNP Paul)) (VP (VBD saw) "
_FARMER, _TRACTOR = "(NP (DT a) (NN farmer))", "(PP (IN in) (NP (PRP$ his) (NN tractor)))"


def test_a_given_tree_decides_the_steps():
    under_the_noun = offers(_TEXT, "his", f"{_START}(NP {_FARMER} {_TRACTOR})) (. .)))")
    under_the_verb = offers(_TEXT, "his", f"{_START}{_FARMER} {_TRACTOR} (NP (-NONE- *))) (. .)))")
    assert under_the_verb[0] == (7, "Paul")
    assert "a farmer" in under_the_noun[0][1]


@pytest.mark.parametrize(
    "bracketed", ["(S (NN one))", "(S (NP", "(S (NN a)))) b", "(S" + " (NN word)" * 20 + ")"]
)
def test_a_tree_that_misses_its_words_is_not_used(bracketed):
    context = prepare(_TEXT)
    sentence = dataclasses.replace(context.parse.sentences[0], tree=bracketed)
    tree = tree_of(context.parse, sentence, context.by_sentence[0])
    assert not tree.is_given
    assert find(context, "his") in tree.node_of


def test_the_explanation_names_the_step_and_what_was_passed_over():
    antecedent, rule, facts = link("Laura met Paul. He waved.", "He", pronouns="hobbs")
    assert (antecedent, rule) == ("Paul", "hobbs-step-4")
    assert 'passed over "Laura" (step 4: wrong gender)' in facts
    assert any(fact.startswith('step 4 takes "Paul"') for fact in facts)


def test_cataphora():
    support.check("When [she|1] woke, [Laura|1] made tea.", pronouns="hobbs")
