from dataclasses import replace

import numpy as np
import pytest

from kbcoref import limits
from kbcoref.document import Span
from kbcoref.english.lemmas import lemma
from kbcoref.errors import InputError
from kbcoref.inputs import InputDocument, Turn
from kbcoref.parsing import parser as parser_module
from kbcoref.parsing.parser import Parser
from kbcoref.reader import reading
from tests.support import parse, parser, tokenised


def sentences(parsed):
    return [parsed.words(sentence.first, sentence.last) for sentence in parsed.sentences]


def test_tokens_trees_and_entities():
    parsed = parse("The mice fled.\n\nThey left  France.")
    assert [(t.text, t.lemma, t.tag, t.head and t.head.text) for t in parsed.tokens[:3]] == [
        ("The", "the", "DT", "mice"),
        ("mice", "mouse", "NNS", "fled"),
        ("fled", "flee", "VBD", None),
    ]
    assert [(s.first, s.last, s.paragraph) for s in parsed.sentences] == [(0, 3, 0), (4, 7, 1)]
    assert [(parsed.span(e.first, e.last), e.type) for e in parsed.entities] == [((27, 33), "place")]


@pytest.mark.parametrize(
    ("word", "tag", "expected"),
    [
        ("companies", "NNS", "company"),
        ("vloggers", "NNS", "vlogger"),
        ("news", "NN", "news"),
        ("saw", "VBD", "see"),
        ("saw", "VBP", "saw"),
        ("'s", "VBZ", "be"),
        ("'s", "POS", "'s"),
        ("wo", "MD", "will"),
    ],
)
def test_lemmas(word, tag, expected):
    assert lemma(word, tag) == expected


def test_given_tokens_sentences_speakers_and_trees_are_kept():
    document = tokenised("I left . You stayed", "", "New\u00a0York slept .")
    document.turns, document.trees = [Turn("Ines", Span(0, 19))], ["(A)", "(B)", "(C)"]
    parsed = parser().parse(document)
    assert [(token.start, token.end) for token in parsed.tokens] == document.tokens
    assert sentences(parsed) == ["I left . You stayed", "New York slept ."]
    assert [(s.speaker, s.tree) for s in parsed.sentences] == [("Ines", "(A)"), (None, "(C)")]


def test_turns_cut_given_tokens_that_have_no_sentences():
    turns = [Turn("Ines", Span(0, 6)), Turn("Tom", Span(7, 14))]
    parsed = parser().parse(replace(tokenised("I gave you one"), sentence_starts=None, turns=turns))
    assert sentences(parsed) == ["I gave", "you one"]


@pytest.mark.parametrize("document", [tokenised(), tokenised("", ""), InputDocument("test", " \n😀")])
def test_no_words(document):
    parsed = parser().parse(document)
    assert (parsed.tokens, parsed.sentences, parsed.states.shape) == ([], [], (0, 384))


def test_odd_given_tokens_stay_one_token_each():
    document = tokenised("A \u200b \ud800 " + "x" * 10_000 + " \t")
    assert len(parser().parse(document).tokens) == 5


@pytest.mark.parametrize(
    "document", [tokenised(" ".join(["So"] * 2100)), InputDocument("test", "A ( ) " * 900)]
)
def test_sentences_are_bounded(document):
    parsed = parser().parse(document)
    assert len(parsed.tokens) > limits.SENTENCE_TOKENS
    assert max(s.last - s.first for s in parsed.sentences) < limits.SENTENCE_TOKENS


def test_a_text_beyond_spacys_own_limit():
    text = "Ines left. " + " " * 1_100_000 + "\n\nShe came back."
    assert parse(text).tokens[3].start == text.index("She")


def test_too_long_a_document_is_refused():
    with pytest.raises(InputError, match=r"big\.txt has 20,000,001 characters.*Split it"):
        parser().parse(InputDocument("big.txt", "a" * (limits.DOCUMENT_CHARACTERS + 1)))


def test_batches_do_not_change_the_parse(monkeypatch):
    text = "Ines sold her boat.\n\nTom bought it.\n\nHe was glad."
    together = parse(text)
    monkeypatch.setattr(reading, "_WORDS_AT_ONCE", 1)
    apart = parse(text)
    assert repr(apart.tokens) == repr(together.tokens)
    assert np.allclose(apart.states, together.states, atol=0.01)


def test_states_are_kept_only_on_request():
    document = InputDocument("test", "Ines left.")
    assert Parser(states=True).parse(document).states.shape == (3, 384)
    assert Parser(states=False).parse(document).states is None


def test_an_overgrown_vocabulary_is_dropped(monkeypatch):
    monkeypatch.setattr(parser_module, "_MOST_NEW_STRINGS", 0)
    grown = Parser()
    grown.parse(InputDocument("test", "Zqxv left."))
    assert "Zqxv" in grown.nlp.vocab.strings
    assert len(grown.parse(InputDocument("test", "Ines left.")).tokens) == 3
    assert "Zqxv" not in grown.nlp.vocab.strings


@pytest.mark.parametrize("name", ["Banco do Brasil", "Bruno dos Reis", "Maria das Neves"])
def test_a_portuguese_particle_stays_in_its_name(name):
    parsed = parse(f"Police questioned {name} on Monday.")
    assert [parsed.words(entity.first, entity.last) for entity in parsed.entities] == [name, "Monday"]


@pytest.mark.parametrize(
    "text", ["Can Maria do Spanish?", "We let Tom Hill do Hamlet.", "Only in Texas do Republicans win."]
)
def test_a_verb_between_names_stays_a_verb(text):
    assert next(token for token in parse(text).tokens if token.text == "do").tag.startswith("VB")
