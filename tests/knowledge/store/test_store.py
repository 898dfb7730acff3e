import multiprocessing
import os
import pickle
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from kbcoref.errors import CacheError
from kbcoref.knowledge.record import Fact, Record
from kbcoref.knowledge.store import Store, default_cache, find_user_cache, fold, matching_names, schema
from kbcoref.knowledge.store.writer import Writer


def record(record_id, label, popularity=None, same_as=(), **facts):
    others = [Fact(kind.replace("_", "-"), value) for kind, value in facts.items()]
    return Record(record_id, [Fact("label", label), *others], list(same_as), popularity, "2026-01-02")


CURIE = record("wikidata:Q1", "Marie Curie", 90, ["freebase:m.1"], alias="Skłodowska", entity_type="person")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd #?% name.db"


def stored(path, *records):
    with Writer(path) as writer:
        writer.put(records)
    return Store(path)


def ids(records):
    return [one.id for one in records]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The U.S.", "us"),
        ("Łódź", "LODZ"),
        ("O’Brien", "OBrien"),
        ("J. K. Rowling", "JK Rowling"),
        ("AT&T", "AT & T"),
        ("Jean-Paul", "jean\u00a0paul"),
    ],
)
def test_spellings_of_one_name_fold_alike(one, other):
    assert fold(one) == fold(other)


@pytest.mark.parametrize(
    ("one", "other"), [("C", "C++"), ("Newark", "New Ark"), ("Theo", "o"), ("东京", "北京")]
)
def test_different_names_stay_apart(one, other):
    assert fold(one) != fold(other)


def test_a_record_comes_back_by_id_and_by_any_name(path):
    store = stored(path, CURIE)
    assert [store.get(CURIE.id)] == store.named("MARIE CURIE") == store.named("sklodowska") == [CURIE]
    assert matching_names(CURIE, "sklodowska") == [Fact("alias", "Skłodowska")]
    assert store.get("wikidata:Q2") is None
    assert store.named("%") == store.named("' OR 1=1 --") == store.named("\ud800") == []


def test_the_best_known_come_first_without_a_scan_or_a_sort(path):
    store = stored(path, *(record(f"wikidata:Q{n}", "Salem", n % 7 or None) for n in range(30)))
    assert [one.popularity for one in store.named("Salem", limit=5)] == [6, 6, 6, 6, 5]
    asked = []
    store._connection.set_trace_callback(asked.append)
    store.joined(store.named("Salem")[0]), store.with_surname("Salem"), store.get("x")
    store._connection.set_trace_callback(None)
    plans = [row[3] for sql in asked for row in store.query(f"EXPLAIN QUERY PLAN {sql}")]
    assert plans and all(plan.startswith("SEARCH") for plan in plans), plans


def test_only_people_have_surnames(path):
    people = ["Martin Luther King Jr.", "Joan of Arc", "Henry VIII"]
    store = stored(
        path,
        record("x:firm", "Burger King"),
        *(record(f"x:{name}", name, entity_type="person") for name in people),
    )
    assert ids(store.with_surname("king")) == ["x:Martin Luther King Jr."]
    assert store.with_surname("Arc") == store.with_surname("VIII") == store.with_surname("Henry") == []


def test_a_replaced_record_leaves_no_trace_in_the_indexes(path):
    stored(path, CURIE)
    store = stored(path, record(CURIE.id, "Radium"))
    assert store.named("Marie Curie") == store.with_surname("Curie") == store.claiming("freebase:m.1") == []
    assert store.counts() == {"wikidata": 1}


def test_the_same_calls_give_the_same_bytes(tmp_path):
    for name in "ab":
        with Writer(tmp_path / name) as writer:
            assert (writer.put([CURIE]), writer.put([CURIE])) == (1, 0)
            writer.compact()
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert sorted(one.name for one in tmp_path.iterdir()) == ["a", "b"]


def test_sources_are_joined_by_id_from_either_end(path):
    topic = record("freebase:m.1", "M. Curie", same_as=["wikipedia:Madame Curie"])
    page = record("wikipedia:Madame Curie", "Madame Curie")
    store = stored(path, topic, page, CURIE)
    assert store.joined(CURIE) == store.joined(page) == store.joined(topic) == [CURIE, page, topic]


@pytest.mark.parametrize(
    ("title", "items", "joined"),
    [
        ("Tarn", [{"entity_type": "place"}], 0),
        ("Tarn", [{"entity_type": "person"}, {"entity_type": "place"}], 1),
        ("Tarn", [{}], 0),
        ("Tarn", [{"description": "1951 film about a river"}], None),
        ("Tarn", [{"description": "1951 film"}, {"description": "river in France"}], 1),
        ("Tarn (river)", [{"entity_type": "place"}], 0),
        ("Tarn (river)", [{}], None),
        ("Tarn", [{"entity_type": "work"}], None),
        ("Tarn", [{"entity_type": "place"}, {"entity_type": "place"}], None),
        ("Tarn", [{"entity_type": "place", "same_as": ["wikipedia:Tarn (department)"]}], None),
    ],
)
def test_a_page_is_joined_by_title_only_when_one_item_fits(path, title, items, joined):
    page = record(f"wikipedia:{title}", "Tarn", entity_type="place", category="river")
    items = [record(f"wikidata:Q{n}", "Tarn", **facts) for n, facts in enumerate(items)]
    store = stored(path, page, *items)
    assert store.joined(page) == ([page] if joined is None else [items[joined], page])
    assert [n for n, item in enumerate(items) if page in store.joined(item)] == (
        [] if joined is None else [joined]
    )


def test_a_reader_sees_each_commit_of_a_build_and_never_waits(path):
    store = stored(path)
    with Writer(path) as writer:
        with writer.transaction():
            writer.put([CURIE])
            assert store.get(CURIE.id) is None
        assert store.get(CURIE.id) == CURIE
    assert store.get(CURIE.id) == CURIE


def test_a_store_serves_threads_and_survives_pickling(path):
    store = stored(path, CURIE)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(store.get, [CURIE.id] * 200)) == [CURIE] * 200
    assert pickle.loads(pickle.dumps(store)).get(CURIE.id) == CURIE


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_store_survives_a_fork(path):
    store = stored(path, CURIE)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: os._exit(store._connection is not None or store.get(CURIE.id) != CURIE)
    )
    child.start()
    child.join()
    assert child.exitcode == 0 and store.get(CURIE.id) == CURIE


@pytest.mark.skipif(os.name != "posix", reason="needs Unix permissions")
@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_read_only_folder_is_no_obstacle(journal):

    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/cache.db"
        stored(path, CURIE).close()
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(f"PRAGMA journal_mode = {journal}")
        Path(folder).chmod(0o555)
        # Permissions do not bind root, so the reader gives that up.
        code = (
            "import os, sys; from kbcoref.knowledge.store import Store\n"
            "os.getuid() or os.setuid(65534); print(Store(sys.argv[1]).named('marie curie')[0].id)"
        )
        assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == CURIE.id


def test_reading_imports_nothing_heavy():
    code = "import sys, kbcoref.cli.cache; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "spacy", "sqlite_utils", "rdflib", "httpx"}


@pytest.mark.parametrize("opener", [Store, Writer])
@pytest.mark.parametrize(
    ("sql", "message"),
    [
        (None, "not a kbcoref cache"),
        ("CREATE TABLE invoices (n)", "not a kbcoref cache"),
        (f"PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = 99", "newer kbcoref"),
    ],
)
def test_a_foreign_file_is_refused_and_left_alone(path, opener, sql, message):
    if sql:
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(sql)
    else:
        path.write_text("Dear diary, " * 50)
    before = path.read_bytes()
    with pytest.raises(CacheError, match=message):
        opener(path)
    assert path.read_bytes() == before


def test_a_missing_or_damaged_cache_is_named(path):
    with pytest.raises(CacheError, match="no cache at"):
        Store(path)
    stored(path, CURIE).close()
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(CacheError, match="damaged"):
        Store(path).named("Marie Curie")


def test_an_older_cache_is_migrated_whole_or_not_at_all(path, monkeypatch):
    stored(path, CURIE).close()
    monkeypatch.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION + 1)
    step = "ALTER TABLE records ADD COLUMN note TEXT"
    monkeypatch.setitem(schema.MIGRATIONS, schema.FORMAT_VERSION - 1, f"{step}; nonsense")
    with pytest.raises(CacheError, match="nonsense"):
        Writer(path)
    with pytest.raises(CacheError, match="older format"):
        Store(path)
    monkeypatch.setitem(schema.MIGRATIONS, schema.FORMAT_VERSION - 1, step)
    Writer(path).close()
    assert Store(path).query("SELECT id, note FROM records") == [(CURIE.id, None)]


def test_every_earlier_format_has_a_migration():
    assert sorted(schema.MIGRATIONS) == list(range(1, schema.FORMAT_VERSION))


def test_a_full_disk_loses_nothing_that_was_stored(path):
    with Writer(path) as writer:
        writer.put([CURIE])
        writer.db.execute("PRAGMA max_page_count = 12")
        with pytest.raises(CacheError, match="full"):
            writer.put(record(f"x:{n}", f"Name {n}") for n in range(5000))
    assert Store(path).counts() == {"wikidata": 1}


def test_the_argument_beats_the_variable_which_beats_the_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("KBCOREF_DATA", str(tmp_path))
    assert find_user_cache() is None
    stored(default_cache())
    assert find_user_cache().parent == tmp_path
    monkeypatch.setenv("KBCOREF_CACHE", "named.db")
    assert (find_user_cache().name, find_user_cache("given.db").name) == ("named.db", "given.db")
