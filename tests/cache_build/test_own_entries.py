"""Lexicons and the user's own queries, built into a cache."""

import json
import re

import pytest

import kbcoref
from kbcoref.cache_build.sources import client, own_query
from kbcoref.errors import CacheError, InputError, UsageError
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.knowledge.store import Store
from kbcoref.options import Options
from tests.cache_build.servers import go_between, oxigraph
from tests.support import resolve

CATALOGUE = "id,name,aliases,description\nf:1,Norvair,Northern Wings,Norwegian airline\n7,Macy's Bar,,pub\n"
TEXT = "Passengers have sued Norvair. The airline paid. Everyone likes Northern Wings."
GRAPH = """@prefix : <https://x.test/> .
:1 :name "Norvair"@en, "Norvaire"@fr ; :alias "Northern Wings", "NVR" ; a :RegionalAirline .
:2 :name "Ann Hill" ; :sex "female" . :3 :name "Ann Hill" ; :about "Says \\"no\\" # often" ."""
QUERY = """# Our things
PREFIX : <https://x.test/>
SELECT ?id ?name ?alias ?type ?gender ?description WHERE {
  ?id :name ?name . OPTIONAL { ?id :alias ?alias } OPTIONAL { ?id a ?type }
  OPTIONAL { ?id :sex ?gender } OPTIONAL { ?id :about ?description } FILTER (?name != "#")
} # all of them"""


@pytest.fixture
def file(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return tmp_path / name

    return write


def lexicon_of(cache):
    return Knowledge(Options(cache=cache)).lexicon


def test_a_cached_lexicon_resolves_as_the_file_does(cache, file):
    catalogue = file("a.csv", CATALOGUE)
    assert kbcoref.build_cache(cache, lexicon=catalogue) == {"lexicon": 2}
    result = resolve(TEXT, cache=cache)
    assert result == resolve(TEXT, lexicon=catalogue)
    assert [(chain.entity.id, len(chain.mentions)) for chain in result.chains] == [("f:1", 3)]
    assert next(lexicon_of(cache).names_in(["Macy", "'s", "Bar"], [False, True, False], False))[:2] == (
        0,
        2,
    )
    assert kbcoref.build_cache(cache, lexicon=catalogue) == {}


def test_a_given_lexicon_outranks_the_cached_one(cache, file):
    kbcoref.build_cache(cache, lexicon=file("a.csv", CATALOGUE))
    lexicon = Knowledge(Options(cache=cache, lexicon={"Norvair": {"id": "mine:1"}})).lexicon
    assert [lexicon.find(name).entity.id for name in ("Norvair", "Macy's Bar")] == ["mine:1", "lexicon:7"]


def test_a_file_replaces_its_own_entries_and_adds_to_those_of_others(cache, file):
    kbcoref.build_cache(cache, lexicon=file("a.csv", CATALOGUE))
    kbcoref.build_cache(cache, lexicon=file("a.csv", "id,name,alias\nf:1,Norvair,NVR\n"))
    kbcoref.build_cache(cache, lexicon=file("b.csv", "id,name,alias\nf:1,Norvair,Big N\n"))
    found = [bool(lexicon_of(cache).find(name)) for name in ("Northern Wings", "NVR", "Big N")]
    assert found == [False, True, True]


@pytest.mark.parametrize("last_row", ["9,Eve,girl", "7,Widget,"])
def test_a_faulty_lexicon_leaves_the_cache_as_it_was(cache, file, last_row):
    kbcoref.build_cache(cache, lexicon=file("a.csv", CATALOGUE))
    with Store(cache) as store:
        before = store.query("SELECT * FROM records"), store.query("SELECT * FROM names")
        with pytest.raises(InputError, match=r"b\.csv, line 3"):
            kbcoref.build_cache(cache, lexicon=file("b.csv", f"id,name,gender\n1,Ann,f\n{last_row}\n"))
        assert (store.query("SELECT * FROM records"), store.query("SELECT * FROM names")) == before


def test_a_faulty_lexicon_makes_no_cache(cache, file):
    with pytest.raises(InputError, match="no entry"):
        kbcoref.build_cache(cache, lexicon=file("a.csv", "name\n"))
    assert not cache.exists()


def test_options_that_cannot_act_are_refused(cache, file):
    with pytest.raises(UsageError, match="Add --sparql"):
        kbcoref.build_cache(cache, query=file("q.rq", QUERY))
    with pytest.raises(UsageError, match="all kept"):
        kbcoref.build_cache(cache, lexicon=file("a.csv", CATALOGUE), top=5)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    (folder / "graph.ttl").write_text(GRAPH)
    with oxigraph(folder / "store", folder / "graph.ttl") as url:
        yield url


@pytest.fixture
def endpoint(server, monkeypatch):
    monkeypatch.setattr(client, "sleep", lambda seconds: None)
    monkeypatch.setattr(own_query, "PAGE", 4)
    with go_between(server) as between:
        yield between


def cut_short(request):
    status, body, headers = request.forward()
    answer = json.loads(body)
    del answer["results"]["bindings"][1:]
    return request.reply(status, json.dumps(answer).encode(), headers)


@pytest.mark.parametrize(
    "fault",
    [lambda request: False, cut_short, lambda request: "LIMIT 4" in request.asked and request.reply(500)],
    ids=["sound", "short pages", "failing on large pages"],
)
def test_a_query_is_read_in_pages(cache, file, endpoint, fault):
    endpoint.fault = fault
    assert kbcoref.build_cache(cache, sparql=endpoint.url, query=file("q.rq", QUERY)) == {"lexicon": 3}
    lexicon = lexicon_of(cache)
    assert lexicon.find("NVR").entity == kbcoref.Entity("https://x.test/1", "Norvair", ("regional airline",))
    assert lexicon.find("Northern Wings") == lexicon.find("NVR")
    first, second = lexicon.bearers("Ann Hill")
    assert (first.gender.noun, second.descriptions[0].noun) == ("female", 'Says "no" # often')
    assert len({re.search(r"OFFSET (\d+)", request.asked)[1] for request in endpoint.requests}) > 2


def test_a_querys_own_limit_holds(cache, file, endpoint):
    query = file("q.rq", "SELECT * { ?id <https://x.test/name> ?name } ORDER BY DESC(?id) LIMIT 2")
    assert kbcoref.build_cache(cache, sparql=endpoint.url, query=query) == {"lexicon": 2}


@pytest.mark.parametrize(
    ("query", "complaint"),
    [
        ("SELECT ?id ?name { ?id <https://x.test/none> ?name }", "found nothing. Looked for rows"),
        ("SELECT ?id ?label { ?id ?name ?label }", r"does not select \?name"),
        ("DROP ALL", "no SELECT query"),
        ("SELECT ?id ?name { ?id unknown:name ?name }", "HTTP 400.*any query of your own.*as it was"),
    ],
)
def test_a_faulty_query_is_named_and_makes_no_cache(cache, file, endpoint, query, complaint):
    with pytest.raises((InputError, CacheError), match=rf"q\.rq.*{complaint}"):
        kbcoref.build_cache(cache, sparql=endpoint.url, query=file("q.rq", query))
    assert not cache.exists()


def test_a_server_that_fails_halfway_stores_nothing(cache, file, endpoint):
    endpoint.fault = lambda request: "OFFSET 0" not in request.asked and request.reply(500)
    with pytest.raises(CacheError, match="no usable answer"):
        kbcoref.build_cache(cache, sparql=endpoint.url, query=file("q.rq", QUERY))
    assert not cache.exists()
