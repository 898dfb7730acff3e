"""The exact-string and relaxed-string sieves."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Iterator

from kbcoref.clusters.agreement import clash
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.people import are_two_people
from kbcoref.clusters.wording import DIRECTIONS, NOUN_REACH, is_nested, may_refer_back, possessor
from kbcoref.english import entity_types
from kbcoref.english.attributes import GUESS
from kbcoref.english.names import spelling_key
from kbcoref.mentions.candidate import BARE, DEFINITE, NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.mentions.names import named_place
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

# Beyond this many sentences, equal nouns are measured as a rule of their own.
_NEAR = 11
_ASIDE = re.compile(r" ?, (?:which|who|whose|whom|where)\b")


def exact_string(context: Context) -> Iterator[Match]:
    """The same words, but for case and a final "'s"."""
    latest: dict[str, CandidateMention] = {}
    for mention in context.mentions:
        if mention.kind == PRONOUN or _has_pronoun_possessor(mention):
            continue
        key = mention.text.lower().removesuffix("'s").rstrip("' ")
        if mention.title and mention.first == mention.last:
            key += " " + mention.name.lower()
        if not (_is_year(mention) or may_refer_back(mention)):
            continue
        earlier, latest[key] = latest.get(key), mention
        if earlier is None:
            continue
        if mention.kind == NAME or (mention.members and mention.members[0].kind == NAME):
            yield Match(mention, earlier, _name_rule(mention, earlier), overrules_bans=mention.is_person_name)
        elif _is_year(mention):
            yield Match(mention, earlier, "year")
        elif (distance := mention.sentence - earlier.sentence) <= NOUN_REACH or _is_setting(mention):
            yield Match(mention, earlier, "noun" if distance <= _NEAR else "distant-noun")


def _is_setting(mention: CandidateMention) -> bool:
    """ "The country" and "the government" stay the same through a long article."""
    kind = mention.entity_type
    return kind is not None and kind.value in (entity_types.PLACE, entity_types.ORGANIZATION)


def _is_year(mention: CandidateMention) -> bool:
    head = mention.head
    if head.tag != "CD" or len(head.text) != 4 or head.dep != deps.PREPOSITION_OBJECT:
        return False
    return head.entity is not None and head.entity.type == entity_types.TIME


def _name_rule(mention: CandidateMention, earlier: CandidateMention) -> str:
    if mention.is_person_name:
        return "person"
    if deps.PREMODIFIERS & {mention.head.dep, earlier.head.dep}:
        return "name-as-modifier"
    return "name" if mention.head.entity or earlier.head.entity else "capitalised-word"


def _has_pronoun_possessor(mention: CandidateMention) -> bool:
    """ "Her dog" waits until it is known who she is."""
    owner = possessor(mention)
    return owner is not None and owner.tag in ("PRP$", "PRP", "WP$")


def relaxed_string(context: Context) -> Iterator[Match]:
    yield from _same_name(context)
    yield from _same_noun(context)


def _same_noun(context: Context) -> Iterator[Match]:
    """The same words before a clause that only comments: "the ferry", "the ferry, which was full"."""
    latest: dict[str, CandidateMention] = {}
    for mention in context.mentions:
        if mention.kind != NOUN or mention.definiteness != DEFINITE or not may_refer_back(mention):
            continue
        key, *aside = _ASIDE.split(mention.text.lower(), maxsplit=1)
        earlier, latest[key] = latest.get(key), mention
        if aside and earlier and mention.sentence - earlier.sentence <= _NEAR:
            yield Match(mention, earlier, "noun")


def _same_name(context: Context) -> Iterator[Match]:
    """The same name, however it is spaced, and whatever article, title, clause or appositive goes with it."""
    namesakes: dict[tuple[str, str], deque[CandidateMention]] = defaultdict(lambda: deque(maxlen=4))
    for mention in context.mentions:
        if mention.kind != NAME or not may_refer_back(mention) or (key := _name_key(mention)) is None:
            continue
        cluster = context.clusters[mention]
        for earlier in reversed(namesakes[key]):
            other = context.clusters[earlier]
            if other is cluster:
                namesakes[key].remove(earlier)
                break
            if not context.clusters.may_merge(mention, earlier, despite_bans=True):
                continue
            if is_nested(mention, earlier) or clash(cluster, other, GUESS) == "gender":
                continue
            if not are_two_people(mention.person_name, earlier.person_name, context.knowledge):
                rule = "person" if mention.is_person_name else "name"
                yield Match(mention, earlier, rule, overrules_bans=rule == "person")
                break
        namesakes[key].append(mention)


def _name_key(mention: CandidateMention) -> tuple[str, str] | None:
    """None where other words may make it another thing: "northern Italy", "a Ford", "Ann's Ford"."""
    name, key = mention.name.lower(), spelling_key(mention.name)
    if mention.person_name is not None and mention.is_person:
        return ("" if mention.person_name.given else mention.title), key
    if named_place(mention.head):
        return "", key
    if mention.definiteness not in (BARE, DEFINITE):
        return None
    inside = (child for child in mention.head.children if mention.first <= child.index <= mention.last)
    if any(child.lower not in name and _restricts(child, mention) for child in inside):
        return None
    return "", key


def _restricts(word: Token, mention: CandidateMention) -> bool:
    if word.dep not in deps.PREMODIFIERS:
        return word.dep in (deps.NUMBER, deps.PREPOSITION) or word.tag == "CD"
    is_comment = (
        word.tag in ("JJ", "VBN") and mention.definiteness == DEFINITE and word.lower not in DIRECTIONS
    )
    return word.tag != "NN" and not is_comment
