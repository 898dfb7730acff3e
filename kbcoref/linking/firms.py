"""Signs that a name is a firm's. The parser takes many a firm that it does not know for a person."""

from __future__ import annotations

from kbcoref.english.companies import FIRM_ENDINGS
from kbcoref.english.entity_types import PRODUCT
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_REPORTS = frozenset("report post announce forecast cut raise slash shed miss".split())
_FIGURES = frozenset("loss profit revenue earning earnings sale price dividend job fare output".split())
_DEALINGS = frozenset(
    "announce unveil launch release recall acquire buy sell hire sue manufacture make develop sign".split()
)
_FIRMS_DEALINGS = frozenset({"manufacture", "acquire", "unveil"})
_LAUNCHES = frozenset({"announce", "unveil", "launch", "release"})
STAKES = frozenset("share stock stake invest investment shareholder subsidiary".split())


def has_firms_name(mention: CandidateMention) -> bool:
    """As "Orrin Logistics" has."""
    start, _, last = mention.name.rpartition(" ")
    return bool(start) and last.lower().rstrip(".") in FIRM_ENDINGS and " of " not in mention.name


def does_business(mention: CandidateMention, is_labelled_a_firm: bool) -> bool:
    """Its dealings tell a firm from a town or a product. To tell it from a person takes more."""
    verb, dealings = mention.head.head, _DEALINGS if is_labelled_a_firm else _FIRMS_DEALINGS
    is_dealing = mention.head.dep == deps.SUBJECT and verb is not None and verb.lemma in dealings
    return is_dealing or acts_as_firm(mention)


def acts_as_firm(mention: CandidateMention) -> bool:
    """As in "Orrin posted a profit" and "shares in Orrin"."""
    word, above = mention.head, mention.head.head
    if above is None:
        return False
    if word.dep == deps.SUBJECT:
        figure = above.child(deps.OBJECT)
        if above.lemma in _LAUNCHES and figure is not None and _is_product(word) and _is_product(figure):
            return mention.name.isalpha()  # "Orrin 3" brings features, but "Orrin" makes products
        return above.lemma in _REPORTS and figure is not None and figure.lemma in _FIGURES
    return above.lower in ("in", "of") and above.head is not None and above.head.lemma in STAKES


def _is_product(word: Token) -> bool:
    return word.entity is not None and word.entity.type == PRODUCT
