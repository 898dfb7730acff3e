"""What holds whichever algorithm is chosen."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.clusters.clustering import Match
from kbcoref.options import DEFAULT_ENGINE, PRONOUN_ALGORITHMS
from kbcoref.sieves.pronouns import ALGORITHMS
from tests import support
from tests.pronouns.helpers import find, link, search

every_algorithm = pytest.mark.parametrize("algorithm", PRONOUN_ALGORITHMS)


def test_every_option_has_an_algorithm():
    assert tuple(ALGORITHMS) == PRONOUN_ALGORITHMS


@pytest.mark.parametrize(
    "options",
    [*({"pronouns": name} for name in PRONOUN_ALGORITHMS), {"engine": DEFAULT_ENGINE}],
    ids=[*PRONOUN_ALGORITHMS, "default"],
)
@pytest.mark.parametrize(
    "marked",
    [
        "[Laura|1] met [Paul|2]. [He|2] thanked [her|1].",
        "[The farmer|1] counted [the lambs|2]. [They|2] were asleep.",
        "[Laura|1] opened [the parcel|2]. [It|2] was empty.",
        "[Laura|1] thanked [her|2].",
        "[Laura|1] said that [Susan|2] talked to [herself|2].",
        "[I|1] rang the bell. [She|2] was out.",
        "[The welder|1] said that [she|1] was ready.",
    ],
)
def test_agreement_and_binding(options, marked):
    support.check(marked, **options)


@every_algorithm
def test_binding_holds_for_the_whole_chain(algorithm):
    support.check("[Laura|1] sat down. [She|1] greeted [her|2].", pronouns=algorithm)


@every_algorithm
def test_a_link_shows_the_knowledge_that_decided_it(algorithm):
    _, _, facts = link("Laura met Paul. He waved.", "He", pronouns=algorithm)
    assert any("Paul" in fact and " male" in fact for fact in facts)
    assert any("Laura" in fact and "female" in fact for fact in facts)
    _, _, facts = link("Laura met Paul. He waved.", "He", pronouns=algorithm, knowledge=False)
    assert not any("male" in fact for fact in facts)


def test_a_pronoun_does_not_join_two_named_chains():
    found = search("Laura Finch knocked. She waited for a while. Susan Reed left.")
    other, pronoun, name = (find(found.context, words) for words in ("Laura Finch", "She", "Susan Reed"))
    assert found.obstacle(pronoun, other) is None
    found.clusters.merge(Match(pronoun, name, "speaker"))
    assert found.obstacle(pronoun, other) == "the pronoun's chain has another name"


def test_stanford_looks_three_sentences_back():
    near, far = ("[Laura|1] knocked. " + "Rain fell. " * gap + "[She|{}] left." for gap in (2, 3))
    support.check(near.format(1), pronouns="stanford")
    support.check(far.format(0), pronouns="stanford")


def test_stanford_prefers_the_nearest_sentence_and_then_the_subject():
    antecedent, rule, _ = link("Helen sang. Laura met Susan. She waved.", "She", pronouns="stanford")
    assert (antecedent, rule) == ("Laura", "stanford-earlier-sentence")


_WORDS = 'Laura Paul he her his it they himself the dog saw said that and of with who , . " ( is'.split()


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(_WORDS), max_size=30))
def test_any_words_give_links_with_reasons(words):
    parse = support.parse(" ".join(words))
    for algorithm in PRONOUN_ALGORITHMS:
        for chain in support.pipeline(pronouns=algorithm).resolve("test", parse).chains:
            assert all(m.link.evidence for m in chain.mentions if m.link and m.link.sieve == "pronouns")


@pytest.mark.parametrize(
    "marked", ["When [he|1] fell ill, [the baker|1] stayed home.", "[He|1] fell ill, so [a nurse|2] came."]
)
def test_only_a_subordinate_clause_points_ahead(marked):
    support.check(marked)
