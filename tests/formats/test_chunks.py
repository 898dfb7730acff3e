import json

import pytest

import kbcoref
from kbcoref.formats.writing import Writer
from kbcoref.inputs import InputDocument
from tests.support import resolve

TEXT = "# News\n\nAnn Lee moved to **France**. She teaches there.\n\nShe's happy. Her pupils work hard.\n"


@pytest.fixture(scope="module")
def result():
    return resolve(TEXT, singletons=True)


def test_a_chunk_names_its_people_and_carries_its_entities(result):
    piece = Writer("chunks", chunk_words=10).piece(InputDocument("test", TEXT), result)
    first, second = map(json.loads, piece.splitlines())
    assert [entity["id"] for entity in first["entities"]] == [None, "wikidata:Q142"]
    assert second == {
        "id": "test#2",
        "document": "test",
        "start": 57,
        "end": 91,
        "text": "She's happy. Her pupils work hard.",
        "resolved_text": "Ann Lee is happy. Ann Lee's pupils work hard.",
        "entities": [{"name": "Ann Lee", "id": None, "type": "person"}],
    }


def test_a_long_paragraph_is_cut_between_sentences(result):
    assert [chunk.text for chunk in kbcoref.chunks(result, 5)][1:3] == [
        "Ann Lee moved to **France**.",
        "She teaches there.\n\nShe's happy.",
    ]


@pytest.mark.parametrize("words", range(1, 20))
def test_chunks_lose_no_word_and_keep_to_their_size(result, words):
    chunks = kbcoref.chunks(result, words)
    assert [word for chunk in chunks for word in chunk.text.split()] == TEXT.split()
    assert [word for chunk in chunks for word in chunk.resolved_text.split()] == result.resolved_text.split()
    assert all(
        chunk.text == TEXT[chunk.start : chunk.end] and len(chunk.text.split()) <= words for chunk in chunks
    )


def test_nothing_to_cut(result):
    assert kbcoref.chunks(resolve(" \n")) == []
    with pytest.raises(kbcoref.KbcorefError, match="1 word or more"):
        kbcoref.chunks(result, 0)
