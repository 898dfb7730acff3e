import importlib.util
import re
from pathlib import Path

import pytest

from kbcoref.pronouns.salience import Option
from kbcoref.pronouns.weights import WEIGHTS
from tests import support
from tests.pronouns.helpers import link

KINDS = {
    "subject": "[Laura|1] met [Susan|2]. [She|1] waved.",
    "new subject": "[The baker|1] woke. [He|1] went out. [The driver|2] arrived. [He|2] loaded the van.",
    "parallel roles": "[Paul|1] gave [Peter|2] a book. [He|1] gave [him|2] a pen too.",
    "possessive": "[Susan|2] was asleep. [Laura|1] packed [her|1] bag.",
    "coordinated possessive": "[Susan|2] invited [Laura|1] and [her|1] brother.",
    "two plurals": "[Drivers|1] lock [[their|1] cars|2] at night to keep [them|2] safe.",
    "cataphora": "Before [she|1] left, [Maria|1] locked the door.",
    "cataphoric possessive": "In [its|1] report, [the bank|1] warned of losses.",
    "no cataphora from a main clause": "[She|1] said that [Maria|2] was ill.",
    "singular they": "[A client|1] wrote. [They|1] need an invoice.",
    "singular their": "[Someone|1] left [their|1] umbrella.",
    "no singular they for a woman": "[Mary|1] left early. [They|2] were angry.",
    "collective": "[The committee|1] met on Monday. [They|1] approved the plan.",
    "coordination": "[[Tom|2] and [Susan|3]|1] washed the car. [They|1] both got wet.",
    "animal": "[A cat|1] crept into the kitchen. [It|1] mewed all day.",
    "pronouns alone": "[She|1] lost the key, so a friend let [her|1] in.",
    "no person": "The table was old. [He|0] sighed.",
    "no person in a place": "Snow fell on Marlbury. [He|0] sighed.",
    "short cleft": "Who ate the cake? Was [it|0] the dog?",
    "no cleft": "We bought [a lamp|1]. [It|1] was a bargain.",
    "out of a quotation": '"Where is [Paul|2]?" asked [Peter|1]. [He|1] looked worried.',
    "not the speaker": '"[He|2] is late," said [Peter|1].',
    "not the hearer": '[Paul|1] was ill. "[Peter|2], have you seen [him|1]?" asked Laura.',
    "a far topic": "[Laura|1] knocked. [She|1] waited. " + "Rain fell. " * 6 + "[She|1] left.",
    "reflexive beats a name": "[Michael Reed|1] taught [herself|1] German. [She|1] was twenty.",
    "possessive beats a name": "[Michael Reed|1] published [her|1] first novel in 1928.",
    "a given name holds": "[Helen|1] borrowed [his|2] car.",
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_sentence(kind):
    support.check(KINDS[kind], pronouns="salience")


@pytest.mark.parametrize("pronoun", ["he", "she"])
@pytest.mark.parametrize("jobs", [("nurse", "mechanic"), ("mechanic", "nurse")])
def test_an_occupation_implies_no_gender(pronoun, jobs):
    support.check(f"[The {jobs[0]}|1] told [the {jobs[1]}|2] that [{pronoun}|1] would be late.")


@pytest.mark.parametrize(
    ("text", "pronoun", "rule"),
    [
        ("Laura met Paul. She waved.", "She", "he-she-clear"),
        ("We met the sister of Laura and the aunt of Susan. She bowed.", "She", "he-she-close"),
        ("The committee met. They voted.", "They", "collective-they"),
        ("A client wrote. They need an invoice.", "They", "singular-they"),
        ("Michael Reed sold her piano.", "her", "bound-possessive"),
    ],
)
def test_rules_say_how_sure_a_link_is(text, pronoun, rule):
    assert link(text, pronoun)[1] == rule


def test_the_explanation_adds_up():
    _, _, facts = link("Laura met Susan. She waved.", "She")
    total, terms = re.fullmatch(r'"Laura" scores (-?\d+): (.+)', facts[0]).groups()
    assert sum(map(int, re.findall(r"[+-]\d+", terms))) == int(total)
    assert facts[1].startswith('next best: "Susan"')


def test_fitting_rewards_the_factor_of_the_right_option():
    path = Path(__file__).parents[2] / "scripts" / "fit_pronoun_weights.py"
    spec = importlib.util.spec_from_file_location(path.stem, path)
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    options = [Option(None, ["subject"]), Option(None, ["object"])]
    table = script.fit([script.Example(0, options, [True, False], 1.0)] * 20)
    fitted = dict(zip(WEIGHTS, table[0], strict=True))
    assert fitted["subject"] > fitted["possessor"] == 0 > fitted["object"]
