import numpy as np
import pytest
from spacy.tokens import Doc
from spacy.vocab import Vocab

from kbcoref.errors import UsageError
from kbcoref.inputs import InputDocument
from kbcoref.parsing.foreign import parse_from_doc
from kbcoref.parsing.parser import Parser
from tests.support import medium_model


def test_a_doc_gives_the_same_parse_as_its_text():
    text = "Ines Duarte can't sell her boats. They leak."
    parser = Parser(medium_model())
    ours, theirs = parser.parse(InputDocument("test", text)), parse_from_doc(parser.nlp(text), states=True)
    for name in ("text", "lemma", "tag", "dep", "start", "end", "sentence", "left_edge", "right_edge"):
        assert [getattr(t, name) for t in theirs.tokens] == [getattr(t, name) for t in ours.tokens]
    assert [(e.first, e.last, e.type) for e in theirs.entities] == [(0, 1, "person")]
    # The encoder is told where a Doc's sentences start, so its states differ a little.
    assert min(np.corrcoef(a, b)[0, 1] for a, b in zip(theirs.states, ours.states, strict=True)) > 0.9


def test_whitespace_is_dropped_and_its_dependents_move_up():
    doc = Doc(
        Vocab(),
        words=["New", "\n", "York", "’s", "\n\n", "Go"],
        spaces=[False] * 6,
        tags=["NNP", "_SP", "NNP", "POS", "_SP", "VB"],
        heads=[1, 2, 2, 2, 2, 5],
        deps=["compound", "dep", "ROOT", "case", "dep", "ROOT"],
        ents=["B-GPE", "I-GPE", "I-GPE", "O", "O", "O"],
    )
    parsed = parse_from_doc(doc, states=True)
    assert [(t.text, t.start, t.head and t.head.text) for t in parsed.tokens] == [
        ("New", 0, "York"),
        ("York", 4, None),
        ("'s", 8, "York"),
        ("Go", 12, None),
    ]
    assert [(e.first, e.last) for e in parsed.entities] == [(0, 1)]
    assert [sentence.paragraph for sentence in parsed.sentences] == [0, 1]
    assert parsed.states.shape == (4, 384)


def test_says_what_is_missing():
    with pytest.raises(UsageError, match=r"no dependency parse \(from a 'parser'\)\. Add"):
        parse_from_doc(Doc(Vocab(), words=["Go"], tags=["VB"]))


@pytest.mark.parametrize("words", [[], ["\n"]])
def test_an_empty_doc_needs_no_parse(words):
    assert parse_from_doc(Doc(Vocab(), words=words)).tokens == []
