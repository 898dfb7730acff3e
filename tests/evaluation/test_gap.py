from dataclasses import replace

import pytest

from kbcoref.document import Attribute
from kbcoref.evaluation.gap import score_answers
from kbcoref.formats.gap_answers import gap_answers
from kbcoref.inputs import GapQuestion, InputDocument
from tests.evaluation.support import result, span


def question(text, name="Ann", answers=None):
    return GapQuestion(span(text, "She"), span(text, name), span(text, "Eve"), answers)


@pytest.mark.parametrize(
    ("mention", "name", "expected"),
    [
        ("Ann", "Ann", True),
        ("*Ann 's", "Ann", True),
        ("young Dr. Ann Lee", "Ann Lee", True),
        ("Ann *Lee , who sang", "Ann Lee", True),
        ("Ann van Dam", "Ann", True),
        ("my *daughter , Ann", "Ann", True),
        ("my *daughter , Ann 's friend", "Ann", False),
        ("Ann's sister", "Ann", False),
        ("Ann's Kate", "Ann", False),
        ("Ann 's sister Kate", "Ann", False),
        ("the Ann Lee biographer", "Ann Lee", False),
        ("a *friend of Ann", "Ann", False),
    ],
)
def test_a_mention_must_be_the_name_and_not_merely_hold_it(mention, name, expected):
    text = f"Eve saw {mention.replace('*', '')} . She left."
    assert gap_answers(question(text, name), result(text, [mention, "She"])) == (expected, False)


def test_a_coordination_is_not_its_first_member():
    text = "Ann and Eve met. She left."
    found = result(text, ["*Ann and Eve", "She"])
    mentions = found.chains[0].mentions
    mentions[0] = replace(mentions[0], attributes=(Attribute("number", "plural", "grammar"),))
    assert gap_answers(question(text), found) == (False, False)


def test_only_the_pronouns_own_chain_answers():
    text = "Ann met Eve. She thanked her."
    assert gap_answers(question(text), result(text, ["Ann", "her"])) == (False, False)
    assert gap_answers(question(text), result(text, ["Ann", "her"], ["Eve", "She"])) == (False, True)


def test_choosing_both_names_costs_precision():
    text = "Ann met Eve. She left."
    row = InputDocument("row", text, question=question(text, answers=(True, False)))
    scores = score_answers(row, gap_answers(row.question, result(text, ["Ann", "Eve", "She"])))
    assert scores["gap"] == scores["gap_feminine"] == pytest.approx((1, 0.5, 2 / 3))
    assert scores["gap_masculine"].f1 == 0
