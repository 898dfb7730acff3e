import pytest

from kbcoref.mentions.roles import own_salience
from kbcoref.pronouns.lappin_leass import salience_table
from tests import support
from tests.pronouns.helpers import find, link, prepare, search


@pytest.mark.parametrize(
    ("text", "words", "weight"),
    [
        ("The farmer sold a lamb.", "The farmer", 100 + 80 + 50 + 80),
        ("There is a lamb.", "a lamb", 100 + 70 + 50 + 80),
        ("The farmer sold a lamb.", "a lamb", 100 + 50 + 50 + 80),
        ("The farmer gave the girl a lamb.", "the girl", 100 + 40 + 50 + 80),
        ("The farmer slept in the barn.", "the barn", 100 + 40 + 50 + 80),
        ("In the barn, the farmer slept.", "the barn", 100 + 40 + 80),
        ("The roof of the barn is wet.", "the barn", 100 + 50),
    ],
)
def test_initial_weights(text, words, weight):
    assert own_salience(find(prepare(text), words)) == weight


def weights(text, pronoun):
    found = search(text, "exact-string")
    return {row.candidate.text: row.weight for row in salience_table(found, find(found.context, pronoun))}


def test_weights_halve_with_each_sentence():
    table = weights("Helen sang. Laura danced. We thanked her.", "her")
    assert (table["Laura"], table["Helen"]) == (50 + 40 + 25 + 40, 25 + 20 + 12 + 20)


def test_a_class_adds_up_across_sentences_but_earns_a_factor_once_in_each():
    assert weights("Laura sang. Laura danced. We thanked her.", "her")["Laura"] == 155 + 77
    assert weights("Laura sang and Laura danced. We thanked her.", "her")["Laura"] == 155


def test_parallelism_adds_35():
    assert weights("Laura sang. She left.", "She")["Laura"] == 155 + 35


def test_cataphora_costs_175():
    assert weights("When we thanked her, Laura smiled.", "her")["Laura"] == 310 - 175


def test_four_sentences_are_kept():
    near, far = ("[Laura|1] knocked. " + "Rain fell. " * gap + "[She|{}] left." for gap in (3, 4))
    support.check(near.format(1), pronouns="lappin-leass")
    support.check(far.format(0), pronouns="lappin-leass")


def test_a_tie_goes_to_the_nearest():
    assert link("Helen sang and Laura danced. She left.", "She", pronouns="lappin-leass")[0] == "Laura"


def test_the_heaviest_binder_takes_a_reflexive():
    antecedent, rule, _ = link("Laura told Susan about herself.", "herself", pronouns="lappin-leass")
    assert (antecedent, rule) == ("Laura", "lappin-leass-reflexive")


def test_the_explanation_is_the_table():
    _, _, facts = link("Laura met Susan. She waved.", "She", pronouns="lappin-leass")
    assert facts[0] == (
        'chosen: "Laura" weighs 190 '
        "(1 back: sentence recency 50, subject 40, non-adverbial 25, head noun 40; parallel role 35)"
    )
    assert facts[1].startswith('lighter: "Susan" weighs 140')
