import tarfile

import pytest

from kbcoref.cache_build.sources.tidying import tidy
from kbcoref.cache_build.sources.wikipedia import page_draft
from kbcoref.cache_build.sources.wikipedia_categories import category_words
from kbcoref.knowledge.record import NAME_KINDS


def read(text, title="Wren Air", categories=()):
    draft = page_draft(title, text, list(categories), len(text), "2024-01-01")
    return draft and tidy(draft)


@pytest.mark.parametrize(
    ("category", "words"),
    [
        ("21st-century American presidents", ["American", "president"]),
        ("Companies based in Hull", ["company"]),
        ("South African rugby clubs", ["South African", "club"]),
        ("Vice Presidents of Peru", ["vice president"]),
        ("Churches completed in 1902", ["church"]),
        ("Businesspeople from Graz", ["businessperson"]),
        ("Kenyan people of Irish descent", ["Kenyan"]),
        ("1954 births", []),
        ("Living people", []),
        ("Linguistics", []),
        ("History of Wales", []),
        ("United States", []),
        ("Articles with dead external links", []),
        ("", []),
    ],
)
def test_categories_become_words(category, words):
    assert category_words(category) == words


def test_an_infobox_gives_its_kind_and_names():
    record = read(
        """{{Use dmy dates}}{{Infobox airline <!-- | abbreviation = OLD -->
        | trade_name = {{hlist|Wren|[[Bird|FlyWren]]}}<ref>Smith, ''Aviation''</ref>
        | former_names = {{plainlist|
* Finch Lines, Inc. (1950–1961)
* Lark &amp; Co}}
        | abbreviation = WA<ref name="a"/>
        | nickname = "Old Brown" "The Bird"<br />None
        | founder = Ida Wren
        }}{{Infobox airport|nickname=The Nest}}"""
    )
    assert record.values("class", "entity-type") == ["airline", "organization"]
    assert record.values("alias") == ["Wren", "FlyWren"]
    assert record.values("former-name") == ["Finch Lines, Inc.", "Lark & Co"]
    assert record.values("short-name", "nickname") == ["WA", "Old Brown", "The Bird"]


def test_only_the_opening_paragraphs_bold_words_are_names():
    record = read(
        "[[File:A.png|thumb|'''Caption''']]\n\n'''''Wren Air''''' or '''[[Wren]] Airways''' "
        "('''W'''ide '''A'''rc) is a Scottish [[Airline|carrier]] that flies north. It is small."
        "\n\nIts rival is '''Crow Air'''.\n== History ==\n'''Early Days'''"
    )
    assert record.values(*NAME_KINDS) == ["Wren Air", "Wren Airways"]
    assert record.values("description") == ["Scottish carrier"]


@pytest.mark.parametrize(
    ("title", "text", "is_entity"),
    [
        ("Wren (disambiguation)", "", False),
        ("List of wrens", "", False),
        ("Wren", "* [[A]]\n{{Place name disambiguation}}", False),
        ("Wren", "'''Wren''' may refer to:\n\n* [[A]]", False),
        ("Wren", "{{about|the bird|others|Wren (disambiguation)}}<!-- {{dab}} -->", True),
        ("Wren (film)", "{{Italic disambiguation}}", True),
    ],
)
def test_lists_and_disambiguation_pages_are_no_entities(title, text, is_entity):
    assert bool(read(text, title)) == is_entity


@pytest.mark.parametrize(
    ("text", "category", "genders"),
    [
        ("", "Welsh women poets", ["female"]),
        ("'''Jo''' is a poet. He writes.", "Welsh poets", ["male"]),
        ("", "Non-binary writers", ["non-binary"]),
        ("", "Welsh women's rights activists", []),
        ("", "Welsh nurses", []),
        ("'''Jo''' wed Al. He died.", "Welsh women poets", []),
    ],
)
def test_gender_is_taken_only_from_what_is_said(text, category, genders):
    assert read(text, "Jo", ["Living people", category]).values("gender") == genders


def test_real_articles_give_names_free_of_markup(shared):
    with tarfile.open(shared / "knowledge/samples/wikipedia-wikitext/wtf-cache.tar.gz") as archive:
        texts = [archive.extractfile(member).read().decode() for member in archive if member.isfile()]
    records = list(filter(None, map(read, texts)))
    names = [name for record in records for name in record.values(*NAME_KINDS)]
    assert len(texts) == 71 and len(records) > 60 and len(names) > 2 * len(records)
    assert not [name for name in names if any(mark in name for mark in ("[[", "{{", "<", "''", "|", "&nbsp"))]
