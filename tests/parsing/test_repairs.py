"""Each misparse is built by hand, as word/tag/label/head[/entity], so no model has to make it."""

import pytest

from kbcoref.parsing.repairs import repair
from kbcoref.parsing.tree import NamedEntity, Parse, Sentence, Token, connect


def repaired(description):
    rows = [item.split("/") for item in description.split()]
    tokens, entities = [], []
    for index, (text, tag, dep, _, *kind) in enumerate(rows):
        is_joined = "-" in (text, *(row[0] for row in rows[index + 1 : index + 2]))
        token = Token(index, text, text.lower(), text.lower(), tag, dep, index, index + 1, not is_joined)
        if kind:
            if not (entities and entities[-1].last == index - 1):
                entities.append(NamedEntity(index, index, kind[0]))
            token.entity = entities[-1]
            token.entity.last = index
        tokens.append(token)
    for token, row in zip(tokens, rows, strict=True):
        token.head = None if row[2] == "ROOT" else tokens[int(row[3])]
    connect(tokens)
    sentence = Sentence(0, 0, len(tokens) - 1, [t for t in tokens if t.head is None], 0)
    repair(Parse("", tokens, [sentence], entities))
    assert [root.left_edge for root in sentence.roots] == [0]
    assert sentence.roots[0].right_edge == len(tokens) - 1
    return {token.text: token for token in tokens}


@pytest.mark.parametrize(
    ("description", "word", "dep", "head"),
    [
        ("Red/NNP/compound/2 Cross/NNP/compound/2 appeal/NN/ROOT/2", "Red", "compound", "Cross"),
        ("her/PRP$/poss/1 brother/NN/ROOT/1 Tom/NNP/appos/1", "her", "poss", "Tom"),
        ("the/DT/det/1 word/NN/ROOT/1 Tom/NNP/appos/1", "Tom", "appos", "word"),
        ("Ash/NNP/amod/3 -/HYPH/punct/3 Lee/NNP/nmod/3 law/NN/ROOT/3", "Ash", "compound", "Lee"),
    ],
)
def test_attachment(description, word, dep, head):
    token = repaired(description)[word]
    assert (token.dep, token.head.text) == (dep, head)


def test_a_name_elsewhere_is_a_name_here():
    assert repaired("Quill/NNP/nsubj/1 met/VBD/ROOT/1 Quill/NN/dobj/1")["Quill"].tag == "NNP"


@pytest.mark.parametrize(("word", "tag"), [("WHO", "NNP"), ("HOW", "WP")])
def test_the_initials_of_a_name_are_a_name(word, tag):
    name = "World/NNP/compound/2/work Health/NNP/compound/2/work Organization/NNP/ROOT/2/work"
    assert repaired(f"{name} the/DT/det/4 {word}/WP/dep/2")[word].tag == tag


def test_an_ordinary_word_stays_one():
    assert repaired("Rose/NNP/nsubj/1 rose/VBD/ROOT/1 Rose/NN/dobj/1")["Rose"].tag == "NN"


def test_spelling_says_what_is_a_name():
    tokens = repaired("the/DT/det/1 van/NNP/nsubj/2 left/VBD/ROOT/2 eBay/RB/advmod/2")
    assert (tokens["van"].tag, tokens["eBay"].tag) == ("NN", "NNP")
