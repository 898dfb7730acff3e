"""What a parser says of a stretch of words, and the labels that the reader chooses among."""

from __future__ import annotations

from typing import NamedTuple

from kbcoref.english import entity_types

# The Penn Treebank's tags and ClearNLP's labels, as spaCy's English models use them.
TAGS = tuple(
    """$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS NNS PDT POS PRP
    PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX ``""".split()
)
LABELS = tuple(
    """ROOT acl acomp advcl advmod agent amod appos attr aux auxpass case cc ccomp compound conj csubj
    csubjpass dative dep det dobj expl intj mark meta neg nmod npadvmod nsubj nsubjpass nummod oprd parataxis
    pcomp pobj poss preconj predet prep prt punct quantmod relcl xcomp""".split()
)
# A word is outside all names (0), begins one of a type (odd), or goes on with one (even).
NAME_CLASSES = 1 + 2 * len(entity_types.ALL)


class Name(NamedTuple):
    """Words `first` to `last`, inclusive. Dates and numbers count as names here."""

    first: int
    last: int
    type: str


class ListedName(NamedTuple):
    """Words that the user's lexicon holds."""

    first: int
    last: int
    type: str | None


class Analysis(NamedTuple):
    """Words are numbered from the start of the stretch."""

    tags: list[str]
    labels: list[str]
    # A root is its own head.
    heads: list[int]
    sentence_starts: list[int]
    names: list[Name]


def beginning(kind: str) -> int:
    """The class of a name's first word. That of its other words is the next."""
    return 1 + 2 * entity_types.ALL.index(kind)
