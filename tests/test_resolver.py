import inspect
import itertools
import pickle
from pathlib import Path

import pytest
import typer

import kbcoref
from kbcoref import KbcorefError, Resolver
from kbcoref.cli import app

STORY = "Mary opened the shop. She was tired."


@pytest.fixture
def resolver(engine):
    return Resolver(engine=engine)


def chains(result):
    return [[mention.text for mention in chain.mentions] for chain in result.chains]


def test_a_text_and_an_empty_one(resolver):
    assert chains(resolver.resolve(STORY)) == [["Mary", "She"]]
    assert resolver.resolve("").chains == []


def test_turns_as_mappings_or_pairs(resolver):
    pairs = [("Ann", "I lost my keys."), ("Bob", "I found your keys.")]
    result = resolver.resolve(pairs)
    assert result.text == "I lost my keys.\nI found your keys."
    assert ["I", "my", "your"] in chains(result)
    assert resolver.resolve([{"speaker": speaker, "text": text} for speaker, text in pairs]) == result


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        (b"Hi", "Decode"),
        (None, "not None"),
        (Path("a"), "Read the file"),
        (["a", "b"], "pipe"),
        ({}, '"text"'),
    ],
)
def test_what_is_not_a_text_is_refused_with_a_remedy(given, advice):
    with pytest.raises(KbcorefError, match=advice) as caught:
        kbcoref.resolve(given)
    assert isinstance(caught.value, TypeError)


@pytest.mark.parametrize(
    "options",
    [
        {"engine": "magic"},
        {"engine": "hybrid", "sieves": ["alias"]},
        {"workers": 0},
        {"cache": "absent.db"},
        {"lexicon": "absent.csv"},
        {"engine": "hybrid", "weights": "absent.npz"},
        {"parser": "absent_model"},
    ],
)
def test_wrong_options_fail_at_once(options):
    with pytest.raises(KbcorefError):
        Resolver(**options)


def test_keywords_mirror_the_command_lines_options():
    options = {parameter.name for parameter in typer.main.get_command(app).commands["resolve"].params}
    about_files = {"paths", "text", "input_format", "output_format", "output", "explain", "trees", "resume"}
    about_files |= {"text_field", "id_field", "encoding", "chunk_words", "no_reasons", "store"}
    assert set(inspect.signature(Resolver).parameters) == options - about_files


def test_no_knowledge_turns_knowledge_off(resolver):
    text = "Norway voted on Monday. The country is calm."
    assert chains(resolver.resolve(text)) == [["Norway", "The country"]]
    assert chains(Resolver(engine="sieves", no_knowledge=True).resolve(text)) == []


@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_is_lazy_and_in_order(resolver, workers):
    texts = (f"{STORY} Day {number}." for number in itertools.count())
    results = list(itertools.islice(resolver.pipe(texts, workers=workers), 4))
    assert [(result.id, result.text[-2]) for result in results] == [(n, n) for n in "0123"]
    assert results[0].chains == resolver.resolve(results[0].text).chains


@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_raises_a_failure_or_gives_it_in_its_place(resolver, workers):
    texts = [{"id": "a", "text": STORY}, {"id": "b", "text": None}, STORY]
    first, error, last = resolver.pipe(texts, workers=workers, return_errors=True)
    assert (first.id, last.id, isinstance(error, KbcorefError)) == ("a", "2", True)
    with pytest.raises(KbcorefError, match="Document b: "):
        list(resolver.pipe(texts, workers=workers))


def test_pipe_refuses_one_string_at_once(resolver):
    with pytest.raises(KbcorefError, match="use resolve"):
        resolver.pipe(STORY)


def test_a_resolver_can_be_pickled():
    again = pickle.loads(pickle.dumps(Resolver(engine="sieves", singletons=True)))
    assert ["the shop"] in chains(again.resolve(STORY))


def test_resolve_keeps_its_resolver_until_the_options_or_their_files_change(monkeypatch, tmp_path):
    loads, real = [], kbcoref.resolver.load_resolving
    monkeypatch.setattr("kbcoref.resolver.load_resolving", lambda options: loads.append(1) or real(options))
    text, lexicon = "Orla Finch waved. Captain Zero left.", tmp_path / "names.csv"
    lexicon.write_text("name,aliases\nOrla Finch,\n")
    for _ in range(2):
        assert kbcoref.resolve(text, engine="sieves", lexicon=lexicon).chains == []
    assert len(loads) == 1
    lexicon.write_text("name,aliases\nOrla Finch,Captain Zero\n")
    assert chains(kbcoref.resolve(text, engine="sieves", lexicon=lexicon)) == [["Orla Finch", "Captain Zero"]]
