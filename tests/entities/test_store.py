"""The store of entities, from Python."""

import json
import os
import random
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import kbcoref
from kbcoref import EntityStore, KbcorefError, Quotation, Speaker
from kbcoref.entities.store import adding
from tests.entities import killing
from tests.entities.making import place, result

pytestmark = pytest.mark.filterwarnings("ignore:.*quite different text")

SURGEON = result("surgeon", "[Owen Marsh|person surgeon] operated.")
KEEPER = result("keeper", "[Owen Marsh|person goalkeeper] dived.")
PLAIN = result("plain", "[Owen Marsh|person] waved.")
GLASS = result("glass", "[Dalby Glass|organization] grew. [Dalby Glass|organization] hired.")
WORKS = result("works", "[The Furnace Works|organization] shut.")
MARSH = "local:owen-marsh"


@pytest.fixture
def store(tmp_path):
    with EntityStore(tmp_path / "graph.db") as opened:
        yield opened
        assert_whole(opened)


def query(store, sql):
    with closing(sqlite3.connect(getattr(store, "path", store))) as database:
        return database.execute(sql).fetchall()


def assert_whole(store):
    """The public tables agree with each other, with the inner ones and with their search indexes."""
    assert query(store, "PRAGMA foreign_key_check") == []
    counted = "SELECT entity, count(*), count(DISTINCT document) FROM mentions GROUP BY entity"
    assert query(store, counted) == query(store, "SELECT id, mentions, documents FROM entities ORDER BY id")
    inner = "SELECT id, sum(mentions), count(*) - 1 FROM _chains JOIN _things t ON t.number = thing"
    merges = "SELECT id, mentions, (SELECT count(*) FROM merges WHERE entity = e.id) FROM entities e"
    assert query(store, f"{inner} WHERE NOT is_dropped GROUP BY id") == query(store, f"{merges} ORDER BY id")
    assert query(store, "SELECT * FROM redirects WHERE entity IN (SELECT id FROM redirects)") == []
    for table in ("entities_fts", "mentions_fts", "quotations_fts"):
        query(store, f"INSERT INTO {table} ({table}, rank) VALUES ('integrity-check', 1)")
    store.doubts()


def id_of(store, document, number=0):
    entity = store.identify(document).chains[number].entity
    return entity and entity.id


def test_a_new_store_holds_what_is_found_without_one(store):
    talk = result("talk", '[Ida Voss|person] told [Owen Marsh|person], "Go."')
    talk = replace(talk, quotations=(Quotation(26, 31, Speaker("Ida Voss", 0), Speaker("Owen Marsh", 1)),))
    documents = [SURGEON, KEEPER, PLAIN, GLASS, talk]
    assert store.add(documents) == {"added": 5, "refreshed": 0, "unchanged": 0}
    assert store.entities() == kbcoref.find_entities(documents)
    assert store.add(documents)["unchanged"] == 5
    store.decide([{"same": ["local:dalby-glass", place(talk, 1)]}])
    assert store.entity("local:ida-voss").quotations[0].addressee == "local:dalby-glass"
    store.decide([{"drop": "local:dalby-glass"}])
    assert store.entity("local:ida-voss").quotations[0].addressee is None


def test_an_id_outlives_its_documents_and_returns_with_them(store):
    store.add([SURGEON])
    store.remove("surgeon")
    assert store.entities() == store.documents() == []
    store.add([PLAIN])
    store.add([moved := replace(SURGEON, id="moved")])
    assert id_of(store, moved) == MARSH != id_of(store, PLAIN)


def test_an_id_does_not_drift_to_a_namesake_through_a_vague_document(store):
    store.add([SURGEON, PLAIN])
    store.remove("surgeon")
    store.add([KEEPER])
    assert id_of(store, PLAIN) == MARSH != id_of(store, KEEPER)


def test_a_refreshed_document_keeps_its_ids_unless_it_is_about_another(store):
    store.add([SURGEON])
    edited = result("surgeon", "On Monday [Owen Marsh|person surgeon] operated twice.")
    assert store.add([edited])["refreshed"] == 1
    assert store.entity(MARSH).mentions == (("surgeon", 10, 20, "Owen Marsh"),)
    with pytest.warns(match="quite different"):
        store.add([replace(WORKS, id="surgeon")])
    store.add([edited])
    store.add([other := replace(KEEPER, id="surgeon")])
    assert id_of(store, other) != MARSH and store.entity(MARSH) is None


def test_a_fuller_name_keeps_the_id_and_a_known_id_takes_its_place(store):
    store.add([result("a", "[Zorvath|person] left [Dalby|organization].")])
    store.add([result("b", "[Ida Zorvath|person] runs [Dalby|organization].")])
    assert store.entity("local:zorvath").name == "Ida Zorvath"
    store.add([result("c", "[Ida Zorvath|person crm:7] runs [Dalby|organization].")])
    assert (store.entity("local:zorvath").id, len(store.entity("crm:7").mentions)) == ("crm:7", 3)
    assert query(store, "SELECT * FROM redirects") == [("local:zorvath", "crm:7")]


def test_a_merge_holds_for_later_documents_and_can_be_undone(store):
    store.add([GLASS, WORKS])
    store.decide([{"same": ["local:dalby-glass", "local:furnace-works"]}])
    store.add([later := result("later", "We toured [the Furnace Works|organization].")])
    assert id_of(store, later) == store.entity("local:furnace-works").id == "local:dalby-glass"
    store.decide([{"different": [place(WORKS), place(GLASS)]}])
    assert [id_of(store, one) for one in (GLASS, WORKS, later)] == [
        "local:dalby-glass",
        *["local:furnace-works"] * 2,
    ]
    assert query(store, "SELECT * FROM redirects") == []


def test_a_split_holds_through_additions_refreshes_and_removals(store):
    first = result("first", "[Owen Marsh|person] of the harbour ran [Dalby|organization].")
    second = result("second", "[Owen Marsh|person] sang at [Finlow|organization].")
    store.add([first])
    store.add([second])
    assert id_of(store, second) == MARSH
    store.decide([{"different": [place(second), place(first)]}])
    new = id_of(store, second)
    assert id_of(store, first) == MARSH != new
    later = result("later", "[Owen Marsh|person] sang again at [Finlow|organization].")
    edited = result("second", "Then [Owen Marsh|person] sang at [Finlow|organization].")
    store.add([later, edited])
    assert id_of(store, later) == id_of(store, edited) == new
    store.remove("second", "later")
    store.add([second])
    assert id_of(store, second) == new


def test_a_namesake_is_split_from_a_known_thing(store):
    def linked(name, noun):
        found = result(name, f"[Owen Marsh|person {noun} kb:1] is a {noun}, says {name}.")
        chain = replace(found.chains[0], entity=kbcoref.Entity("kb:1", "Owen Marsh", ("singer",)))
        return replace(found, chains=[chain])

    store.add(first := [linked("a", "plumber"), linked("b", "singer")])
    store.decide([{"different": list(map(place, first))}])
    store.add(later := [linked("c", "plumber"), linked("d", "singer")])
    assert [id_of(store, one) for one in first + later] == [MARSH, "kb:1"] * 2


def test_a_drop_and_a_name_hold_and_a_drop_can_be_undone(store):
    store.add([GLASS, WORKS])
    store.decide([{"drop": "local:furnace-works"}, {"name": "DG Holdings Nord", "of": "local:dalby-glass"}])
    store.remove("works")
    store.add([later := result("later", "[Furnace Works|organization] and [DG Holdings Nord|organization]")])
    [entity] = store.entities()
    assert (entity.id, entity.name, len(entity.mentions)) == ("local:dalby-glass", "DG Holdings Nord", 3)
    assert id_of(store, later) is None
    store.decide([{"keep": "local:furnace-works"}])
    assert id_of(store, later) == "local:furnace-works"


def test_a_file_that_grows_is_not_carried_out_twice(store):
    store.add([SURGEON, KEEPER, GLASS])
    decisions = [{"same": [place(SURGEON), place(KEEPER)]}, {"different": [place(SURGEON), place(KEEPER)]}]
    assert store.decide(decisions) == 2
    before = store.entities()
    assert store.decide(decisions) == 0 and store.entities() == before
    store.remove("keeper")
    assert store.decide([*decisions, {"drop": "local:dalby-glass"}]) == 1
    kept = [json.loads(text) for (text,) in query(store, "SELECT decision FROM decisions")]
    assert kept == [*decisions, {"drop": "local:dalby-glass"}]


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        ({"drop": "local:nobody"}, "no entity"),
        ({"drop": 3}, "name an entity by"),
        ({"same": [MARSH]}, "two or more"),
        ({"merge": []}, "give it one of"),
        ({"name": " ", "of": MARSH}, "empty"),
        ({"different": [MARSH, MARSH]}, "one entity"),
        ({"different": [place(GLASS), place(GLASS) | {"start": 18, "end": 29}]}, "--corrections"),
        ({"drop": place(KEEPER)}, "no document"),
        ({"drop": place(GLASS) | {"start": 12, "end": 16}}, "no such mention"),
        ({"drop": place(GLASS) | {"text": "Other words"}}, "no such mention"),
    ],
)
def test_a_wrong_decision_is_named_and_changes_nothing(store, wrong, words):
    store.add([SURGEON, GLASS])
    before = store.entities()
    with pytest.raises(KbcorefError, match=f"decision 2: .*{words}"):
        store.decide([{"drop": MARSH}, wrong])
    assert store.entities() == before


def test_doubts_give_both_sides_and_go_when_they_are_settled(store):
    for one in (SURGEON, PLAIN, KEEPER):
        store.add([one])
    doubts = {doubt.kind: doubt for doubt in store.doubts()}
    miss, merge = doubts["near miss"], doubts["merge"]
    assert [side.context for side in miss.sides] == [KEEPER.text, SURGEON.text]
    assert miss.evidence_for == ("the same name",) and "goalkeeper and surgeon" in miss.evidence_against[0]
    assert 0 < miss.confidence < merge.confidence < 1
    store.decide([merge.decision, {"different": [side.id for side in miss.sides]}])
    assert store.doubts() == [] and len(store.entities()) == 3


def test_two_links_to_one_known_thing_are_doubted_only_for_a_reason(store):
    store.add([result(name, f"[Corva|place kb:1] is in {name}.") for name in "ab"])
    assert store.doubts() == []
    store.add([result(work, f"[Owen Marsh|person {work} kb:2] sat.") for work in ("surgeon", "goalkeeper")])
    assert [(doubt.kind, doubt.sides[0].id) for doubt in store.doubts()] == [("merge", "kb:2")]


def test_two_texts_with_one_id_are_refused_and_nameless_ones_are_kept(store):
    with pytest.raises(KbcorefError, match="another text has this id"):
        store.add([GLASS, replace(WORKS, id="glass")])
    assert store.documents() == []
    store.add([replace(GLASS, id="text"), replace(WORKS, id="text")])
    assert len(store.documents()) == len(store.entities()) == 2


def test_another_stores_ids_are_not_taken_for_known_ones(store):
    with EntityStore(None) as other:
        other.add([KEEPER])
        identified = other.identify(KEEPER)
    store.add([SURGEON])
    store.add([identified])
    assert id_of(store, KEEPER) != MARSH


def test_readers_see_the_last_whole_state_and_a_second_writer_is_refused(store):
    store.add([GLASS])
    with store.changing():
        store.add([WORKS])
        with EntityStore(store.path, wait=0) as other:
            assert other.documents() == ["glass"]
            with pytest.raises(KbcorefError, match="another run"):
                other.add([SURGEON])
    assert store.documents() == ["glass", "works"]


def test_a_second_writer_waits_its_turn_and_sees_the_firsts_ids(store):
    def write():
        with EntityStore(store.path, wait=600) as other:
            other._database.set_trace_callback(lambda sql: sql == "BEGIN IMMEDIATE" and asked.set())
            other.add([KEEPER])

    asked = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        with store.changing():
            store.add([SURGEON])
            second = pool.submit(write)
            assert asked.wait(600) and not second.done()
        second.result()
    assert id_of(store, SURGEON) == MARSH != id_of(store, KEEPER)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("start", ["nothing", "format_0.sql", "format_1.sql"])
def test_a_kill_at_any_moment_leaves_a_whole_state(tmp_path, start):
    command = [sys.executable, "-m", "tests.entities.killing", tmp_path, start]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    with EntityStore(tmp_path / "before.db") as before, EntityStore(tmp_path / "after.db") as after:
        states = [before.entities(), after.entities()]
    killed = list(tmp_path.glob("killed-*.db"))
    assert len(killed) > 20 and states[0] != states[1]
    assert any(path.stat().st_size > 100_000 for path in tmp_path.glob("killed-*.db-wal"))
    for path in killed:
        with EntityStore(path, wait=0) as store:
            assert store.entities() == states[0]
            killing.change(store)
            assert store.entities() == states[1]
            assert_whole(store)


def test_an_export_is_a_store_and_a_kept_store_is_never_replaced(tmp_path):
    found = kbcoref.find_entities([SURGEON, PLAIN])
    for _ in range(2):
        kbcoref.write_entities(found, tmp_path / "e.db")
    with EntityStore(tmp_path / "e.db") as store:
        assert store.entities() == found
        store.add([KEEPER])
        assert id_of(store, SURGEON) == MARSH != id_of(store, KEEPER)
        for _ in range(2):
            kbcoref.write_entities(store, tmp_path / "copy.db")
        with EntityStore(tmp_path / "copy.db") as copy:
            assert copy.entities() == store.entities()
    with pytest.raises(KbcorefError, match="being kept"):
        kbcoref.write_entities(found, tmp_path / "e.db")
    assert {path.name for path in tmp_path.iterdir()} == {"e.db", "copy.db"}


@pytest.mark.parametrize("version", [0, 1])
def test_a_store_of_each_format_opens_whole(tmp_path, version):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as database:
        database.executescript(Path(__file__).with_name(f"format_{version}.sql").read_text("utf-8"))
    tables = "SELECT entity, document, start, text FROM mentions", "SELECT entity, addressee FROM quotations"
    before = [sorted(query(path, sql)) for sql in (*tables, "SELECT * FROM entities")]
    with EntityStore(path) as store:
        assert [sorted(query(path, sql)) for sql in (*tables, "SELECT * FROM entities")] == before
        store.add([edited := result("surgeon", "Then [Owen Marsh|person surgeon] operated."), KEEPER])
        assert id_of(store, edited) == MARSH != id_of(store, KEEPER)
        assert_whole(store)


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("CREATE TABLE customers (name)", "no store"),
        ("PRAGMA application_id = 1801610611; PRAGMA user_version = 99", "Upgrade"),
        (None, "no store"),
    ],
)
def test_another_file_is_refused_and_left_alone(tmp_path, script, words):
    path = tmp_path / "theirs"
    if script:
        with closing(sqlite3.connect(path)) as database:
            database.executescript(script)
    else:
        path.write_text("My notes. " * 99)
    before = path.read_bytes()
    with pytest.raises(KbcorefError, match=words):
        EntityStore(path)
    assert path.read_bytes() == before


WORK = ("surgeon", "goalkeeper", "violinist")
PEOPLE = ("Owen Marsh", "Ida Zorvath")


def random_document(chance):
    """With who it is about. A vague one does not say."""
    name, work = chance.choice(PEOPLE), chance.choice([*WORK, "", ""])
    called = name.split()[1] if chance.random() < 0.2 else name
    known = "crm:1" if (name, work) == (PEOPLE[1], WORK[0]) and chance.random() < 0.3 else ""
    marked = f"[{called}|person {work} {known}] is a {work or 'guest'} of room {chance.randrange(3)}."
    return result(f"d{chance.randrange(7)}", marked + f" {known}"), (name, work) if work else None


@pytest.mark.parametrize("seed", range(25))
def test_no_order_of_additions_and_removals_moves_an_id(store, seed, monkeypatch):
    monkeypatch.setattr(adding, "_BATCH_DOCUMENTS", 2)
    chance, held, owners, given = random.Random(seed), {}, {}, {}
    for _ in range(30):
        if held and chance.random() < 0.35:
            store.remove(name := chance.choice(sorted(held)))
            del held[name]
        else:
            new = {
                one.id: (one, who)
                for one, who in (random_document(chance) for _ in range(chance.randint(1, 3)))
            }
            store.add(one for one, _ in new.values())
            held |= new
        for document, who in held.values():
            now = id_of(store, document)
            # A text's first id still leads to it, and no id is ever that of two people.
            assert store.entity(given.setdefault((document.id, document.text), now)).id == now
            assert who is None or owners.setdefault(now, who) == who


@pytest.mark.parametrize("seed", range(10))
def test_any_order_of_decisions_leaves_the_tables_whole(store, seed):
    chance, held = random.Random(seed), {}
    for _ in range(25):
        document, _ = random_document(chance)
        store.add([document])
        held[document.id] = document
        if len(held) > 1:
            one, other = chance.sample(sorted(held), 2)
            kind = chance.choice(["same", "different", "different", "drop", "keep"])
            places = [place(held[one]), place(held[other])]
            store.decide([{kind: places if kind in ("same", "different") else places[0]}])
            ids = [id_of(store, held[name]) for name in (one, other)]
            assert kind not in ("same", "different") or None in ids or (ids[0] == ids[1]) == (kind == "same")
            assert kind not in ("drop", "keep") or (ids[0] is None) == (kind == "drop")
        assert_whole(store)
