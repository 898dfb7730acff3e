"""Any string resolves, however odd, with offsets that hold."""

import textwrap
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kbcoref.inputs import InputDocument
from kbcoref.options import DEFAULT_ENGINE
from kbcoref.text.blocks import blocks
from kbcoref.text.transcripts import find_turns
from tests.support import pipeline, resolve

WORDS = [
    *"Ann|Mr. Reed|NASA|Britain|the country|a dog|the dog|said|saw|is|and|of|that|who".split("|"),
    *"he she it they her his I you we herself 's ’s n't".split(),
    *". , ? \" “ ” ' ( ) -- — - _ ** # : … | ``` [a](b) &amp; ﬁ e\u0301 İ ß 😀 \u200b \x00 \ud800".split(),
    *("\u00a0", "\n", "\n\n", "\r\n", "\nAnn: ", "\nTom: ", "\n- ", "\n> "),
]
ENGLISH = st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" ", " ", " ", ""])), max_size=40).map(
    lambda pairs: "".join(word + gap for word, gap in pairs)
)
TEXTS = st.one_of(ENGLISH, ENGLISH, ENGLISH.map(str.lower), st.text(st.characters(), max_size=60))
SEEDED = settings(derandomize=True, deadline=None, database=None)
SETTINGS = [{"engine": DEFAULT_ENGINE}, {"engine": "sieves", "scheme": "full", "singletons": True}]


def assert_sound(result, text):
    assert result.text == text
    tokens = [span for sentence in result.sentences for span in sentence]
    assert all(0 <= start < end <= len(text) for start, end in tokens)
    assert all(one.end <= other.start for one, other in pairwise(tokens))
    spans = [mention.span for chain in result.chains for mention in chain.mentions]
    assert len(spans) == len(set(spans)), "a mention is in two chains"
    for chain in result.chains:
        own = {mention.span for mention in chain.mentions}
        for mention in chain.mentions:
            assert mention.text == text[mention.start : mention.end] != ""
            assert mention.link is None or mention.link.antecedent in own
    assert all(one.end <= other.start for one, other in pairwise(result.edits))


@pytest.fixture(scope="module", params=SETTINGS, ids=["default", "full"])
def resolver(request):
    return pipeline(**request.param)


@settings(SEEDED, max_examples=150)
@given(text=TEXTS)
def test_any_string_resolves(resolver, text):
    assert_sound(resolver(InputDocument("test", text)), text)


@settings(SEEDED, max_examples=500)
@given(text=TEXTS)
def test_blocks_are_clean_and_in_order(text):
    position = 0
    for block in blocks(text, find_turns(text, lambda name: True)):
        words = block.words
        assert words.text.split(" ") == words.text.split() != []
        assert len(words.text.encode()) >= len(words.text) == len(words.starts) == len(words.ends)
        assert position <= words.starts[0]
        assert list(words.starts) == sorted(words.starts)
        assert all(start < end for start, end in zip(words.starts, words.ends, strict=True))
        position = words.ends[-1]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("she saw the dog and " * 250, id="no punctuation"),
        pytest.param("x" * 300_000, id="one token"),
        pytest.param("We met " + "Ann Reed, Tom Okafor, " * 200 + "and they left.", id="names"),
        pytest.param("Ann met Tom. " + "he she it they " * 300, id="pronouns"),
        pytest.param("I saw " + "the son of " * 500 + "Ann. She left.", id="deep phrases"),
        pytest.param("He said that " * 450 + "it rained.", id="deep clauses"),
        pytest.param("( Ann " * 500 + ") " * 500, id="deep brackets"),
    ],
)
def test_extreme_text(text):
    assert_sound(resolve(text, engine=DEFAULT_ENGINE), text)


def test_a_saved_file_gives_the_chains_of_a_clean_copy():
    paragraph = (
        'Renée Dumont opened her first office in Britain. "I like the country," she told Peter Hall. '
        "He didn't believe her -- his firm had failed there."
    )
    saved = textwrap.fill(paragraph.replace("Peter Hall", "**Peter Hall** 😀"), 40).replace(" -- ", "—")
    saved = (
        saved.replace('"I', "“I").replace('"', "”").replace("'", "’").replace("fi", "ﬁ").replace(". ", ".  ")
    )
    saved = unicodedata.normalize("NFD", f"# A new start\n{saved}\n").replace("\n", "\r\n")

    def chains(text):
        found = resolve(text, engine=DEFAULT_ENGINE).chains
        return [[unicodedata.normalize("NFKC", m.text).split() for m in chain.mentions] for chain in found]

    clean = chains(f"A new start\n\n{paragraph}")
    assert len(clean) >= 2
    assert chains(saved) == clean
