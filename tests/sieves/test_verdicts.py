import json
import re
from pathlib import Path

import pytest

from kbcoref.clusters import confidence
from kbcoref.clusters.verdicts import FAMILIES, GROUNDS
from kbcoref.errors import ModelError
from kbcoref.options import DEFAULT_PRONOUNS, PRONOUN_ALGORITHMS, SIEVE_NAMES
from kbcoref.pronouns import salience
from kbcoref.sieves import table, verdicts
from tests.ranker.support import STORY, described
from tests.support import parse, pipeline


def inputs():
    _, features = described(STORY)
    return features.mentions.tolist(), features.pairs.values.tolist()


def test_every_measured_rule_of_the_default_sieves_has_a_ground():
    measured = json.loads(Path(confidence.__file__).with_name(confidence.TABLE_NAME).read_text())["sieves"]
    others = tuple(name for name in PRONOUN_ALGORITHMS if name != DEFAULT_PRONOUNS)
    rules = [
        (sieve, rule)
        for sieve in measured.keys() - {"story"}
        for rule in measured[sieve]["rules"]
        if not rule.startswith(others)
    ]
    assert {verdicts.ground_of(*rule) for rule in rules} <= set(GROUNDS.values())


def test_a_rule_too_rare_to_be_measured_has_a_ground_too():
    sources = [*Path(table.__file__).parent.glob("*.py"), Path(salience.__file__)]
    written = {name for path in sources for name in re.findall(r'"([a-z]+(?:-[a-z]+)+)"', path.read_text())}
    rules = written - {*SIEVE_NAMES, *PRONOUN_ALGORITHMS, *FAMILIES}
    renamed = {rule for _, rule in verdicts._OTHER_GROUNDS}
    assert rules - renamed - {name.partition("/")[2] for name in GROUNDS} == set()


def test_measuring_the_rules_again_does_not_change_the_rankers_input(monkeypatch):
    before = inputs()
    monkeypatch.setattr(table, "confidence", lambda sieve, rule: 0.01)
    assert inputs() == before


def test_a_renamed_rule_must_name_its_ground_and_then_changes_nothing(monkeypatch):
    before, sieve = inputs(), table.SIEVES["proper-head"]

    def renamed(context):
        for match in sieve(context):
            match.rule = "family-name"
            yield match

    monkeypatch.setitem(table.SIEVES, "proper-head", renamed)
    with pytest.raises(ModelError, match="no ground for the rule 'family-name'"):
        inputs()
    monkeypatch.setitem(verdicts._OTHER_GROUNDS, ("proper-head", "family-name"), "name-end/surname")
    assert inputs() == before


def test_the_speakers_links_and_bans_are_recorded():
    found = verdicts.verdicts_of(pipeline().run_sieves(parse('"I trust him," said Tom.')))
    assert [{match.mention.text, match.antecedent.text} for match in found.sure_speakers] == [{"I", "Tom"}]
    assert {"Tom", "him"} in [{ban.one.text, ban.other.text} for ban in found.bans]
