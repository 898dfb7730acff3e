"""Entities, their attributes and the two knowledge sieves, with a user's cache."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

from kbcoref.clusters.describing import describe_mentions
from kbcoref.errors import CacheError
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.options import Options
from tests.knowledge.world import write_world
from tests.support import check, parse, pipeline, resolve


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return write_world(tmp_path_factory.mktemp("world") / "world.db")


def entity_of(name, text, **options):
    result = resolve(text, singletons=True, **options)
    return next(chain.entity for chain in result.chains if name in [m.text for m in chain.mentions])


@pytest.mark.parametrize(
    "marked",
    [
        "[Norvair|1] hired [Dravex|2]. Passengers of [Northern Wings|1] noticed nothing.",
        "[Dravex|2] has sent a bill to [Norvair|1]. [The airline|1] refused to pay.",
        "[Norvair|1] has written to [Dravex|2]. [The carrier|1] wanted damages.",
        "[Norvair|1] sued [Dravex|2]. [The German company|2] refused to pay.",
        "[Dravex|2] sued [Kelbank|1]. [The bank|1] refused to pay.",
        "[Marco Bellandi|2] met [Ingrid Halvorsen|1]. [The scientist|1] was late.",
        "[Ingrid Halvorsen|1] met [Marco Bellandi|2]. [The actor|2] was late.",
        "[Ingrid Halvorsen|1] met [Marco Bellandi|2]. [The Italian|2] was late.",
        "[Norvair and Sudair|1] agreed on fares. [The two airlines|1] were fined.",
        "[Bellandi|2] phoned [Halvorsen|1] at noon. [She|1] was asleep.",
        "[Henry Ashgrove|1] wrote to [Marco Bellandi|2]. [She|1] wanted advice.",
        "[Henry Ashgrove|1] sold many books. Few readers had heard of [Lucy Anne Marsh|1].",
    ],
)
def test_links_that_only_the_cache_decides(cache, marked, engine):
    check(marked, cache=cache, engine=engine)
    with pytest.raises(AssertionError):  # by the sieves: a ranker may guess right
        check(marked, cache=cache, starter_only=True)


@pytest.mark.parametrize(
    "marked",
    [
        "[Norvair|1] cut fares. [Sudair|2] did not.",
        "[Norvair|1] cut fares. [The other airline|2] did not.",
        "[Norvair|1] cut fares. [An airline|2] must make money.",
        "[Norvair|1] sued [the airline|2].",
        "[Dravex|1] made a profit. [The French company|2] made a loss.",
        "[Marco Bellandi|1] thanked [Tony Reed|2]. [Tony|2] had cooked.",
        "[Marco Bellandi|1] arrived at six. [Tony|2] was still cooking.",
        "We met [the Torvi|1] and [the Malku|2].",
        "[Mr Halvorsen|1] mends our pipes. [Halvorsen|1] says that [he|1] is busy.",
        "[Halvorsen|1] cut [himself|1] on our fence. [He|1] went home.",
        "[Norvair|1] is a bakery in Leeds. [Norvair|1] opened in May. [The airline|2] closed.",
    ],
)
def test_the_cache_does_not_overreach(cache, marked, engine):
    check(marked, cache=cache, engine=engine)


def test_a_chain_has_its_entity_even_without_the_alias_sieve(cache):
    entity = entity_of("Norvair", "Norvair lost its licence.", cache=cache, sieves="pronouns")
    assert (entity.id, entity.label, entity.types) == ("wikidata:Q9000010", "Norvair", ("airline",))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Halvorsen", "Greta Halvorsen runs a shop. Halvorsen likes it."),
        ("Tom Varga", "Tom Varga went home."),
        ("ZB", "We wrote to ZB yesterday."),
        ("Norvair", "Norvair is a village. We stayed in Norvair."),
    ],
)
def test_a_doubtful_name_gets_no_entity(cache, name, text, engine):
    assert entity_of(name, text, cache=cache, engine=engine) is None


def test_a_known_persons_surname_is_not_the_country(cache, engine):
    assert (
        entity_of("Norway", "Anselm Norway wrote odes. Norway died.", cache=cache, engine=engine).label
        == "Anselm Norway"
    )


def test_a_stated_noun_chooses_between_namesakes(cache, engine):
    entity = entity_of("Tom Varga", "Tom Varga is a boxer.", cache=cache, engine=engine)
    assert entity.id == "wikidata:Q9000026"


def test_a_name_that_opens_a_sentence_is_not_taken_for_a_noun(cache, engine):
    check("[Flint|1] bought [a farm|2]. [He|1] loves [it|2].", cache=cache, engine=engine)


def test_the_starters_record_joins_its_twin_but_no_mere_namesake(cache):
    text = "The Red Cross sent boats up the Tyne."
    assert entity_of("the Tyne", text, min_entity_confidence=0.5).id.startswith("wordnet:tyne")
    assert entity_of("the Tyne", text, cache=cache).id == "wikidata:Q9000015"
    assert entity_of("The Red Cross", text, cache=cache).id == "wordnet:red_cross.n.01"


def test_a_link_shows_each_fact_with_its_source(cache):
    link = (
        resolve("Kelbank has lost money. The institution is in debt.", cache=cache).chains[0].mentions[1].link
    )
    assert link.sieve == "lexical-chain"
    assert [(fact.source, fact.fact) for fact in link.evidence] == [
        ("wikidata", "Kelbank is a bank"),
        ("wordnet", "a bank is an institution"),
    ]


@pytest.mark.parametrize(
    ("off", "sieves_left"),
    [
        ({}, {"alias", "lexical-chain"}),
        ({"knowledge": False}, set()),
        ({"without_sources": frozenset({"wikidata"})}, set()),
        ({"without_uses": frozenset({"alias"})}, {"lexical-chain"}),
        ({"without_uses": frozenset({"lexical-chain"})}, {"alias"}),
    ],
)
def test_each_source_and_use_can_be_switched_off(cache, off, sieves_left):
    result = resolve("Norvair lost money. The airline shut down. We miss Northern Wings.", cache=cache, **off)
    assert {m.link.sieve for chain in result.chains for m in chain.mentions if m.link} == sieves_left


@pytest.mark.parametrize(("off", "gender"), [((), ("female", "wikidata")), (("attributes",), None)])
def test_attributes_can_be_switched_off(cache, off, gender):
    [name] = (
        pipeline(cache=cache, without_uses=frozenset(off)).prepare(parse("Henry Ashgrove died.")).mentions
    )
    assert (name.gender and (name.gender.value, name.gender.source)) == gender


def test_the_users_cache_is_found_through_the_environment(cache, monkeypatch):
    assert labels(Knowledge(Options()), "Norvair") == []
    monkeypatch.setenv("KBCOREF_CACHE", str(cache))
    assert labels(Knowledge(Options()), "Norvair") == ["Norvair"]


def test_a_missing_cache_is_an_error_unless_knowledge_is_off(tmp_path):
    with pytest.raises(CacheError, match="no cache at"):
        Knowledge(Options(cache=tmp_path / "none.db"))
    assert not Knowledge(Options(cache=tmp_path / "none.db", knowledge=False)).has_user_cache


def test_descriptions_for_the_ranker(cache):
    context = pipeline(cache=cache).run_sieves(parse("Norvair bought a plane."))
    name, noun = describe_mentions(context)
    assert name.entity_id == "wikidata:Q9000010"
    assert name.nouns["airline"].steps == 0
    assert "hose" not in name.nouns
    assert "aircraft" in noun.nouns
    assert "helicopter" not in noun.nouns


def labels(knowledge, name):
    return [candidate.record.label for candidate in knowledge.catalogue.named(name)]


def test_knowledge_serves_threads_and_copies(cache):
    knowledge = Knowledge(Options(cache=cache))
    names = ["Norvair", "Sudair", "Dravex", "Kelbank"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: labels(knowledge, name), names)) == [[name] for name in names]
    assert labels(pickle.loads(pickle.dumps(knowledge)), "Big Green") == ["Dravex"]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_knowledge_survives_a_fork(cache):
    knowledge = Knowledge(Options(cache=cache))
    assert labels(knowledge, "Norvair") == ["Norvair"]
    forking = multiprocessing.get_context("fork")
    answers = forking.Queue()
    child = forking.Process(target=lambda: answers.put(labels(knowledge, "Big Green")))
    child.start()
    assert answers.get(timeout=60) == ["Dravex"]
    child.join()


@pytest.mark.parametrize(
    "marked",
    [
        "[King's College London|1] opened a new wing. [The King|2] cut the ribbon, and [he|2] gave a speech.",
        "[King's College London|1] opened a new wing. [It|1] has two thousand beds for students.",
    ],
)
def test_an_institution_is_not_the_person_in_its_name(marked, engine):
    check(marked, engine=engine)
