"""Which noun phrases may stand for something that was introduced in other words."""

from __future__ import annotations

from typing import NamedTuple

from kbcoref.english import entity_types
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.candidate import DEFINITE, DEMONSTRATIVE, NAME, POSSESSED, PRONOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

# These set a thing apart from the one before, or take a part of it.
_CONTRASTS = frozenset(
    """other new old former late latter next last previous subsequent following same only first second third
    different particular whole entire right wrong main current future original actual real local rival
    neighbouring neighboring nearby opposing inner outer upper lower northern southern eastern western
    central modern ancient early typical average ideal""".split()
)
# Nouns that fit almost anything, or live in idioms.
_VAGUE = frozenset(
    """time way day period moment case fact thing one point end side area place part work subject community
    people world idea concept centre center middle heart water power line house set lot""".split()
)
_SIZES = {"both": 2, "two": 2, "three": 3, "four": 4}
_TITLE_TIMES = ("former", "late", "then")
_HOMELANDS = frozenset({"country", "nation"})
# A plural or an adjective, whatever its tag: "the French".
_PEOPLES = ("ish", "ch", "ese", "ss")
_NOT_ANAPHORIC = frozenset({deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE, deps.APPOSITIVE, deps.ADVERBIAL_NOUN})
_NO_MODIFIER = frozenset({deps.DETERMINER, deps.POSSESSOR, deps.POSSESSIVE_MARK, deps.PUNCTUATION})


class Anaphor(NamedTuple):
    """The parts of "the struggling German airline"."""

    mention: CandidateMention
    noun: str
    origin: str | None
    # Its other modifiers.
    epithets: tuple[Token, ...]
    # How many it says that there are: "the two countries".
    size: int | None = None

    def as_compound(self) -> Anaphor:
        """With its last modifier read as part of its noun: "tennis player"."""
        if not self.epithets:
            return self
        return self._replace(noun=f"{self.epithets[-1].lower} {self.noun}", epithets=self.epithets[:-1])


def as_anaphor(mention: CandidateMention, knowledge: Knowledge) -> Anaphor | None:
    """None unless it is definite, and nothing in it picks out a thing of its own."""
    head = mention.head
    if mention.kind == PRONOUN or not head.children:
        return None
    noun = head.lemma.lower()
    if mention.members or head.dep in _NOT_ANAPHORIC or noun in _VAGUE:
        return None
    if (
        head.child(deps.APPOSITIVE)
        or not _is_definite(mention, noun)
        or not _is_plain_noun(mention, knowledge)
    ):
        return None
    origin, epithets, size = None, [], _SIZES.get(mention.text.lower().partition(" ")[0])
    for word in head.children:
        if word.dep in _NO_MODIFIER or not mention.first <= word.index <= mention.core_last:
            continue
        if word.lower in _TITLE_TIMES and knowledge.nouns.kind(noun) == entity_types.PERSON:
            continue
        if word.lower in _SIZES:
            size = _SIZES[word.lower]
            continue
        if (word.index > head.index and not word.lower.endswith("self")) or _sets_apart(word):
            return None
        if word.text[0].isupper() and knowledge.demonym_places(word.text):
            origin = word.lower
        elif word.index < head.index:
            epithets.append(word)
    return Anaphor(mention, noun, origin, tuple(epithets), size)


def _is_definite(mention: CandidateMention, noun: str) -> bool:
    if mention.definiteness == POSSESSED:
        owner = mention.text.lower().partition(" ")[0]
        return owner in ("his", "her", "their") or (noun in _HOMELANDS and owner in ("our", "my"))
    return mention.definiteness in (DEFINITE, DEMONSTRATIVE) or mention.text.lower().startswith("both ")


def _is_plain_noun(mention: CandidateMention, knowledge: Knowledge) -> bool:
    """Capitals make no name of "the Company" or "the Argentine"."""
    word = mention.head.lower
    if knowledge.demonym_places(word):
        if word.endswith(_PEOPLES):
            return _is_surely_singular(mention.head) or _may_be_one_of_them(mention.head)
        return mention.head.tag != "NNPS"
    return mention.kind != NAME or " " not in mention.name


def may_be_a_people(anaphor: Anaphor) -> bool:
    """Nothing shows whether "the Swiss" of "the Swiss won" is one or many."""
    head = anaphor.mention.head
    return _may_be_one_of_them(head) and not _is_surely_singular(head)


def _may_be_one_of_them(head: Token) -> bool:
    verb = head.head
    if verb is None or head.dep not in deps.SUBJECTS or not head.text.istitle():
        return False
    finite = verb.child(*deps.AUXILIARIES) or verb
    return head.lower.endswith(("ese", "ss")) and finite.tag != "VBP" and finite.lower != "were"


def _is_surely_singular(head: Token) -> bool:
    verb = head.head
    if verb is None or head.dep not in deps.SUBJECTS:
        return head.dep == deps.POSSESSOR
    finite = verb.child(*deps.AUXILIARIES) or verb
    return finite.tag == "VBZ" or finite.lower == "was"


def _sets_apart(word: Token) -> bool:
    if word.lower in _CONTRASTS or word.tag in ("JJS", "JJR", "CD", "PDT"):
        return True
    return any(child.tag in ("RBS", "RBR") for child in word.children)
