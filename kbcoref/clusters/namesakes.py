"""Mark the mentions that look alike and are different things. Chains whose marks clash never merge."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from kbcoref.clusters.people import are_two_people
from kbcoref.english import entity_types
from kbcoref.english.names import PersonName
from kbcoref.english.titles import TITLE_GENDERS
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.candidate import NAME, NOUN, CandidateMention, Mark
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Parse

_NUMBER = re.compile(r"\d+")
_BIRTH = re.compile(
    r"\((?:(?:born|b\.) [^()]*?|(?:\d\d? )?(?:[A-Z]\w+ )?(?:\d\d?, )?)(\d{4})\b(?:\)| ?[-–—])"
)
# Of these, one thing is only one. Each word stands with the first of its set.
_OPPOSED = {
    word: words.split()[0]
    for words in (
        "old new, older younger, larger smaller, upper lower, inner outer, left right, front back rear, "
        "first second third fourth fifth, north south east west, northern southern eastern western"
    ).split(", ")
    for word in words.split()
}
_BIRTH_TOKENS = 9
_MOST_BEARERS = 8


def mark_namesakes(parse: Parse, mentions: list[CandidateMention], knowledge: Knowledge) -> None:
    names = [mention for mention in mentions if mention.kind == NAME and mention.name]
    for mention in names:
        mention.marks = tuple(_marks(parse, mention))
    # For "the university", the last university that its paragraph has made a main subject.
    leading: dict[tuple[int, str], CandidateMention] = {}
    for mention in mentions:
        key = parse.sentences[mention.sentence].paragraph, mention.head.lower
        if mention.kind == NAME and mention.marks and _is_main_subject(mention):
            leading[key] = mention
        elif key in leading and mention.text.lower() == f"the {mention.head.lower}":
            mention.marks = leading[key].marks
        elif mention.kind == NOUN and (owner := _gendered_owner(parse, mention)):
            mention.marks = (Mark(f"owner of {mention.head.lemma}", frozenset({owner})),)
        if mention.kind == NOUN and not mention.members:
            mention.marks += tuple(_oppositions(mention))
    by_surname = defaultdict(list)
    for mention in names:
        if mention.is_person_name and mention.person_name and not mention.excluded:
            by_surname[mention.person_name.last].append(mention)
    for surname, users in by_surname.items():
        _mark_bearers(parse, surname, users, knowledge)


def _marks(parse: Parse, mention: CandidateMention) -> Iterator[Mark]:
    name, head = mention.name.lower(), mention.head
    if mention.is_person_name:
        after = parse.words(mention.core_last + 1, mention.core_last + _BIRTH_TOKENS)
        if born := _BIRTH.match(after):
            yield Mark(f"birth of {name}", frozenset({born[1]}))
        elif " " in name and (introduction := _introduction(parse, mention)):
            yield Mark(f"introduction of {name}", introduction)
        return
    if head.entity is not None and head.entity.type in (entity_types.TIME, entity_types.QUANTITY):
        return
    if numbers := _NUMBER.findall(name):
        yield Mark(_NUMBER.sub("#", name), frozenset({" ".join(numbers)}))
    kind, _, owner = name.partition(" of ")
    # One person may be the Duke of two places.
    if owner and head.lower not in TITLE_GENDERS:
        yield Mark(f"{kind} of", frozenset(word[:4] for word in owner.split() if word not in ("the", "and")))


def _oppositions(mention: CandidateMention) -> Iterator[Mark]:
    """ "The old bridge" is not "the new bridge"."""
    for word in mention.head.children:
        if word.lower in _OPPOSED and word.dep in deps.PREMODIFIERS and not word.child(deps.CONJUNCT):
            yield Mark(f"{_OPPOSED[word.lower]} {mention.head.lower}", frozenset({word.lower}))


def _is_main_subject(mention: CandidateMention) -> bool:
    verb = mention.head.head
    return mention.head.dep in deps.SUBJECTS and verb is not None and verb.head is None


def _gendered_owner(parse: Parse, mention: CandidateMention) -> str | None:
    """ "Her father" and "his father" are one man only if a name says so."""
    opening = parse.tokens[mention.first]
    is_plain = not mention.members and mention.head.child(deps.APPOSITIVE) is None
    return (
        opening.lower
        if opening.lower in ("his", "her") and opening.head is mention.head and is_plain
        else None
    )


def _introduction(parse: Parse, name: CandidateMention) -> frozenset[str]:
    """The nouns of "Ann Hill, a nurse in Leeds". Nobody is introduced twice in quite different words."""
    noun = name.head.child(deps.APPOSITIVE)
    article = noun and noun.child(deps.DETERMINER)
    if noun is None or article is None or article.lower not in ("a", "an"):
        return frozenset()
    words = parse.tokens[noun.left_edge : noun.right_edge + 1]
    return frozenset(word.lemma for word in words if word.tag[0] in "NJ")


@dataclass(eq=False)
class _Bearer:
    name: PersonName
    # The paragraph in which their full name last opened a clause as its subject.
    led: int = -1


def _mark_bearers(parse: Parse, surname: str, users: list[CandidateMention], knowledge: Knowledge) -> None:
    """A bare surname is the bearer's whom its paragraph has just turned to, or else the usual bearer's."""
    bearers: list[_Bearer] = []
    uses: Counter[_Bearer] = Counter()
    chosen = {}
    for mention in users:
        name, paragraph = mention.person_name, parse.sentences[mention.sentence].paragraph
        assert name is not None
        if name.given:
            same = (one for one in bearers if not are_two_people(one.name, name, knowledge))
            bearer = next(same, None) or _Bearer(name)
            # The latest comes first.
            bearers = [bearer, *(one for one in bearers[:_MOST_BEARERS] if one is not bearer)]
            if _is_main_subject(mention):
                bearer.led = paragraph
        elif bearers and not name.title:
            leading = (one for one in bearers if one.led == paragraph)
            bearer = next(leading, None) or max(bearers, key=lambda one: (uses[one], one.led))
        else:
            continue
        uses[bearer] += 1
        chosen[mention] = bearer
    if len(uses) > 1 and any(mention.person_name and not mention.person_name.given for mention in chosen):
        numbers = {bearer: str(number) for number, bearer in enumerate(uses)}
        for mention, bearer in chosen.items():
            mention.marks += (Mark(f"bearer of {surname}", frozenset({numbers[bearer]})),)
