"""Split antecedents: the "they" of "Ann met Bob. They left" is neither of them, but both."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain
from kbcoref.english import entity_types
from kbcoref.english.attributes import FEMALE, MALE, NONBINARY, PARSER_LABEL, SINGULAR
from kbcoref.english.words import CALENDAR_NAMES
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.candidate import BARE, DEFINITE, NAME, NOUN, QUANTIFIED, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

_PAIR_NOUNS = frozenset("both two couple pair duo".split())
# What two do together, so that both go on as one subject.
_JOINT_VERBS = frozenset(
    "meet marry join accompany befriend date wed divorce invite kiss hug greet visit partner merge".split()
)
_BONDS = frozenset("relationship friendship affair meeting flat house office room child son daughter".split())
_JOINT_WORDS = frozenset({"together", "both", "each", "jointly", "married"})
_PARTS = deps.SUBJECTS | {deps.OBJECT, deps.INDIRECT_OBJECT, deps.PREPOSITION_OBJECT}
_LONGEST_SENTENCE = 60
_SENTENCES_BACK = 1
_VERB_HEIGHT = 4
# Of the groups found in the training part of GUM, 7 of 9 are right. This is Laplace's estimate from that.
CONFIDENCE = 8 / 11


class FoundGroup(NamedTuple):
    """`mention` is the first of its chain, if it is in one."""

    mention: CandidateMention
    members: tuple[CandidateMention, CandidateMention]


def possible_groups(context: Context) -> Iterator[FoundGroup]:
    """By the words alone, before any chain is known."""
    for mention in context.mentions:
        if (base := _plural_base(mention)) is not None and (group := _group(context, mention, base)):
            yield group


def find_groups(context: Context, chains: list[FoundChain]) -> list[FoundGroup]:
    """Those of the possible groups that have no antecedent of their own."""
    chain_of = {(m.head, bool(m.members)): chain for chain in chains for m in chain.mentions}

    def chain(mention: CandidateMention) -> FoundChain | None:
        return chain_of.get((mention.head, bool(mention.members)))

    def as_reported(mention: CandidateMention) -> CandidateMention:
        own = chain(mention)
        return next(one for one in own.mentions if one.head is mention.head) if own else mention

    groups = []
    for mention, (one, other) in possible_groups(context):
        is_first = (own := chain(mention)) is None or own.mentions[0].head is mention.head
        if is_first and (chain(one) is None or chain(one) is not chain(other)):
            groups.append(FoundGroup(as_reported(mention), (as_reported(one), as_reported(other))))
    return groups


def _plural_base(mention: CandidateMention) -> str | None:
    """ "they", "we", or nothing for "both", "the couple" and "the two men"."""
    if mention.pronoun and mention.head.lower != "'s":
        return mention.pronoun.base if mention.pronoun.base in ("they", "we") else None
    head = mention.head
    if mention.kind != NOUN or mention.members or mention.last > head.index + (mention.text[-1] == "s"):
        return None
    counted = {child.lower for child in head.children if child.index < head.index}
    if head.lower in _PAIR_NOUNS:
        return "" if counted == {"the"} or (head.lower == "both" and not counted) else None
    return (
        ""
        if counted == {"both"} or (counted == {"the", "two"} and mention.definiteness == DEFINITE)
        else None
    )


def _group(context: Context, mention: CandidateMention, base: str) -> FoundGroup | None:
    subjects: dict[str, CandidateMention] = {}
    kinds: dict[CandidateMention, str] = {}
    reach = _SENTENCES_BACK + (base == "" or _says_two(mention))
    for number in range(mention.sentence, max(-1, mention.sentence - reach - 1), -1):
        if len(context.by_sentence[number]) > _LONGEST_SENTENCE:
            return None
        earlier = [
            m for m in context.by_sentence[number] if m.last < mention.first and m.voice == mention.voice
        ]
        if any(_is_rival(other, mention, base) for other in earlier):
            return None
        singles = {m: kind for m in earlier if _takes_part(m.head) and (kind := _kind(m, context.knowledge))}
        kinds |= singles
        if pair := _pair(singles, base):
            return _judged(mention, base, kinds[pair[0]], *pair)
        named = {other.name: other for other in singles if other.name and other.head.dep in deps.SUBJECTS}
        subjects |= named
        # "Ann sings. Bob paints. They both teach."
        if len(subjects) == 2 and base != "we" and (base == "" or _says_two(mention)):
            one, other = sorted(subjects.values(), key=lambda subject: subject.index)
            return _judged(mention, base, kinds[one], one, other) if kinds[one] == kinds[other] else None
    return None


def _takes_part(head: Token) -> bool:
    """The parser may take the "Bob" of "met Bob at noon" for a time."""
    follows_verb = head.head is not None and head.left_edge == head.head.index + 1
    return head.dep in _PARTS or (head.dep == deps.ADVERBIAL_NOUN and follows_verb)


def _is_rival(other: CandidateMention, mention: CandidateMention, base: str) -> bool:
    """A plural that it could simply be."""
    if base == "we":
        return other.pronoun is not None and other.pronoun.base == "we"
    if other.pronoun:
        return other.pronoun.base == "they"
    is_plural = bool(other.members) or other.head.tag in deps.PLURAL_TAGS
    is_of_people = other.is_person or any(member.is_person for member in other.members)
    return is_plural and (is_of_people or other.head.dep in deps.SUBJECTS)


def _kind(mention: CandidateMention, knowledge: Knowledge) -> str | None:
    """The type of one person or one named organisation."""
    if mention.pronoun:
        is_one = mention.pronoun.base in ("he", "she", "i", "you") and not mention.pronoun.reflexive
        return entity_types.PERSON if is_one else None
    if mention.members or not mention.number or mention.number.value != SINGULAR:
        return None
    if mention.kind == NOUN and mention.definiteness == BARE:
        return None
    # Out of context, the parser takes "Hugo" and "Grace" for firms and places.
    is_doubtful = mention.kind == NAME and (
        not mention.entity_type or mention.entity_type.rank <= PARSER_LABEL
    )
    is_doubtful = is_doubtful and mention.name.lower() not in CALENDAR_NAMES
    if is_doubtful and mention.definiteness == BARE and knowledge.is_given_name(mention.name):
        return entity_types.PERSON
    if mention.is_person:
        is_they = mention.collective or (mention.gender is not None and mention.gender.value == NONBINARY)
        return None if is_they or mention.definiteness == QUANTIFIED else entity_types.PERSON
    return entity_types.ORGANIZATION if mention.kind == NAME and mention.collective else None


def _pair(
    singles: dict[CandidateMention, str], base: str
) -> tuple[CandidateMention, CandidateMention] | None:
    """The last subject that has just one other of its kind in its clause."""
    speech = ("i",) if base == "we" else ()
    for subject in sorted((m for m in singles if m.head.dep in deps.SUBJECTS), key=lambda m: -m.index):
        others = [
            other
            for other in singles
            if other.head.dep not in deps.SUBJECTS
            and singles[other] == singles[subject]
            and not subject.contains(other)
            and _verb(other.head) is subject.head.head
        ]
        if len(others) == 1:
            bases = [one.pronoun.base for one in (subject, *others) if one.pronoun]
            if tuple(one for one in bases if one == "i" or (one == "you" and base != "we")) == speech:
                return subject, others[0]
    return None


def _verb(word: Token) -> Token | None:
    above = (one for _, one in zip(range(_VERB_HEIGHT), word.ancestors(), strict=False))
    return next((one for one in above if one.tag.startswith("VB")), None)


def _judged(
    mention: CandidateMention, base: str, kind: str, subject: CandidateMention, other: CandidateMention
) -> FoundGroup | None:
    """ "Ann rang the plumber. They came at noon" is no group: it takes a sign that both are meant."""
    verb, link = subject.head.head, other.head.head
    is_joint = bool(verb and verb.lemma in _JOINT_VERBS) or _is_company(link)
    if verb and verb.child(deps.NEGATION):
        return None
    is_said = base == "" or _says_two(mention)
    if base == "" and not _fits_noun(mention, kind):
        return None
    if kind == entity_types.ORGANIZATION and not is_said:
        return None
    are_known = all(map(_is_he_or_she, (subject, other)))
    if not (is_said or is_joint or (are_known and base == "they")):
        return None
    return FoundGroup(mention, (subject, other))


def _is_company(link: Token | None) -> bool:
    """The "with" of "travelled with Bob" and "a relationship with Bob", but not of "that time with Bob"."""
    if link is None or link.lower != "with" or link.head is None:
        return False
    return (
        link.head.tag not in deps.NOUN_TAGS
        or link.head.child(deps.DETERMINER) is None
        or link.head.lemma in _BONDS
    )


def _says_two(pronoun: CandidateMention) -> bool:
    verb = _verb(pronoun.head)
    if verb is None or pronoun.head.dep not in deps.SUBJECTS:
        return False
    near = [word for child in verb.children for word in (child, *child.children)]
    near += [word for one in near if one.lower == "other" for word in one.children]
    return any(word.lower in _JOINT_WORDS for word in (verb, *near))


def _fits_noun(mention: CandidateMention, kind: str) -> bool:
    if mention.head.lower in _PAIR_NOUNS:
        return kind == entity_types.PERSON or mention.head.lower != "couple"
    return mention.entity_type is not None and mention.entity_type.value == kind


def _is_he_or_she(mention: CandidateMention) -> bool:
    is_gendered = mention.gender is not None and mention.gender.value in (MALE, FEMALE)
    return is_gendered or mention.kind == NAME or mention.pronoun is not None
