"""What the shipped cache knows, and how it is built."""

import sqlite3
import zlib
from contextlib import closing

import pytest

from kb_cache import STARTER
from kbcoref.cache_build.sources.wordnet import open_wordnet
from kbcoref.cache_build.starter import lists
from kbcoref.errors import CacheError
from kbcoref.knowledge.descriptions import read_description
from kbcoref.knowledge.lookup import Knowledge, NounFacts
from kbcoref.options import Options

KNOWLEDGE = Knowledge(Options(starter_only=True))


def test_it_is_small_enough_to_ship():
    assert len(zlib.compress(STARTER.read_bytes(), 1)) < 15_000_000


def test_it_is_in_step_with_its_tables():
    with closing(sqlite3.connect(f"{STARTER.as_uri()}?immutable=1", uri=True)) as connection:
        assert sorted(connection.execute("select * from gendered_nouns")) == sorted(lists.gendered_nouns())
    for word, places in lists.demonyms():
        assert set(places) <= set(KNOWLEDGE.demonym_places(word))


@pytest.mark.parametrize(
    ("noun", "animacy", "gender"),
    [
        ("nurse", "animate", None),
        ("engineer", "animate", None),
        ("actress", "animate", "female"),
        ("uncle", "animate", "male"),
        ("dog", "animate", None),
        ("table", "inanimate", None),
        ("fan", None, None),
        ("zorblat", None, None),
    ],
)
def test_animacy_and_gender_of_nouns(noun, animacy, gender):
    assert KNOWLEDGE.noun(noun)[:2] == (animacy, gender)


def test_a_sense_is_chosen_by_type_and_not_by_rank():
    nouns = KNOWLEDGE.nouns
    assert "hose" in nouns.senses("airline")[0][0].words[-1]
    broader = nouns.broader(nouns.sense_for("airline", "organization"))
    assert {"carrier", "company"} <= broader.keys()
    assert not {"hose", "entity", "group"} & broader.keys()


def test_names():
    genders = [KNOWLEDGE.given_name_gender(name) for name in ("Priya", "José", "Leslie", "Lord")]
    assert genders == ["female", "male", None, None]
    assert KNOWLEDGE.are_nicknames("Bill", "William")
    assert not KNOWLEDGE.are_nicknames("Bill", "Henry")
    assert {"Netherlands", "Holland"} <= set(KNOWLEDGE.demonym_places("Dutch"))


@pytest.mark.parametrize(
    ("words", "spelling"),
    [("nasa", "NASA"), ("new york", "New York"), ("korean", "Korean"), ("turkey", None), ("us", None)],
)
def test_true_case(words, spelling):
    assert KNOWLEDGE.true_case(words) == spelling


def test_nothing_is_known_with_knowledge_off():
    off = Knowledge(Options(knowledge=False))
    assert off.noun("actress") == NounFacts()
    assert not off.given_name_gender("Mary")
    assert not off.are_nicknames("Bill", "William")
    assert not off.demonym_places("Dutch")
    assert not off.true_case("nasa")


@pytest.mark.parametrize(
    ("text", "nouns", "origins"),
    [
        ("Chilean poet and diplomat (1904–1973)", ("chilean poet", "diplomat"), ("Chilean",)),
        ("capital of Peru", ("capital",), ()),
        ("1999 film directed by a painter", ("1999 film",), ()),
        ("", (), ()),
    ],
)
def test_reading_a_description(text, nouns, origins):
    assert read_description(text) == (nouns, origins)


def test_a_folder_without_wordnet_is_refused(tmp_path):
    with pytest.raises(CacheError, match="holds no WordNet"):
        open_wordnet(tmp_path)
