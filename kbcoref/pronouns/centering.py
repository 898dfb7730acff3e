"""Centering (Brennan, Friedman and Pollard 1987): read the pronouns so that the topic changes least.

An utterance is a clause with a subject of its own. The paper leaves two cases to other components: a
pronoun whose antecedent is in its own utterance, and one that nothing in the previous utterance fits.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, product

from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.mentions.candidate import PRONOUN, CandidateMention
from kbcoref.mentions.roles import MAX_CLIMB, ROLES, is_embedded, is_noun, role_of
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token
from kbcoref.pronouns.search import MAX_CANDIDATES, Search, quote

# Rule 2: from the most preferred to the least.
TRANSITIONS = (
    CONTINUE := "continue",
    RETAIN := "retain",
    SMOOTH_SHIFT := "smooth shift",
    ROUGH_SHIFT := "rough shift",
)
UTTERANCES_BACK = 8
# Readings multiply, so only this many pronouns are read together, each with this many centres.
MAX_PRONOUNS, MAX_CENTRES = 3, 4
CENTRES_SHOWN = 5


@dataclass(slots=True)
class Centres:
    """An utterance's ranked forward-looking centres (Cf), and its backward-looking centre (Cb)."""

    forward: list[CandidateMention]
    backward: CandidateMention | None = None


@dataclass(slots=True)
class Reading:
    """One assignment of antecedents to an utterance's pronouns, with one choice of Cb."""

    antecedents: dict[CandidateMention, CandidateMention]
    backward: CandidateMention | None
    transition: str = ""


def centering(search: Search) -> Iterator[Match]:
    unresolved = set(search.pronouns)
    history: deque[Centres] = deque(maxlen=UTTERANCES_BACK)
    for mentions in search.context.by_sentence:
        for utterance in utterances(mentions):
            forward = forward_centres(utterance)
            yield from _resolve(search, [m for m in utterance if m in unresolved], forward, history)
            realised = {search.clusters[centre] for centre in forward}
            backward = _highest(search, history[-1].forward, realised) if history else None
            history.append(Centres(forward, backward))


def utterances(mentions: list[CandidateMention]) -> list[list[CandidateMention]]:
    """A sentence's mentions, clause by clause."""
    clauses: dict[Token, list[CandidateMention]] = {}
    for mention in sorted(mentions, key=lambda mention: mention.index):
        clauses.setdefault(_clause_of(mention.head), []).append(mention)
    return [
        clause[start : start + MAX_CANDIDATES]
        for clause in clauses.values()
        for start in range(0, len(clause), MAX_CANDIDATES)
    ]


def forward_centres(utterance: list[CandidateMention]) -> list[CandidateMention]:
    """Subject, object, second object, other complements, adjuncts; last, what is inside another mention."""
    return sorted(utterance, key=lambda m: (is_embedded(m), ROLES.index(role_of(m)), m.index))


def transition(previous_backward: object, backward: object, preferred: object) -> str:
    if previous_backward is None or backward is previous_backward:
        return CONTINUE if backward is preferred else RETAIN
    return SMOOTH_SHIFT if backward is preferred else ROUGH_SHIFT


def _clause_of(word: Token) -> Token:
    for _ in range(MAX_CLIMB):
        if word.head is None:
            break
        word = word.head
        modifies_a_noun = word.head is not None and is_noun(word.head)
        if not modifies_a_noun and word.child(deps.SUBJECT, deps.PASSIVE_SUBJECT):
            break
    return word


def _resolve(
    search: Search, pronouns: list[CandidateMention], forward: list[CandidateMention], history: deque[Centres]
) -> Iterator[Match]:
    outward: list[CandidateMention] = []
    inward: list[CandidateMention] = []
    for pronoun in pronouns:
        is_local = search.binders(pronoun) or _within(search, pronoun, forward)
        (inward if is_local else outward).append(pronoun)
    read = set()
    for match in _read_together(search, outward, forward, history[-1]) if history else ():
        read.add(match.mention)
        yield match
    for pronoun in outward + inward:
        if pronoun not in read and (found := _read_alone(search, pronoun, forward, history)):
            yield found


def _within(
    search: Search, pronoun: CandidateMention, forward: list[CandidateMention]
) -> CandidateMention | None:
    earlier = (centre for centre in forward if centre.index < pronoun.index)
    return next((centre for centre in earlier if not search.obstacle(pronoun, centre)), None)


def _read_alone(
    search: Search, pronoun: CandidateMention, forward: list[CandidateMention], history: deque[Centres]
) -> Match | None:
    if match := search.bind_reflexive(pronoun):
        return match
    if centre := _within(search, pronoun, forward):
        reasoning = [
            f"Cf = {_listed(search, forward)}",
            f"{_name(search, centre)} is its own utterance's highest that fits",
        ]
        return search.match(pronoun, centre, "centering-same-utterance", "centering", reasoning)
    for back, earlier in enumerate(reversed(history), 1):
        for centre in earlier.forward:
            if not search.obstacle(pronoun, centre):
                reasoning = [
                    f"no reading survives the filters; {back} back, Cf = {_listed(search, earlier.forward)}",
                    f"{_name(search, centre)} is the highest there that fits",
                ]
                return search.match(pronoun, centre, "centering-earlier-utterance", "centering", reasoning)
    return None


def _read_together(
    search: Search, pronouns: list[CandidateMention], forward: list[CandidateMention], previous: Centres
) -> list[Match]:
    built = build(search, pronouns, previous)
    kept = [reading for reading in built if survives(search, reading, forward, previous)]
    if not kept:
        return []
    for reading in kept:
        reading.transition = transition(
            _entity(search, reading, previous.backward),
            _entity(search, reading, reading.backward),
            _entity(search, reading, forward[0]),
        )
    # The sort is stable, so a tie goes to the higher centres.
    best, *others = sorted(kept, key=lambda reading: TRANSITIONS.index(reading.transition))
    reasoning = [
        f"previous utterance: Cb = {_name(search, previous.backward)}, "
        f"Cf = {_listed(search, previous.forward)}",
        f"this utterance: Cp = {_name(search, forward[0])}, Cf = {_listed(search, forward)}",
        f"of {len(built)} readings built, the filters leave {len(kept)}",
        f"chosen: {_told(search, best)}",
        *(f"ranked lower: {_told(search, reading)}" for reading in others[:2]),
    ]
    rule = f"centering-{best.transition.replace(' ', '-')}"
    return [search.match(*pair, rule, "centering", reasoning) for pair in best.antecedents.items()]


def build(search: Search, pronouns: list[CandidateMention], previous: Centres) -> list[Reading]:
    """Every assignment of agreeing centres to the pronouns, with every possible Cb."""
    if not pronouns:
        return []
    entities: dict[Cluster, CandidateMention] = {}
    for centre in previous.forward:
        entities.setdefault(search.clusters[centre], centre)
    choices = {}
    for pronoun in pronouns[:MAX_PRONOUNS]:
        if fitting := [centre for centre in entities.values() if not search.obstacle(pronoun, centre)]:
            choices[pronoun] = fitting[:MAX_CENTRES]
    return [
        Reading(dict(zip(choices, assignment, strict=True)), backward)
        for assignment in (product(*choices.values()) if choices else ())
        for backward in (*entities.values(), None)
    ]


def survives(search: Search, reading: Reading, forward: list[CandidateMention], previous: Centres) -> bool:
    """The three filters: contra-indexing, the constraint on Cb, and rule 1."""
    realised = {_entity(search, reading, centre) for centre in forward}
    if reading.backward is not _highest(search, previous.forward, realised):
        return False
    for (one, antecedent), (other, other_antecedent) in combinations(reading.antecedents.items(), 2):
        if antecedent is other_antecedent and search.obstacle(other, one):
            return False
    pronominal = {_entity(search, reading, centre) for centre in forward if centre.kind == PRONOUN}
    return _entity(search, reading, reading.backward) in pronominal


def _entity(search: Search, reading: Reading, mention: CandidateMention | None) -> Cluster | None:
    return None if mention is None else search.clusters[reading.antecedents.get(mention, mention)]


def _highest(
    search: Search, centres: list[CandidateMention], realised: set[Cluster] | set[Cluster | None]
) -> CandidateMention | None:
    return next((centre for centre in centres if search.clusters[centre] in realised), None)


def _name(search: Search, centre: CandidateMention | None) -> str:
    """A centre is an entity, so a resolved pronoun goes by its chain's name."""
    return "none" if centre is None else quote(search.clusters[centre].attributes.representative)


def _listed(search: Search, centres: list[CandidateMention]) -> str:
    more = " > ..." if len(centres) > CENTRES_SHOWN else ""
    return " > ".join(_name(search, centre) for centre in centres[:CENTRES_SHOWN]) + more


def _told(search: Search, reading: Reading) -> str:
    pairs = ", ".join(f"{quote(one)} = {_name(search, other)}" for one, other in reading.antecedents.items())
    return f"{pairs}, Cb = {_name(search, reading.backward)}: {reading.transition}"
