import bz2
import gzip
import json
import random
import subprocess
import sys

import pytest
from filelock import FileLock

from kbcoref.cache_build import dump_file
from kbcoref.errors import CacheError, InputError
from kbcoref.knowledge.store import Store, inspection
from tests.cache_build.support import Built, Listener, item, page, wiki, write

WORLD = [
    item(5, "human", P279="Q20"),
    item(20, "being"),
    item(21, "pilot", P279="Q5", P31="Q22"),
    item(22, "profession"),
    item(100, "Ída Wren", alias="Birdie", P31="Q5", P106="Q21", P21="Q48270", sitelinks=40),
    item(101, ("Tom Lark", "mul"), alias=("Thomas", "fr"), P31="Q5", P742=("T. L.", None), sitelinks=3),
    item(102, "Wren", P31="Q4167410", sitelinks=90),
    item(103, "Wren Air", P31="Q46970", P21="Q6581097", P646=("/m/0a", None), sitelinks=9),
]
TRIPLES = "".join(WORLD)


def many(count):
    return "".join(item(n, f"Name {n}", alias=f"Other {n}", P31="Q5") for n in range(1000, 1000 + count))


def entity(number, label, **claims):
    statements = {
        name: [{"rank": rank, "mainsnak": {"datavalue": {"value": {"id": value}}}} for value, rank in ranked]
        for name, ranked in claims.items()
    }
    labels = {"en": {"value": label}}
    return {"type": "item", "id": f"Q{number}", "labels": labels, "aliases": [], "claims": statements}


def test_what_is_kept_of_wikidata(cache, tmp_path):
    store = Built(cache, write(tmp_path / "d", TRIPLES)).store
    ida, tom, airline = (store.get(f"wikidata:Q{n}") for n in (100, 101, 103))
    assert (ida.values("gender", "occupation"), ida.popularity) == (["non-binary", "wikidata:Q21"], 40)
    assert (tom.label, tom.values("alias")) == ("Tom Lark", ["T. L."])
    assert (airline.values("gender"), airline.same_as) == ([], ["freebase:m.0a"])
    assert store.named("Wren") == []


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: bz2.compress(text[:500].encode()) + bz2.compress(text[500:].encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: "# a note\n\n" + text.replace("> <", ">\t <").replace("Í", "\\u00CD").rstrip(),
        lambda text: "".join(random.Random(1).sample(text.splitlines(keepends=True), text.count("\n"))),
    ],
)
def test_however_a_dump_was_saved_it_gives_the_same_facts(cache, tmp_path, saved):
    built = Built(cache, write(tmp_path / "misnamed.xml", saved(TRIPLES)))
    assert built.facts() == Built(tmp_path / "clean.db", write(tmp_path / "clean", TRIPLES)).facts()
    assert not built.heard.warnings


@pytest.mark.parametrize(
    "saved",
    [
        lambda all: "[\n" + ",\n".join(map(json.dumps, all)) + "\n]\n",
        lambda all: "\n".join(map(json.dumps, all)),
        lambda all: json.dumps(all),
        lambda all: json.dumps(all, indent=2),
        lambda all: json.dumps({"entities": {one["id"]: one for one in all}}),
    ],
)
def test_every_layout_of_json_is_read_with_its_ranks(cache, tmp_path, saved):
    ranked = [("Q7", "preferred"), ("Q8", "normal"), ("Q9", "deprecated")]
    built = Built(
        cache, write(tmp_path / "d", saved([entity(1, "A"), entity(2, "B", P106=ranked, P39=ranked)]))
    )
    assert built.ids() == {"wikidata:Q1", "wikidata:Q2"} and not built.heard.warnings
    assert built.store.get("wikidata:Q2").values("occupation") == ["wikidata:Q7"]
    assert built.store.get("wikidata:Q2").values("position") == ["wikidata:Q7", "wikidata:Q8"]


TURTLE = """@prefix wd: <http://www.wikidata.org/entity/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
wd:Q1 rdfs:label "A"@en ;
    rdfs:label "broken@fr ;
    rdfs:label "Ah"@de .
wd:Q2 rdfs:label "B"@en .
"""


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (
            item(1, "A") + "junk\n" + item(2, "B") + item(3, "C").replace('"@', "@"),
            "2 bad lines, the first at line 2",
        ),
        (item(1, "A") + item(3, "C").replace('"@', "@") + item(2, "B"), "1 bad line, at line 2"),
        ((item(1, "A") + item(3, "é") + item(2, "B")).encode("latin-1"), "1 bad line, at line 2"),
        (TURTLE, "1 bad line, at line 4"),
        (TURTLE.replace("wd:Q2", "some junk\nwd:Q2"), "2 bad lines, the first at line 4"),
        (
            json.dumps(entity(1, "A")) + '\n{"id": \n{"id": "Q3", "labels":4}\n' + json.dumps(entity(2, "B")),
            "2 bad",
        ),
        (wiki(page("A"), page("C").replace("<ns>", "&<ns>"), page("B")), "1 bad line, at line 4"),
    ],
)
def test_bad_lines_are_counted_and_cost_only_themselves(cache, tmp_path, content, complaint):
    built = Built(cache, write(tmp_path / "d", content))
    assert [len(built.store.named(name)) for name in "ABC"] == [1, 1, 0]
    assert complaint in built.heard.warnings[0] and not built.errors


@pytest.mark.parametrize("start", ["", TURTLE.splitlines(keepends=True)[0]], ids=["n-triples", "turtle"])
def test_what_the_standards_forbid_but_real_dumps_hold_is_read(cache, tmp_path, start):
    odd = item(1, "A", alias="PAIR", P31="Q5").replace("PAIR", "B\\uD835\\uDC00").replace("/Q5>", "/Q5^%>")
    nested = item(1, "A", P31="Q6").replace("<http://www.wikidata.org/entity/Q6>", "<<( <a:> <b:> <c:> )>>")
    built = Built(cache, write(tmp_path / "d", start + odd + nested))
    assert built.store.get("wikidata:Q1").values("alias") == ["B\U0001d400"] and not built.heard.warnings


@pytest.mark.parametrize(
    "content", ["", "Dear diary", b"\x1f\x8b\x08", b"\0\1\2" * 99, '<mediawiki xml:lang="de">']
)
def test_what_is_no_dump_is_refused_before_a_cache_is_made(cache, tmp_path, content):
    with pytest.raises(InputError, match=r"notes\.txt"):
        Built(cache, write(tmp_path / "notes.txt", content))
    assert not cache.exists()


def test_a_truncated_dump_keeps_whole_records_and_is_not_taken_as_read(cache, tmp_path):
    whole = gzip.compress(many(2000).encode())
    dump = write(tmp_path / "d.gz", whole[: len(whole) // 2])
    for _ in range(2):
        built = Built(cache, dump)
        assert "truncated" in built.errors[0] and 500 < len(built.ids()) < 2000
    assert all(built.store.get(one).values("class") for one in built.ids())
    assert len(Built(cache, write(dump, whole)).ids()) == 2000


def test_truncated_xml_and_json_are_errors(cache, tmp_path):
    xml = write(tmp_path / "x", wiki(page("A"), page("B"))[:-40])
    built = Built(cache, xml, write(tmp_path / "j", json.dumps(entity(1, "C"), indent=1)[:-9]))
    assert built.ids() == {"wikipedia:A"} and ["truncated" in error for error in built.errors] == [True, True]


def test_a_second_run_changes_not_a_byte(cache, tmp_path):
    dump = write(tmp_path / "d", TRIPLES)
    Built(cache, dump).store.close()
    before = cache.read_bytes()
    assert Built(cache, dump).changed == 0 and cache.read_bytes() == before
    assert Built(cache, dump, refresh=True).changed == 0


KILLED_BUILD = """
import os, sys
from pathlib import Path
from kbcoref.cache_build import dump_file, dump_reading, dumps
from tests.cache_build.support import Built, Listener

class Killer(Listener):
    def progress(self, task, done, total):
        if task.startswith(sys.argv[3]) and done > total * 0.6:
            os._exit(9)

dumps.BATCH = dump_reading.BATCH = 100
dump_file.SECTION_BYTES = 20_000
Built(Path(sys.argv[1]), Path(sys.argv[2]), observer=Killer())
"""


@pytest.mark.parametrize("moment", ["Reading", "Storing"])
def test_a_killed_build_carries_on_and_ends_as_a_clean_one(
    cache, tmp_path, pytestconfig, monkeypatch, moment
):
    monkeypatch.setattr(dump_file, "SECTION_BYTES", 20_000)
    dump = write(tmp_path / "d", "junk\n" + many(3000))
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_BUILD, cache, dump, moment], cwd=pytestconfig.rootpath
    )
    assert killed.returncode == 9
    with Store(cache) as store:
        already = store.counts().get("wikidata", 0)
        assert (already > 0) == (moment == "Storing") and inspection.summary(store)["unfinished_builds"]
    built = Built(cache, dump)
    assert "Carrying on" in built.heard.notes[0] and "1 bad line" in built.heard.warnings[0]
    assert built.changed == 3000 - already
    assert sorted(path.name for path in tmp_path.iterdir()) == ["cache.db", "d"]
    assert built.facts() == Built(tmp_path / "clean.db", dump).facts()


def test_a_full_disk_stops_a_build_that_can_then_carry_on(cache, tmp_path):
    resource = pytest.importorskip("resource")
    Built(cache, write(tmp_path / "first", TRIPLES))
    dump = write(tmp_path / "second", many(4000))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    code = "import sys; from kbcoref.cli import main; main(sys.argv[1:])"
    stopped = subprocess.run(
        [sys.executable, "-c", code, "cache", "build", "--cache", cache, "--dump", dump],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, limits[1])),
        capture_output=True,
        text=True,
    )
    assert stopped.returncode == 1 and "free some space" in stopped.stderr.splitlines()[-1]
    assert Store(cache).named("Birdie")
    assert Built(cache, dump).changed == 4000


def test_look_ups_work_during_a_build(cache, tmp_path):
    store, found = Built(cache, write(tmp_path / "first", TRIPLES)).store, []

    class Reader(Listener):
        def progress(self, *_):
            found.append(bool(store.named("Birdie") and Store(cache).named("Birdie")))

    Built(cache, write(tmp_path / "second", many(50)), observer=Reader())
    assert len(found) > 1 and all(found)


def test_two_builds_do_not_share_a_cache(cache, tmp_path):
    with FileLock(f"{cache}.lock"), pytest.raises(CacheError, match="Another build"):
        Built(cache, write(tmp_path / "d", TRIPLES))


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ({"min_sitelinks": 9}, {100, 103, 5, 20, 21}),
        ({"top": 1}, {100, 5, 20, 21}),
        ({"top": 99}, {100, 101, 103, 5, 20, 21}),
    ],
)
def test_well_known_items_are_kept_with_their_classes(cache, tmp_path, settings, kept):
    assert Built(cache, write(tmp_path / "d", TRIPLES), **settings).ids() == {f"wikidata:Q{n}" for n in kept}


def test_a_dump_without_sitelinks_says_why_nothing_is_well_known(cache, tmp_path):
    assert "no counts of sitelinks" in Built(cache, write(tmp_path / "d", many(3)), top=2).heard.warnings[0]


def test_names_choose_from_a_dump_and_other_names_extend_the_cache(cache, tmp_path, names):
    dump = write(tmp_path / "d", TRIPLES)
    assert Built(cache, dump, **names("tom lark")).ids() == {"wikidata:Q101", "wikidata:Q5", "wikidata:Q20"}
    assert Built(cache, dump, **names("Birdie")).changed == 2
    assert Built(tmp_path / "none.db", dump, **names()).ids() == set()


def test_a_later_dump_replaces_a_record_but_a_passing_mention_does_not(cache, tmp_path):
    later = write(tmp_path / "later", item(100, "Ida W.") + item(103, "Finch Air", P31="Q46970"))
    store = Built(cache, write(tmp_path / "d", TRIPLES), later).store
    assert store.named("Birdie") and store.named("Finch Air") and not store.named("Wren Air")


def test_redirects_find_their_page_in_whatever_order_the_dumps_come(cache, tmp_path, names):
    parts = [
        write(tmp_path / "1", wiki(page("Finch Lines", redirect="Wren Air"), page("Lost", redirect="Gone"))),
        write(tmp_path / "2", wiki(page("Wren Air"), page("Talk:Wren Air", namespace=1))),
        write(
            tmp_path / "3",
            wiki(page("WA (firm)", redirect="Wren Air"), page("Pilot", redirect="Wren Air#Staff")),
        ),
    ]
    for part in parts:
        built = Built(cache, part)
    assert built.ids() == {"wikipedia:Wren Air"}
    assert built.store.get("wikipedia:Wren Air").values("redirect") == ["Finch Lines", "WA"]
    assert Built(tmp_path / "at-once.db", *parts, **names("Finch Lines")).facts() == built.facts()
