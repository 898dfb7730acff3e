"""Real files from each source."""

import pytest

from kbcoref.cache_build.sources.sparql import read_results
from tests.cache_build.support import Built


@pytest.fixture
def samples(shared):
    return shared / "knowledge/samples"


# For each file: a name in it, and what its record must say. None for those with little or nothing of use.
EXPECTED = {
    "freebase-rdf/freebase_test*": ("Pulska yo", "class", "single"),
    "freebase-rdf/united_kingdom*": ("Britain", "class", "country"),
    "freebase-rdf/sample_RDF*": ("Shawn Carter", "gender", "male"),
    "freebase-rdf/sample_freebase*": None,
    "wikidata-json/1000*": ("Dag Hammarskjold", "gender", "male"),
    "wikidata-json/Q31*": ("Belgium", "demonym", "Belgian"),
    "wikidata-json/dump-head*": ("Kazakhstan", "entity-type", "place"),
    "wikidata-json/sample*": ("Laos", "entity-type", "place"),
    "wikidata-json/wbget*": ("Douglas Adams", "class", "wikidata:Q5"),
    "wikidata-json/wd_*": ("Douglas N. Adams", "citizenship", "wikidata:Q145"),
    "wikidata-rdf/*full*": ("DNA", "label", "Douglas Adams"),
    "wikidata-rdf/*truthy*": ("Douglas Adams", "full-name", "Douglas Noël Adams"),
    "wikidata-rdf/Q3*": None,
    "wikidata-rdf/Q42*": ("Douglas Adams", "gender", "male"),
    "wikidata-rdf/Q513*": ("Chomolungma", "label", "Mount Everest"),
    "wikidata-rdf/small*": None,
    "wikipedia-xml/dbpedia*": ("Angela Merkel", "category", "chancellor"),
    "wikipedia-xml/enwiki*": ("ANSI", "entity-type", "organization"),
}


@pytest.mark.parametrize(("pattern", "expected"), EXPECTED.items())
def test_each_sample_dump_is_read(samples, cache, pattern, expected):
    [dump] = samples.glob(pattern)
    built = Built(cache, dump)
    assert not built.errors
    if expected:
        name, kind, value = expected
        assert value in built.store.named(name)[0].values(kind)
    else:
        assert not built.heard.warnings


@pytest.mark.parametrize("item", ["Q42", "Q8413"])
def test_json_and_turtle_agree(samples, tmp_path, item):
    one, other = (
        Built(tmp_path / form, samples / f"wikidata-json-ttl-pairs/{item}.{form}.gz").store.get(
            f"wikidata:{item}"
        )
        for form in ("json", "ttl")
    )
    # Only the Turtle lists the items that were merged into this one.
    other.same_as = [same for same in other.same_as if not same.startswith("wikidata:")]
    assert one == other and one.values("occupation") and len(one.same_as) == 2


def test_the_query_services_own_answers_are_understood(samples):
    answers = {path.name: read_results(path.read_bytes()) for path in samples.glob("wdqs-sparql-json/*.json")}
    assert len(answers) == 5 and all(answers.values())
    assert answers["single_var_sparql_results.json"][0]["genre"][0].startswith(
        "http://www.wikidata.org/entity/Q"
    )
