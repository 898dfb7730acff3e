import pytest

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.clustering import Clustering, Match
from kbcoref.clusters.people import names_conflict, names_differ
from kbcoref.english.attributes import FEMALE, GUESS, MALE, PARSER_LABEL, STATED, AttributeValue
from kbcoref.mentions.candidate import NOUN, CandidateMention
from tests.support import parse, pipeline


def pooled(*groups):
    """One cluster for each list of (gender, rank)."""
    made = [
        [
            CandidateMention(None, 0, 0, NOUN, "", gender=AttributeValue(*attribute, "text"))
            for attribute in group
        ]
        for group in groups
    ]
    mentions = [mention for group in made for mention in group]
    for index, mention in enumerate(mentions):
        mention.index = index
    clusters = Clustering(mentions)
    for first, *others in made:
        for mention in others:
            clusters.merge(Match(mention, first, "test"))
    return [clusters[group[0]] for group in made]


def test_a_higher_rank_overrules_a_lower():
    chain, he, she = pooled([(MALE, GUESS), (FEMALE, STATED)], [(MALE, STATED)], [(FEMALE, STATED)])
    assert (clash(chain, he), clash(chain, she)) == ("gender", None)


def test_weak_traits_can_be_ignored():
    label, she = pooled([(MALE, PARSER_LABEL)], [(FEMALE, STATED)])
    assert (clash(label, she), clash(label, she, GUESS)) == ("gender", None)


def test_a_stray_pronoun_does_not_change_a_chains_gender():
    man, she = pooled([(MALE, STATED), (FEMALE, STATED), (MALE, STATED), (MALE, STATED)], [(FEMALE, STATED)])
    assert clash(man, she) == "gender"


def ends(text):
    context = pipeline().prepare(parse(text))
    return context.clusters[context.mentions[0]], context.clusters[context.mentions[-1]], context.knowledge


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The team said that they won.", None),
        ("The table fell when they left.", "number"),
        ("The dog barked when it woke.", None),
        ("The teacher left when it began.", "animacy"),
    ],
)
def test_collectives_may_be_they_and_animals_it(text, expected):
    assert clash(*ends(text)[:2]) == expected


@pytest.mark.parametrize(
    ("one", "other", "conflict", "differ"),
    [
        ("Mr. Hill", "Mrs. Hill", True, False),
        ("Mr. Hill", "Mr. Dale", True, True),
        ("Ann Hill", "Helen Hill", True, False),
        ("Robert Hill", "Bob Hill", False, False),
        ("Robert Hill", "Mr. Hill", False, False),
        ("Helen", "Robert", False, True),
    ],
)
def test_names(one, other, conflict, differ):
    arguments = ends(f"{one} met {other}.")
    assert (names_conflict(*arguments), names_differ(*arguments)) == (conflict, differ)


def test_antecedents_come_by_sentence_and_then_breadth_first():
    context = pipeline().prepare(parse("Ann left. The son of the mayor sold a car. Tom liked it."))
    order = [mention.text for mention in context.antecedents(context.mentions[-1], 1)]
    assert order == ["Tom", "The son of the mayor", "a car", "the mayor"]
