from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.clusters.clustering import Match
from kbcoref.clusters.scheme import apply_scheme
from tests.support import parse, pipeline, resolve

WORDS = parse("Cats, dogs, hens, owls, pigs, cows, rats and bees slept.")
NUMBERS = st.integers(0, 7)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.tuples(NUMBERS, NUMBERS, st.sampled_from(["acronym", "predicate"])), max_size=10))
def test_every_kept_mention_but_the_first_links_into_its_own_chain(pairs):
    context = pipeline().prepare(WORDS)
    for one, other, rule in pairs:
        mention, antecedent = context.candidates[one], context.candidates[other]
        if context.clusters.may_merge(mention, antecedent):
            context.clusters.merge(Match(mention, antecedent, rule, sieve="precise-constructs"))
    dropped = {match.mention for match in context.clusters.matches if match.rule == "predicate"}
    kept = [
        [mention for mention in context.candidates if mention in c.mentions and mention not in dropped]
        for c in context.clusters
    ]
    groups = apply_scheme(context, ())
    assert [group.mentions for group in groups] == [mentions for mentions in kept if len(mentions) > 1]
    for group in groups:
        first, *others = group.mentions
        assert set(group.matches) == set(others)
        for mention in others:
            for _ in group.mentions:
                mention = mention if mention is first else group.matches[mention].antecedent
            assert mention is first


def texts(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def test_an_apposition_is_one_mention_or_two(engine):
    text = "Ian Roe, a teacher, won. He wept."
    assert texts(resolve(text, engine=engine)) == [["Ian Roe, a teacher", "He"]]
    assert texts(resolve(text, scheme="full", engine=engine)) == [["Ian Roe", "a teacher", "He"]]


def test_a_link_through_a_dropped_predicate_keeps_its_own_reason():
    [chain] = resolve("Zentrix is a small brewery. The brewery grew.").chains
    assert [mention.text for mention in chain.mentions] == ["Zentrix", "The brewery"]
    link = chain.mentions[1].link
    assert (link.antecedent, link.sieve) == (chain.mentions[0].span, "strict-head-a")


def test_singletons_are_mentions_and_never_filtered_candidates(engine):
    text = "It is clear that the kitchen table broke."
    assert texts(resolve(text, engine=engine)) == []
    assert texts(resolve(text, singletons=True, engine=engine)) == [["the kitchen table"]]
