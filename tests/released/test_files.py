"""A cache and weights that version 0.1.0 wrote go on working."""

import json
from importlib.util import find_spec

import pytest

import kbcoref
from tests.released.observing import HERE, links, promised, run
from tests.support import require

ADDITION = """\
<http://www.wikidata.org/entity/Q900012> <http://www.w3.org/2000/01/rdf-schema#label> "Orlaith Penhallow"@en .
<http://www.wikidata.org/entity/Q900012> <http://www.wikidata.org/prop/direct/P106> <{sculptor}> .
""".format(sculptor="http://www.wikidata.org/entity/Q900002")


def look_up(name, cache):
    return json.loads(run("cache", "lookup", name, "--cache", cache, "--json"))["entities"]


def count_records(cache):
    sources = json.loads(run("cache", "info", "--cache", cache, "--json"))["user"]["sources"]
    return {source["source"]: source["records"] for source in sources}


def assert_holds_the_released_records(cache):
    for name, before in promised("cache").items():
        [entity], [entity_before] = look_up(name, cache), before["entities"]
        assert (entity["id"], entity["label"]) == (entity_before["id"], entity_before["label"])
        [record], [record_before] = entity["records"], entity_before["records"]
        assert {field: record[field] for field in record_before} == record_before


def test_the_cache_opens_whole(cache):
    assert count_records(cache) == {"wikidata": 7}
    assert_holds_the_released_records(cache)


def test_the_cache_links_names_and_is_not_written_to(cache):
    result = kbcoref.resolve("Kelmore Holdings grew last year. Brightvat now has a surplus.", cache=cache)
    assert links(result) == [[[0, "Kelmore Holdings"], [33, "Brightvat"]]]
    assert result.chains[0].entity.id == "wikidata:Q900010"
    assert cache.read_bytes() == (HERE / "cache.db").read_bytes()


def test_the_cache_can_be_extended(cache, tmp_path):
    dump = tmp_path / "addition.nt"
    dump.write_text(ADDITION)
    run("cache", "build", "--dump", dump, "--cache", cache)
    assert count_records(cache) == {"wikidata": 8}
    assert_holds_the_released_records(cache)
    [entity] = look_up("Orlaith Penhallow", cache)
    assert {"kind": "occupation", "value": "sculptor", "id": "wikidata:Q900002"} in entity["records"][0][
        "facts"
    ]


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
def test_the_weights_give_the_same_links(engine):
    require(engine == "hybrid" or find_spec("safetensors"), "needs the extra [accurate]")
    resolver = kbcoref.Resolver(engine=engine, weights=HERE / "weights" / f"{engine}.npz")
    before = promised("weights")[engine]
    assert {text: links(resolver.resolve(text)) for text in before} == before
