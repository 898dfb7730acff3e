"""The default: add up each candidate's factors, and take the best if it beats leaving the pronoun alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kbcoref.clusters.agreement import disagreement, possible_pronouns, pronoun_fit
from kbcoref.clusters.clustering import NEXT_BEST, Cluster, Match
from kbcoref.english.attributes import GUESS, STATED
from kbcoref.mentions import roles
from kbcoref.mentions.candidate import NAME, NOUN, PRONOUN, CandidateMention
from kbcoref.parsing import deps
from kbcoref.pronouns.factors import Position, parts_in_dialogue, standing
from kbcoref.pronouns.search import Search, quote
from kbcoref.pronouns.weights import COLUMNS, PEOPLE, PLURALS, THINGS

SENTENCES_BACK = {PEOPLE: 4, THINGS: 3, PLURALS: 3}
MENTIONS_BACK = 40
MENTIONS_PER_CHAIN = 2
# A link's rule says by how much it won, since its precision depends on that more than on anything.
MARGINS = (("clear", 25), ("likely", 10), ("close", 0))

_COLUMN_OF = {"he": PEOPLE, "she": PEOPLE, "it": THINGS, "they": PLURALS}
_SPECIAL_RULES = {
    "follows the pronoun": "cataphora",
    "singular 'they'": "singular-they",
    "singular 'they' for someone known": "singular-they",
    "a collective": "collective-they",
}
_MISLABELLED = "a name that may be mislabelled"
_DOUBTS = frozenset(
    {_MISLABELLED, "seems the wrong number", "singular 'they'", "singular 'they' for someone known"}
)
_NOT_PLURAL = _DOUBTS | {"a collective", "number unknown"}
_OUTWEIGHS_NUMBER = frozenset(
    {"same pronoun", "subject of the possessive's clause", "subject of a clause above"}
)
# Only here may a name that was taken for a place or a firm be a person after all.
_ACTORS = (roles.SUBJECT, roles.OBJECT, roles.INDIRECT_OBJECT, roles.POSSESSOR)


class Option(NamedTuple):
    """An antecedent of None leaves the pronoun unresolved."""

    antecedent: CandidateMention | None
    factors: list[str]


def salience(search: Search) -> Iterator[Match]:
    return Salience(search).matches()


def base_of(pronoun: CandidateMention) -> str:
    return pronoun.pronoun.base if pronoun.pronoun else ""


def column_of(pronoun: CandidateMention) -> str:
    return _COLUMN_OF[base_of(pronoun)]


class Salience:
    def __init__(self, search: Search) -> None:
        self.search = search
        self.clusters = search.clusters
        self.parse = parse = search.context.parse
        self._standing = cache(lambda mention: standing(mention, parse))
        self._possible = [possible_pronouns(mention) for mention in search.context.candidates]
        self._role = cache(roles.role_of)
        self._dialogue = dialogue = search.context.dialogue
        self._speech_of = {utterance.speaker: utterance for utterance in dialogue.utterances}
        # The last "he" and the last "she" stay available at any distance.
        self._latest: dict[str, CandidateMention] = {}

    def matches(self) -> Iterator[Match]:
        search = self.search
        for pronoun in search.pronouns:
            if match := search.bind_reflexive(pronoun) or self._resolve(Position(pronoun, self.parse)):
                yield match
            if column_of(pronoun) == PEOPLE:
                self._latest[base_of(pronoun)] = pronoun

    def options(self, position: Position) -> list[Option]:
        """Every mention that may be the antecedent, the nearest first, and last of all none."""
        pronoun = position.pronoun
        fits: dict[Cluster, list[str] | None] = {self.clusters[pronoun]: None}
        rivals: set[Cluster] = set()
        rival_subjects: set[Cluster] = set()
        parts = parts_in_dialogue(self._dialogue.utterance(pronoun), self._speech_of.get(pronoun))
        part_of = {self.clusters[mention]: [factor] for mention, factor in parts}
        options = []
        for candidate in self._candidates(position):
            chain = self.clusters[candidate]
            if chain not in fits:
                fitting = pronoun_fit(pronoun, chain.attributes)
                fits[chain] = (
                    None if fitting is None else fitting + self._history(chain) + part_of.get(chain, [])
                )
            of_chain = fits[chain]
            if of_chain is None or self.search.ban(pronoun, candidate):
                continue
            role = self._role(candidate)
            if _MISLABELLED in of_chain and role not in _ACTORS:
                continue
            factors = self._standing(candidate) + position.relation(candidate, role) + of_chain
            if role == roles.SUBJECT and column_of(pronoun) == PEOPLE and self._may_be_worker(candidate):
                factors += ["animate", "a person"]
            if candidate.index < pronoun.index:
                factors += ["nearer rivals"] * min(len(rivals) - (chain in rivals), 4)
                if len(rival_subjects) > (chain in rival_subjects):
                    factors.append("a nearer subject fits")
            if _DOUBTS.isdisjoint(of_chain):
                rivals.add(chain)
                if role == roles.SUBJECT:
                    rival_subjects.add(chain)
            options.append(Option(candidate, factors))
        if column_of(pronoun) == PLURALS:
            options = self._prefer_true_plurals(options)
        return [*options, Option(None, position.nothing())]

    def _prefer_true_plurals(self, options: list[Option]) -> list[Option]:
        """After "The farmer counted the lambs", "they" is not the farmer."""
        plurals = [
            antecedent.sentence
            for antecedent, factors in options
            if antecedent and _NOT_PLURAL.isdisjoint(factors) and self._role(antecedent) in _ACTORS
        ]
        nearest = max(plurals, default=-1)
        return [
            Option(antecedent, factors)
            for antecedent, factors in options
            if _NOT_PLURAL.isdisjoint(factors)
            or not _OUTWEIGHS_NUMBER.isdisjoint(factors)
            or (antecedent and antecedent.sentence > nearest)
        ]

    def _candidates(self, position: Position) -> list[CandidateMention]:
        pronoun = position.pronoun
        base = base_of(pronoun)
        nearby = self.search.before(pronoun, SENTENCES_BACK[column_of(pronoun)], MENTIONS_BACK)
        if (latest := self._latest.get(base)) and latest not in nearby:
            nearby.append(latest)
        if any(subject.index > pronoun.first for subject in position.subjects):
            nearby += filter(position.may_point_ahead_to, self.search.after(pronoun))
        candidates = []
        seen: dict[Cluster, int] = {}
        for mention in nearby:
            if base in self._possible[mention.index]:
                chain = self.clusters[mention]
                seen[chain] = seen.get(chain, 0) + 1
                if seen[chain] <= MENTIONS_PER_CHAIN or mention.index > pronoun.index:
                    candidates.append(mention)
        return candidates

    def _may_be_worker(self, mention: CandidateMention) -> bool:
        """A cleaner or a printer that does something may be "he" as readily as "it"."""
        if mention.kind != NOUN or self.clusters[mention].attributes.animacy is not None:
            return False
        noun, verb = mention.head.lower, mention.head.head
        if verb is None or verb.lemma == "be" or mention.head.dep != deps.SUBJECT:
            return False
        return noun.endswith(("er", "or", "man")) and self.search.context.knowledge.noun(noun).may_be_person

    def _history(self, chain: Cluster) -> list[str]:
        factors = ["often mentioned"] * min(len(chain.mentions).bit_length() - 1, 5)
        if chain.first.sentence == 0 and self._role(chain.first) == roles.SUBJECT:
            factors.append("the text's first subject")
        if chain.attributes.representative.kind == PRONOUN:
            factors.append("only pronouns so far")
        return factors

    def _resolve(self, position: Position) -> Match | None:
        pronoun = position.pronoun
        if base_of(pronoun) == "it" and position.is_short_cleft(self.search.after(pronoun)):
            return None
        options = self.options(position)
        weights = COLUMNS[column_of(pronoun)]
        scores = [sum(map(weights.__getitem__, option.factors)) for option in options]
        first, *others = sorted(range(len(options)), key=scores.__getitem__, reverse=True)
        antecedent, factors = options[first]
        if antecedent is None:
            return self._bound_possessive(position)
        chain = self.clusters[antecedent]
        second = next(
            i for i in others if (rival := options[i].antecedent) is None or self.clusters[rival] is not chain
        )
        rival = options[second].antecedent
        terms = [(factor, count * weights[factor]) for factor, count in Counter(factors).items()]
        listed = ", ".join([f"{factor} {weight:+}" for factor, weight in terms if weight])
        reasoning = [
            f"{quote(antecedent)} scores {scores[first]}: {listed}",
            f"{NEXT_BEST} {quote(rival) if rival else 'no antecedent'}, {scores[second]}",
        ]
        rule = _rule(pronoun, factors, scores[first] - scores[second])
        return self.search.match(pronoun, antecedent, rule, "salience", reasoning)

    def _bound_possessive(self, position: Position) -> Match | None:
        """With nobody else about, "Evelyn Waugh sold his house" overrules what the name suggests."""
        pronoun = position.pronoun
        if not position.is_possessive or not position.subjects:
            return None
        for subject in self.search.before(pronoun, 0, MENTIONS_BACK):
            if subject.head is position.subjects[0] and self._may_be_overruled(pronoun, subject):
                fact = f"{quote(subject)} is the subject of the possessive's clause, and nothing else fits"
                return self.search.match(pronoun, subject, "bound-possessive", "grammar", [fact])
        return None

    def _may_be_overruled(self, pronoun: CandidateMention, subject: CandidateMention) -> bool:
        chain = self.clusters[subject]
        gender = chain.attributes.gender
        if subject.kind != NAME or gender is None or gender.rank >= STATED or roles.is_member(subject):
            return False
        if disagreement(pronoun, subject, chain, STATED) or self.search.ban(pronoun, subject):
            return False
        is_full_name = " " in subject.name
        if gender.rank <= GUESS:
            # "Helen took his hand" is about two people.
            return is_full_name or column_of(pronoun) != PEOPLE
        return not is_full_name and column_of(pronoun) == PEOPLE  # a surname may be a namesake's


def _rule(pronoun: CandidateMention, factors: list[str], margin: int) -> str:
    for factor, rule in _SPECIAL_RULES.items():
        if factor in factors:
            return rule
    band = next(name for name, least in MARGINS if margin >= least)
    return f"{column_of(pronoun)}-{band}"
