"""A mention's grammatical role, and the salience that Lappin and Leass give it for that."""

from __future__ import annotations

from collections.abc import Callable

from kbcoref.mentions.candidate import CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

# From the most prominent to the least.
ROLES = (
    SUBJECT := "subject",
    EXISTENTIAL := "existential",
    OBJECT := "direct object",
    INDIRECT_OBJECT := "indirect object",
    PREDICATE := "predicate",
    OBLIQUE := "oblique",
    POSSESSOR := "possessor",
    OTHER := "other",
)

RECENCY, NON_ADVERBIAL, HEAD_NOUN = "sentence recency", "non-adverbial", "head noun"
SALIENCE = {
    RECENCY: 100,
    SUBJECT: 80,
    EXISTENTIAL: 70,
    OBJECT: 50,
    INDIRECT_OBJECT: 40,
    NON_ADVERBIAL: 50,
    HEAD_NOUN: 80,
}
# Every value of `own_salience`.
OWN_SALIENCES = frozenset(
    SALIENCE[RECENCY] + SALIENCE.get(role, 0) + adverbial + head
    for role in ROLES
    for adverbial in (0, SALIENCE[NON_ADVERBIAL])
    for head in (0, SALIENCE[HEAD_NOUN])
)

# No test looks further up a tree, so that a sentence's cost grows only with its length.
MAX_CLIMB = 12

PREPOSITIONS = frozenset({deps.PREPOSITION, deps.AGENT, deps.INDIRECT_OBJECT})
_CLAUSE_MARKS = deps.AUXILIARIES | {deps.SUBORDINATOR}
_ROLE_OF_LABEL = {
    deps.SUBJECT: SUBJECT,
    deps.PASSIVE_SUBJECT: SUBJECT,
    deps.OBJECT: OBJECT,
    deps.INDIRECT_OBJECT: INDIRECT_OBJECT,
    deps.PREDICATE_NOUN: PREDICATE,
    deps.OBJECT_PREDICATE: PREDICATE,
    deps.PREPOSITION_OBJECT: OBLIQUE,
    deps.POSSESSOR: POSSESSOR,
}


def is_noun(token: Token) -> bool:
    return token.tag.startswith(("NN", "PRP", "CD"))


def is_verb(token: Token) -> bool:
    return token.tag.startswith(("VB", "MD"))


def nearest_above(token: Token, test: Callable[[Token], bool], climbs: int = MAX_CLIMB) -> Token | None:
    for _ in range(climbs):
        if token.head is None:
            break
        token = token.head
        if test(token):
            return token
    return None


def slot_of(token: Token) -> Token:
    """The word whose label gives this one's role: a conjunct or an appositive shares the first noun's."""
    for _ in range(MAX_CLIMB):
        if token.dep not in (deps.CONJUNCT, deps.APPOSITIVE) or token.head is None or is_verb(token.head):
            break
        token = token.head
    return token


def is_raised(word: Token) -> bool:
    """Whether the subject of a tenseless clause is, to the grammar, the object above: "Ann saw her go"."""
    clause = word.head
    if word.dep not in deps.SUBJECTS or clause is None or clause.dep != deps.COMPLEMENT_CLAUSE:
        return False
    if clause.head is None or clause.head.index > word.index or word.lower in ("he", "she", "they"):
        return False
    if word.lower in ("him", "her", "them"):
        return clause.child(deps.SUBORDINATOR) is None
    marks = [child for child in clause.children if child.dep in _CLAUSE_MARKS and child.lower != "to"]
    return not marks and clause.tag not in ("VBZ", "VBP", "VBD", "VBN", "MD")


def role_of(mention: CandidateMention) -> str:
    """One of `ROLES`. A noun that a preposition joins to another noun is no oblique."""
    token = slot_of(mention.head)
    role = _ROLE_OF_LABEL.get(token.dep, OTHER)
    if (head := token.head) is None:
        return role
    if role == SUBJECT and is_raised(token):
        return OBJECT
    if role == PREDICATE and head.child(deps.EXPLETIVE):
        return EXISTENTIAL
    if role == OBLIQUE and head.dep == deps.INDIRECT_OBJECT:
        return INDIRECT_OBJECT
    if role == OBLIQUE and head.head is not None and is_noun(head.head):
        return OTHER
    return role


def is_member(mention: CandidateMention) -> bool:
    """Whether it is one part of a coordination of nouns."""
    head = mention.head
    if head.dep == deps.CONJUNCT:
        return head.head is not None and not is_verb(head.head)
    following = head.child(deps.CONJUNCT)
    return following is not None and following.index > mention.last and not is_verb(following)


def is_embedded(mention: CandidateMention) -> bool:
    """Whether it stands inside another noun phrase."""
    return nearest_above(slot_of(mention.head), is_noun) is not None


def is_adverbial(mention: CandidateMention) -> bool:
    """Whether it stands in a prepositional mention that is set off from its clause: "In Rome, ..."."""
    token = mention.head
    for _ in range(MAX_CLIMB):
        if (head := token.head) is None:
            break
        if is_verb(head):
            return token.dep == deps.PREPOSITION and _is_set_off(token, head)
        token = head
    return False


def _is_set_off(preposition: Token, verb: Token) -> bool:
    inner_edge = preposition.right_edge + 1 if preposition.index < verb.index else preposition.left_edge - 1
    return any(child.index == inner_edge and child.tag in (",", ":") for child in verb.children)


def salience_factors(mention: CandidateMention) -> list[str]:
    """The keys of `SALIENCE` that the mention earns in its own sentence."""
    factors = [RECENCY]
    role = role_of(mention)
    if role == OBLIQUE:
        factors.append(INDIRECT_OBJECT)
    elif role in SALIENCE:
        factors.append(role)
    if not is_adverbial(mention):
        factors.append(NON_ADVERBIAL)
    if not is_embedded(mention):
        factors.append(HEAD_NOUN)
    return factors


def own_salience(mention: CandidateMention) -> int:
    """From 100 to 310, before any halving and without its chain's other mentions."""
    return sum(SALIENCE[factor] for factor in salience_factors(mention))
