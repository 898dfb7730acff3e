"""A cache, weights, results and corrections that earlier releases wrote go on working."""

import json
from importlib.util import find_spec

import pytest

import kbcoref
from kbcoref.archives import load_arrays, save_arrays, take_header, with_prefix
from kbcoref.spacy_model import states
from tests.released.observing import HERE, links, promised, run
from tests.support import medium_model, require

FILES = HERE / "files-0.2.0"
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


def test_a_saved_result_opens_whole():
    saved = json.loads((FILES / "result.json").read_bytes())
    [result] = kbcoref.read_results(FILES / "result.json")
    assert (result.text, result.resolved_text) == (saved["text"], saved["resolved_text"])
    for chain, before in zip(result.chains, saved["chains"], strict=True):
        assert (chain.name, chain.type) == (before["name"], before["type"])
        assert [(m.start, m.end, m.link and m.link.rule) for m in chain.mentions] == [
            (m["start"], m["end"], m["link"] and m["link"]["rule"]) for m in before["mentions"]
        ]
    assert [one.speaker.name for one in result.quotations] == ["Thomas Hill"]


def test_a_saved_result_gives_the_same_entities():
    before = map(json.loads, (FILES / "entities.json").read_text(encoding="utf-8").splitlines())
    now = map(json.loads, run("entities", FILES / "result.json", "--to", "json").splitlines())
    for entity, earlier in zip(now, before, strict=True):
        assert {field: entity[field] for field in earlier} == earlier


def test_saved_corrections_still_hold():
    arguments = FILES / "note.txt", "--corrections", FILES / "corrections.json", "--to", "json"
    chains = {
        c["name"]: [m["text"] for m in c["mentions"]]
        for c in json.loads(run("resolve", *arguments))["chains"]
    }
    assert "her" in chains["Ann Lee"] and "Tom Hill" in chains["Thomas Hill"]
    assert "the firm" not in chains.get("Britain", [])


@pytest.mark.parametrize("engine", ["hybrid", "accurate"])
@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_the_weights_give_the_same_links(release, engine, tmp_path):
    require(engine == "hybrid" or find_spec("safetensors"), "needs the extra [accurate]")
    medium_model()
    path = HERE / "weights" / f"{engine}.npz" if release == "0.1.0" else as_users_file(engine, tmp_path)
    stored = path.read_bytes()
    resolver = kbcoref.Resolver(engine=engine, weights=path)
    before = promised("weights", release)[engine]
    assert {text: links(resolver.resolve(text)) for text in before} == before
    assert path.read_bytes() == stored


def as_users_file(engine, folder):
    """`kbcoref train` of 0.2.0 put the encoder into the one file. The shipped weights kept it apart."""
    arrays = load_arrays(HERE / "weights/0.2.0" / f"{engine}.npz")
    header = {name: value for name, value in take_header(arrays).items() if name != "encoder"}
    encoder = load_arrays(HERE / "weights/0.2.0" / f"{engine}.encoder.npz")
    save_arrays(folder / "mine.npz", arrays | with_prefix("encoder/", encoder), header)
    return folder / "mine.npz"


def test_weights_that_read_spacys_model_say_so_where_it_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(states, "MEDIUM_MODEL", "en_absent_model")
    monkeypatch.setattr(states, "medium_model", states.medium_model.__wrapped__)
    with pytest.raises(
        kbcoref.KbcorefError, match=r"hybrid\.npz were trained on .*spaCy model.*spacy download"
    ):
        kbcoref.Resolver(weights=HERE / "weights/hybrid.npz")
