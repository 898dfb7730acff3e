"""One lexicon in every format, several at once, and what is said of a faulty one."""

import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize

import kbcoref
from kbcoref.errors import InputError, UsageError
from kbcoref.knowledge.lexicon_files.entries import Entry, as_record, from_record
from kbcoref.knowledge.lexicon_files.gathering import read_lexicon
from tests.support import resolve

ENTRIES = [
    Entry("https://x.test/1", "Zoë Marsh", ("Zed",), "female", ("pilot",), ("Flies, mostly north",)),
    Entry("https://x.test/2", "Zoë Marsh", (), "", ("sports team",)),
]
RECORDS = [
    {
        "id": "https://x.test/1",
        "name": "Zoë Marsh",
        "aliases": ["Zed"],
        "gender": "f",
        "types": "pilot",
        "description": "Flies, mostly north",
    },
    {"id": "https://x.test/2", "name": "Zoë Marsh", "types": ["Sports team"], "gender": None},
]
PREFIXES = """@prefix : <https://x.test/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix schema: <https://schema.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
SKOS = f"""{PREFIXES}:all a skos:ConceptScheme ; skos:prefLabel "Crew" . :p skos:prefLabel "pilot"@en .
:1 a skos:Concept ; skos:prefLabel "Zoé"@fr, "Zoë Marsh"@en-GB ; skos:broader :p ; foaf:gender "female" .
:2 a schema:SportsTeam ; rdfs:label "Zoë Marsh" .
:1 skos:altLabel "Zed" ; skos:definition "Flies, mostly north" ."""
SCHEMA = f"""{PREFIXES}:c7 a rdfs:Class ; rdfs:label "Pilot" .
:2 a schema:SportsTeam ; foaf:name "Zoë Marsh" .
:1 a :c7 ; schema:name "Zoë Marsh" ; schema:alternateName "Zed" ; schema:gender schema:Female ;
   schema:jobTitle "Flies, mostly north" ."""
JSON_LD = {
    "@context": "https://schema.org",
    "@graph": [
        {"@id": "https://x.test/2", "@type": "SportsTeam", "name": "Zoë Marsh"},
        {"@id": "https://x.test/1", "@type": "Pilot", "name": "Zoë Marsh", "alternateName": "Zed"},
        {"@id": "https://x.test/1", "gender": "Female", "description": "Flies, mostly north"},
    ],
}
BY_NAME = [json.dumps({key: value for key, value in one.items() if key != "name"}) for one in RECORDS]
FILES = {
    "a.csv": "id,name,alias,gender,type,description\n"
    'https://x.test/1,Zoë Marsh,Zed,f,pilot,"Flies, mostly north"\n'
    "https://x.test/2,Zoë Marsh,,,sports team,\n",
    "list.json": json.dumps(RECORDS, indent=2, ensure_ascii=False),
    "wrapped.json": json.dumps({"entities": RECORDS}),
    "repeated.json": f'{{"Zoë Marsh": {BY_NAME[0]}, "Zoë Marsh": {BY_NAME[1]}}}',
    "bearers.json": f'{{"Zoë Marsh": [{", ".join(BY_NAME)}]}}',
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "skos.ttl": SKOS,
    "schema.ttl": SCHEMA,
    "triples.nt": serialize(parse(SKOS, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES).decode(),
    "xml.rdf": serialize(parse(SKOS, RdfFormat.TURTLE), format=RdfFormat.RDF_XML).decode(),
    "linked.json": json.dumps(JSON_LD, indent=1),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("saved", ["plainly", "by Windows", "packed, with no suffix"])
def test_every_format_gives_the_same_entries(tmp_path, name, saved):
    content = FILES[name].encode()
    if saved == "by Windows":
        content = FILES[name].replace("\n", "\r\n").encode("utf-8-sig")
    elif saved != "plainly":
        name, content = "names", gzip.compress(content)
    (tmp_path / name).write_bytes(content)
    assert read_lexicon(tmp_path / name) == ENTRIES


@pytest.mark.parametrize("name", [name for name in FILES if name.endswith(".json") and name != "linked.json"])
def test_json_on_one_line_may_be_longer_than_any_document(tmp_path, monkeypatch, name):
    monkeypatch.setattr("kbcoref.formats.bounds.RECORD_CHARACTERS", 20)
    (tmp_path / name).write_text(FILES[name].replace("\n", ""))
    assert read_lexicon(tmp_path / name) == ENTRIES


def test_the_empty_cells_of_pandas_lose_no_namesake(tmp_path):
    (tmp_path / "a.json").write_text('{"Ann": {"id": 1, "gender": NaN}, "Ann": {"id": 2}}')
    assert read_lexicon(tmp_path / "a.json") == [Entry("lexicon:1", "Ann"), Entry("lexicon:2", "Ann")]


def test_several_lexicons_add_up(tmp_path):
    (tmp_path / "a.csv").write_text("name,id\nAnn Hill,staff:1\n")
    found = read_lexicon([tmp_path / "a.csv", {"Ann Hill": {"types": "nurse"}}, {"name": "Orrin", "id": 7}])
    assert found == [Entry("staff:1", "Ann Hill", types=("nurse",)), Entry("lexicon:7", "Orrin")]


def test_two_files_may_not_number_different_things_alike(tmp_path):
    (tmp_path / "a.csv").write_text("name,id\nAnn Hill,1\n")
    (tmp_path / "b.csv").write_text("name,id\nWidget,1\n")
    with pytest.raises(InputError, match=r"b\.csv, line 2: 'Widget' has the id '1'.*a\.csv, line 2.*prefix"):
        read_lexicon([tmp_path / "a.csv", tmp_path / "b.csv"])


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("a.csv", "name,id\n", "has no entry. Looked for rows"),
        ("a.csv", "name,id\nAnn,1\nAnn,2\nAnn,\n", "line 4: several entries are named 'Ann'"),
        ("a.json", "[]", "has no entry. Looked for records"),
        ("a.json", '[{"name": "Ann"},\n{"name": }]', "line 2: this is not JSON"),
        ("a.json", '[{"name": "Ann"}, {"id": "2"}]', "record 2: the name is missing"),
        ("a.json", '[{"name": "Ann"}, 3]', "record 2: this is no record"),
        ("a.json", '[{"name": "Ann", "alaises": []}]', "record 1: the heading 'alaises' is unknown"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.jsonl", '{"name": "Ann"}\n{"name": "Eve", "gender": "girl"}', "line 2: the gender 'girl'"),
        ("a.jsonl", '{"name": "Ann"}\n{"name": "Eve', "line 2: this is not JSON"),
        ("a.ttl", f"{PREFIXES}:a :knows :b .", "has no entry. Looked for subjects with an rdfs:label"),
        ("a.ttl", f'{PREFIXES}:a rdfs:label "Ann"\n:b', "line 5: this is not Turtle"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_file_is_refused_with_the_place(tmp_path, name, content, complaint):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=rf"{name}.*{complaint}"):
        read_lexicon(tmp_path / name)


def test_something_else_is_no_lexicon():
    with pytest.raises(UsageError, match="no lexicon"):
        kbcoref.Resolver(lexicon=3)


def test_our_own_turtle_reads_back(tmp_path):
    lexicon = {"Orrin Tools": {"aliases": ["Toolhouse"], "types": ["company"]}}
    result = resolve("Orrin Tools grew. Everyone likes Toolhouse now.", lexicon=lexicon)
    kbcoref.write_entities(kbcoref.find_entities([result]), tmp_path / "graph.ttl")
    [entry] = read_lexicon(tmp_path / "graph.ttl")
    assert (entry.name, entry.aliases, entry.types) == ("Orrin Tools", ("Toolhouse",), ("organization",))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.text("aB é'\":", min_size=1).map("N{}".format), st.integers(1, 5)), min_size=1))
def test_no_name_is_lost_and_each_id_is_one_entry(rows):
    entries = read_lexicon([{"name": name, "id": number} for name, number in rows])
    names = {entry.id: {entry.name, *entry.aliases} for entry in entries}
    assert len(names) == len(entries) == len({number for _, number in rows})
    assert all(" ".join(name.split()) in names[f"lexicon:{number}"] for name, number in rows)
    assert [from_record(as_record(entry, [])) for entry in entries] == entries
