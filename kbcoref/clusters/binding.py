"""What syntax alone says of two mentions in one sentence, after Lappin and Leass's filter."""

from __future__ import annotations

from collections.abc import Iterator

from kbcoref.mentions.candidate import PRONOUN, CandidateMention
from kbcoref.mentions.roles import MAX_CLIMB, PREPOSITIONS, is_member, is_noun, is_raised, is_verb
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

FORBIDDEN, BOUND, FREE = "forbidden", "bound", "free"

NESTED = "one contains the other"
ARGUMENT_DOMAIN = "both are arguments of one verb"
ADJUNCT_DOMAIN = "one is an argument of the verb that the other's preposition modifies"
COMMANDED = "it follows the pronoun inside the pronoun's own clause"
NOUN_DOMAIN = "it owns the noun that the pronoun modifies"
POSSESSED = "it is inside the phrase that the pronoun owns"
COORDINATED = "the two are coordinated"

_CLAUSE_REACH = 10
_ARGUMENTS = deps.SUBJECTS | {deps.OBJECT, deps.INDIRECT_OBJECT}
# "She took the map with her", "He shut the door behind him".
_PLACE_PREPOSITIONS = frozenset(
    "with around round about behind before beside near over under beneath above below toward towards "
    "after between among upon on".split()
)
_SHARE_A_SUBJECT = frozenset(
    {deps.CONJUNCT, deps.OPEN_CLAUSE, deps.ADVERBIAL_CLAUSE, deps.PREPOSITION_CLAUSE}
    | {deps.PREDICATE_ADJECTIVE, deps.PREPOSITION}
)
# What hangs by one of these is as often a new clause that the parser has misplaced.
_LOOSE_LINKS = frozenset({deps.CONJUNCT, deps.APPOSITIVE, deps.PARATAXIS, deps.UNKNOWN})


def binding(one: CandidateMention, other: CandidateMention) -> str:
    """FORBIDDEN, BOUND (one is a reflexive that the other may bind) or FREE, in either order."""
    if one.head.sentence != other.head.sentence:
        return FREE
    for anaphor, binder in ((one, other), (other, one)):
        if is_reflexive(anaphor) and binds(binder, anaphor):
            return BOUND
    return FORBIDDEN if why_disjoint(one, other) or why_disjoint(other, one) else FREE


def is_reflexive(mention: CandidateMention) -> bool:
    return mention.kind == PRONOUN and mention.head.lower.endswith(("self", "selves"))


def why_disjoint(mention: CandidateMention, other: CandidateMention) -> str | None:
    """Why a mention, as a rule a pronoun, cannot refer to another mention of its sentence."""
    word = mention.head
    if other.contains(mention):
        return None if _may_be_nested(mention, other) else NESTED
    if word.head is None or is_reflexive(mention) or is_reflexive(other):
        return None
    if word.dep == deps.POSSESSOR:
        owned = word.head
        inside = other.kind != PRONOUN and word.index < other.first <= owned.right_edge
        return POSSESSED if inside and _is_under(other.head, owned) else None
    if word.dep == deps.CONJUNCT and word.head is other.head:
        return COORDINATED
    return _shared_domain(word, other) or (COMMANDED if _commands(mention, other) else None)


def binds(binder: CandidateMention, reflexive: CandidateMention) -> bool:
    """Whether a mention stands where the antecedent of a reflexive must."""
    word = reflexive.head
    if binder.last + 1 == word.index and word.dep not in (deps.OBJECT, deps.INDIRECT_OBJECT):
        return True  # "the queen herself"
    if binder.contains(reflexive) or is_member(binder):
        return False
    for _ in range(MAX_CLIMB):
        if word.head is None:
            break
        word = word.head
        if is_noun(word):
            owner = word.child(deps.POSSESSOR)
            if owner is not None and word.index < reflexive.first:
                return owner is binder.head
        elif is_verb(word) and (subject := subject_of(word)) is not reflexive.head:
            return binder.head is subject or (_is_argument(binder, word) and binder.last < reflexive.first)
    return False


def subject_of(verb: Token) -> Token | None:
    """A verb's subject, be it only understood: "Ann tried to leave", "the man who left"."""
    for _ in range(MAX_CLIMB):
        subject = verb.child(deps.SUBJECT, deps.PASSIVE_SUBJECT)
        head = verb.head
        if verb.dep == deps.RELATIVE_CLAUSE and subject is not None and subject.tag in ("WP", "WDT"):
            return head
        if subject is not None or head is None:
            return subject
        if verb.dep == deps.NOUN_CLAUSE and not verb.child(deps.AUXILIARY):
            return head
        if verb.dep not in _SHARE_A_SUBJECT or is_noun(head):
            break
        controller = head.child(deps.OBJECT)
        if controller and verb.dep == deps.OPEN_CLAUSE and head.lemma != "promise":
            return controller
        verb = head
    return None


def _may_be_nested(inner: CandidateMention, outer: CandidateMention) -> bool:
    """The truck of "a driver in his truck" may be the driver's, but not that of "the driver of his truck"."""
    word = inner.head
    if inner.kind != PRONOUN:
        return word.dep == deps.APPOSITIVE
    if outer.members or word.head is None:
        return False
    for branch in outer.head.children:
        if branch.left_edge <= word.index <= branch.right_edge:
            if branch.dep == deps.PREPOSITION:
                return branch.lower != "of" and word.dep == deps.POSSESSOR
            if branch.dep == deps.APPOSITIVE:
                return word.head is not branch
            is_clause = branch.dep in (deps.RELATIVE_CLAUSE, deps.NOUN_CLAUSE)
            return is_clause and _shared_domain(word, outer) is None
    return False


def _shared_domain(word: Token, other: CandidateMention) -> str | None:
    head = word.head
    if head is None:
        return None
    if head.head is not None and is_raised(word) and _is_argument(other, head.head):
        return ARGUMENT_DOMAIN
    if word.dep in _ARGUMENTS:
        return ARGUMENT_DOMAIN if _is_argument(other, head) else None
    if word.dep != deps.PREPOSITION_OBJECT or head.dep not in PREPOSITIONS or head.head is None:
        return None
    governor = head.head
    if is_noun(governor):
        return NOUN_DOMAIN if other.head.dep == deps.POSSESSOR and other.head.head is governor else None
    if not _is_argument(other, governor):
        return None
    if head.lower in _PLACE_PREPOSITIONS and (moved := governor.child(deps.OBJECT)):
        return ADJUNCT_DOMAIN if moved is other.head else None
    return ADJUNCT_DOMAIN


def _is_argument(mention: CandidateMention, verb: Token) -> bool:
    word = mention.head
    fills_a_slot = (word.head is verb and word.dep in _ARGUMENTS) or word is subject_of(verb)
    return fills_a_slot and not is_member(mention)


def _commands(mention: CandidateMention, other: CandidateMention) -> bool:
    """As in "She said that Ann left". A predicate is let through: "She is the mayor"."""
    word = mention.head
    if mention.kind != PRONOUN or other.kind == PRONOUN or other.first < word.index:
        return False
    if word.dep not in _ARGUMENTS or word.head is None:
        return False
    is_predicate = other.head.dep in (deps.PREDICATE_NOUN, deps.OBJECT_PREDICATE, deps.APPOSITIVE)
    return not is_predicate and _is_under(other.head, word.head)


def _is_under(word: Token, top: Token) -> bool:
    """Whether a word is an argument or adjunct of `top`, at any depth."""
    for _ in range(MAX_CLIMB):
        if word.head is None or word.dep in _LOOSE_LINKS:
            break
        if word.head is top:
            return True
        word = word.head
    return False


def are_set_against_each_other(mention: CandidateMention, other: CandidateMention) -> bool:
    """Two arguments of one verb, or two members of a list: "Lufthansa sued the airline"."""
    above = mention.head.head
    if above is None or mention.head.dep == deps.POSSESSOR:
        return False
    if mention.head.dep == deps.CONJUNCT:
        return above is other.head
    if mention.head.dep == deps.PREPOSITION_OBJECT:
        above = above.head
    return above is other.head.head and other.head.dep in (*deps.SUBJECTS, deps.OBJECT)


def subject_over(word: Token) -> Token | None:
    """The stated subject of the verb whose direct or indirect object this is."""
    is_object = word.dep in (deps.OBJECT, deps.INDIRECT_OBJECT)
    return word.head.child(deps.SUBJECT) if word.head and is_object else None


def coarguments_before(
    mention: CandidateMention, candidates: list[CandidateMention]
) -> Iterator[CandidateMention]:
    """The earlier arguments of its own verb: Ann, in "Ann saw her"."""
    for other in candidates[max(0, mention.index - _CLAUSE_REACH) : mention.index]:
        if other.sentence == mention.sentence and why_disjoint(mention, other) == ARGUMENT_DOMAIN:
            yield other
