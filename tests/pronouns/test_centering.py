import pytest

from kbcoref.pronouns import centering
from kbcoref.pronouns.centering import Centres, Reading, build, forward_centres, survives, utterances
from tests import support
from tests.pronouns.helpers import find, link, prepare, search


@pytest.mark.parametrize(
    ("previous", "backward", "preferred", "expected"),
    [
        ("a", "a", "a", centering.CONTINUE),
        (None, "a", "a", centering.CONTINUE),
        ("a", "a", "b", centering.RETAIN),
        (None, "a", "b", centering.RETAIN),
        ("a", "b", "b", centering.SMOOTH_SHIFT),
        ("a", "b", "a", centering.ROUGH_SHIFT),
    ],
)
def test_the_table_of_transitions(previous, backward, preferred, expected):
    assert centering.transition(previous, backward, preferred) == expected


@pytest.mark.parametrize(
    ("text", "pronoun", "antecedent", "rule"),
    [
        ("Laura met Susan. She smiled.", "She", "Laura", "centering-continue"),
        ("Laura sang. She bowed. Paul thanked her.", "her", "She", "centering-retain"),
        ("Laura sang. Paul thanked Laura. He left.", "He", "Paul", "centering-smooth-shift"),
        ("Laura sang. Paul thanked Laura. The guards stopped him.", "him", "Paul", "centering-rough-shift"),
        ("Susan sang. Laura sold her piano.", "her", "Laura", "centering-same-utterance"),
        ("Laura sang. Rain fell. She left.", "She", "Laura", "centering-earlier-utterance"),
    ],
)
def test_each_transition_in_a_text(text, pronoun, antecedent, rule):
    assert link(text, pronoun, pronouns="centering")[:2] == (antecedent, rule)


def test_a_smooth_shift_beats_a_rough_one():
    marked = "[Laura|1] plays chess. [She|1] plays well. [Susan|2] visits [her|1]. [She|2] teases [her|1]."
    support.check(marked, pronouns="centering")
    _, _, facts = link(support.unmark(marked)[0], "She", pronouns="centering")
    assert facts[0].startswith('previous utterance: Cb = "Laura", Cf = "Susan" > "Laura"')
    assert 'chosen: "She" = "Susan", "her" = "Laura", Cb = "Susan": smooth shift' in facts
    assert 'ranked lower: "She" = "Laura", "her" = "Susan", Cb = "Susan": rough shift' in facts


def test_forward_centres_rank_by_role():
    context = prepare("In the garden, the farmer gave the girl a lamb.")
    ranked = [centre.text for centre in forward_centres(context.mentions)]
    assert ranked == ["the farmer", "a lamb", "the girl", "the garden"]


def test_each_clause_with_a_subject_is_an_utterance():
    context = prepare("When Laura met Paul, Susan wanted to leave the room.")
    found = [[mention.text for mention in utterance] for utterance in utterances(context.mentions)]
    assert found == [["Laura", "Paul"], ["Susan", "the room"]]


def test_build_then_filter_by_contra_indexing_and_by_the_constraint_on_cb():
    found = search("Laura met Susan. She thanked her.")
    laura, susan, she, her = found.context.mentions
    previous = Centres([laura, susan])
    built = build(found, [she, her], previous)
    assert len(built) == 2 * 2 * 3
    kept = [reading for reading in built if survives(found, reading, [she, her], previous)]
    assert kept == [Reading({she: laura, her: susan}, laura), Reading({she: susan, her: laura}, laura)]


def test_rule_1_wants_cb_to_be_a_pronoun_if_anything_is():
    found = search("Laura met Paul. Laura thanked him.", "exact-string")
    laura, paul, again, him = (
        find(found.context, *at) for at in [("Laura",), ("Paul",), ("Laura", 1), ("him",)]
    )
    assert not survives(found, Reading({him: paul}, laura), [again, him], Centres([laura, paul]))
    assert survives(found, Reading({him: paul}, paul), [again, him], Centres([paul, laura]))
