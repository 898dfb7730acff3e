"""The decoder alone, on proposals made by hand."""

from kbcoref.clusters.clustering import Ban, Match
from kbcoref.clusters.decoding import decide
from kbcoref.clusters.proposals import Proposals, Ranking, Side
from tests.support import parse, pipeline

CONTEXT = pipeline().prepare(parse("A cup fell. A jug broke. A pot cracked. It leaked."))
CUP, JUG, POT, IT = CONTEXT.mentions


def chain_of_it(*proposers):
    return set(decide(CONTEXT, proposers).clusters[IT].mentions) - {IT}


def scored(new=0.1, **more):
    return Proposals(rankings=[Ranking(IT, [(POT, 0.4), (JUG, 0.3), (CUP, 0.2)], new)], **more)


def test_the_likeliest_wins_unless_nothing_is_likelier():
    assert chain_of_it(scored()) == {POT}
    assert chain_of_it(scored(new=0.5)) == set()


def test_a_chain_is_as_likely_as_its_members_together():
    assert chain_of_it(Proposals([Match(JUG, CUP, "test")]), scored()) == {CUP, JUG}


def test_each_kind_of_cannot_link_gives_way_to_the_next_best():
    assert chain_of_it(scored(bans=[Ban(IT, POT, False)])) == {JUG}
    assert chain_of_it(Proposals(sides=[Side(IT, "?", 1), Side(POT, "?", 2)]), scored()) == {JUG}
    assert chain_of_it(Proposals(forbids=lambda _, antecedent: antecedent is POT), scored()) == {JUG}


def test_a_final_link_silences_later_proposers():
    assert chain_of_it(Proposals([Match(IT, CUP, "test", is_final=True)]), scored()) == {CUP}
    assert chain_of_it(Proposals([Match(IT, CUP, "test")]), scored()) == {CUP, POT}


def test_the_sieves_working_copy_is_left_alone():
    chain_of_it(scored())
    assert CONTEXT.clusters.matches == []
