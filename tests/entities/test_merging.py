import random

import pytest

import kbcoref
from kbcoref import find_entities
from kbcoref.inputs import InputDocument
from tests.support import pipeline


def results(texts, **options):
    resolve = pipeline(singletons=True, **options)
    return [resolve(InputDocument(f"{number}.txt", text)) for number, text in enumerate(texts)]


def bearers(word, *texts, **options):
    return [e for e in find_entities(results(texts, **options)) if word in " ".join([e.name, *e.other_names])]


@pytest.mark.parametrize(
    ("word", "one", "other", "reason"),
    [
        ("Brit", "Britain voted.", "The United Kingdom voted.", "both are wikidata:Q145"),
        ("Quorvex", "Quorvex Ltd makes valves.", "We sued Quorvex Limited.", "the same name"),
        ("Brandt", "Dr Ilse Brandt spoke.", "We thanked Brandt.", "Brandt is short for Ilse Brandt"),
        ("Zamora", "We met José Zamora.", "We met Jose A. Zamora.", "the same name"),
        ("Rail", "The Union of Rail Workers struck.", "The URW struck.", "URW is short for"),
        ("Oakes", "Frederick Oakes lives in Leeds.", "Fred Oakes left Leeds.", "is a form of"),
        ("Smith", "John Smith, a mayor, toured Leeds.", "John Smith, a lawyer, left Leeds.", "share 1 other"),
    ],
)
def test_one_thing_in_two_documents_is_one_entity(word, one, other, reason, engine):
    [entity] = bearers(word, one, other, engine=engine)
    assert {mention.document for mention in entity.mentions} == {"0.txt", "1.txt"}
    assert [reason in merge.reason for merge in entity.merges] == [True]


def test_one_wrong_chain_does_not_spread():
    texts = ["Tom Oakes met Ivo Brandt.", "Tom Oakes paints.", "Tom Oakes sings.", "Ivo Brandt rows."]
    same = [{"same": [{"start": 0, "end": 9}, {"start": 14, "end": 24}]}]
    wrong = kbcoref.resolve({"id": "0.txt", "text": texts[0]}, engine="sieves", corrections=same)
    assert len(find_entities([wrong, *results(texts)[1:]])) == 2


@pytest.mark.parametrize(
    ("word", "texts"),
    [
        ("Smith", ["John Smith, a plumber in Leeds, won.", "John Smith, a surgeon in Boston, lost."]),
        ("Oakes", ["Tom Oakes (born 1931) paints.", "Tom Oakes (born 1987) paints."]),
        ("Oakes", ["We met Tom A. Oakes.", "We met Tom B. Oakes."]),
        ("Brandt", ["Ms Ilse Brandt spoke.", "Mr Brandt spoke."]),
        ("Brandt", ["Ilse Brandt spoke.", "Karl Brandtner met Otto Brandt.", "We thanked Brandt."]),
        ("Quorvex", ["Quorvex Tools Ltd makes saws.", "Quorvex Foods Ltd makes soup."]),
    ],
)
def test_namesakes_stay_apart(word, texts, engine):
    found = bearers(word, *texts, engine=engine)
    assert all(len({mention.document for mention in entity.mentions}) == 1 for entity in found)
    assert len({entity.id for entity in found}) == len(found) >= len(texts)


def test_the_lexicon_joins_names_that_share_nothing():
    lexicon = {"Helen Ward": {"aliases": ["Nell"], "id": "crm:7"}}
    [entity] = find_entities(results(["Helen Ward sailed.", "We met Nell."], lexicon=lexicon))
    assert (entity.id, entity.name, entity.other_names) == ("crm:7", "Helen Ward", ("Nell",))


def test_ids_depend_neither_on_order_nor_on_added_documents():
    texts = [
        "Dr Ilse Brandt joined Quorvex Ltd. She runs the lab.",
        "John Smith, a plumber in Leeds, won.",
        "Brandt left Quorvex Limited.",
        "John Smith, a surgeon in Boston, lost.",
    ]
    resolved = results(texts)
    whole = find_entities(resolved)
    for seed in range(5):
        assert find_entities(random.Random(seed).sample(resolved, len(resolved))) == whole
    now = {mention: entity.id for entity in whole for mention in entity.mentions}
    before = {mention: entity.id for entity in find_entities(resolved[:2]) for mention in entity.mentions}
    # A plain id is given up when a namesake comes, and is never passed on.
    assert {now[mention] for mention, old in before.items() if old != "local:john-smith"} < {*before.values()}
    assert "local:ilse-brandt" in now.values() and "local:john-smith" not in now.values()
