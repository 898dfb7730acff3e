"""What every algorithm shares: the pronouns to resolve, their candidates, and the tests of a link."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from kbcoref.clusters.agreement import deciding_facts, disagreement, is_third_person, is_third_person_pronoun
from kbcoref.clusters.binding import NESTED, binds, is_reflexive, why_disjoint
from kbcoref.clusters.clustering import Cluster, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.people import are_both_named
from kbcoref.document import Evidence
from kbcoref.english.attributes import STATED
from kbcoref.mentions.candidate import NAME, CandidateMention
from kbcoref.parsing import deps
from kbcoref.parsing.tree import Token

# These bounds keep the cost linear, however long a sentence is.
MAX_CANDIDATES = 100
BINDING_REACH = 20

REJECTIONS_SHOWN = 4
QUOTE_LENGTH = 40
_RIVALS_EXPLAINED = 6


class Search:
    """One document's third-person pronouns. The tests see the chains as they are at the time of the call."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.clusters = context.clusters
        self.pronouns = [m for m in context.mentions if is_third_person_pronoun(m) and self._is_open(m)]
        self._indices = [mention.index for mention in context.mentions]
        self._sentence_starts = [0]
        for mentions in context.by_sentence:
            self._sentence_starts.append(self._sentence_starts[-1] + len(mentions))
        self._near: dict[Cluster, list[CandidateMention]] = {}
        self._near_as_of: tuple[CandidateMention, int] | None = None

    def _is_open(self, pronoun: CandidateMention) -> bool:
        """Whether it still needs an antecedent. The "I" of its own speech is none."""
        chain = self.clusters[pronoun]
        known = (chain.first, chain.attributes.representative)
        return not any(other.index < pronoun.index and is_third_person(other) for other in known)

    def before(
        self, pronoun: CandidateMention, sentences_back: int, limit: int = MAX_CANDIDATES
    ) -> list[CandidateMention]:
        """Earlier mentions, the nearest first."""
        place = bisect_left(self._indices, pronoun.index)
        start = self._sentence_starts[max(0, pronoun.sentence - sentences_back)]
        return self.context.mentions[max(start, place - limit) : place][::-1]

    def after(self, pronoun: CandidateMention) -> list[CandidateMention]:
        """Later mentions in its own sentence, the nearest first."""
        if any(map(_runs_on, pronoun.head.ancestors())):
            return []
        place = bisect_left(self._indices, pronoun.index) + 1
        stop = min(self._sentence_starts[pronoun.sentence + 1], place + BINDING_REACH)
        return self.context.mentions[place:stop]

    def obstacle(self, pronoun: CandidateMention, candidate: CandidateMention) -> str | None:
        """Why the pronoun cannot join the candidate's chain, if it cannot."""
        chain = self.clusters[candidate]
        if chain is self.clusters[pronoun]:
            return "it is in the pronoun's chain already"
        if attribute := disagreement(pronoun, candidate, chain):
            return f"wrong {attribute}"
        return self.ban(pronoun, candidate)

    def ban(self, pronoun: CandidateMention, candidate: CandidateMention) -> str | None:
        """The obstacles other than agreement: syntax, for any mention of the chain, and earlier sieves."""
        own, chain = self.clusters[pronoun], self.clusters[candidate]
        for other in self._neighbours(pronoun).get(chain, ()):
            if reason := why_disjoint(pronoun, other):
                # In "Ann is a friend of her mother", the chain of the mention around the pronoun is free.
                bans_only_itself = reason == NESTED and pronoun.head.head is not other.head
                if other is candidate:
                    return reason
                if not bans_only_itself:
                    return f"its chain holds {quote(other)}, and {reason}"
        if chain in own.apart:
            return "the discourse sieve keeps the two apart"
        # A speaker's "he" may bring a name with it.
        if are_both_named(own, chain):
            return "the pronoun's chain has another name"
        return None

    def _neighbours(self, pronoun: CandidateMention) -> dict[Cluster, list[CandidateMention]]:
        """The mentions around it in its sentence, by chain. Kept until the next pronoun or merge."""
        now = pronoun, len(self.clusters.matches)
        if now != self._near_as_of:
            self._near, self._near_as_of = {}, now
            for other in self.before(pronoun, 0, BINDING_REACH) + self.after(pronoun):
                self._near.setdefault(self.clusters[other], []).append(other)
        return self._near

    def binders(self, pronoun: CandidateMention) -> list[CandidateMention]:
        """The mentions that may bind a reflexive, the nearest first."""
        if not is_reflexive(pronoun):
            return []
        neighbours = self.before(pronoun, 0, BINDING_REACH) + self.after(pronoun)
        binders = [other for other in neighbours if binds(other, pronoun)]
        if agreeing := [other for other in binders if not self.obstacle(pronoun, other)]:
            return agreeing
        # "George Eliot taught herself" overrules whatever a name suggests.
        return [
            other
            for other in binders
            if other.kind == NAME
            and not disagreement(pronoun, other, self.clusters[other], STATED)
            and not self.ban(pronoun, other)
        ]

    def bind_reflexive(self, pronoun: CandidateMention) -> Match | None:
        for binder in self.binders(pronoun):
            fact = f"{quote(binder)} binds the reflexive in its clause"
            return self.match(pronoun, binder, "reflexive", "grammar", [fact])
        return None

    def match(
        self,
        pronoun: CandidateMention,
        antecedent: CandidateMention,
        rule: str,
        source: str,
        reasoning: Iterable[str],
    ) -> Match:
        """With the algorithm's reasoning, then the knowledge that it rested on."""
        nearby = self.before(pronoun, min(1, pronoun.sentence - antecedent.sentence), _RIVALS_EXPLAINED)
        rivals = [self.clusters[mention] for mention in nearby if mention.pronoun is None]
        facts = deciding_facts(pronoun, self.clusters[antecedent], rivals)
        return Match(pronoun, antecedent, rule, (*[Evidence(source, step) for step in reasoning], *facts))


def quote(mention: CandidateMention) -> str:
    text = mention.text
    return f'"{text}"' if len(text) <= QUOTE_LENGTH else f'"{text[: QUOTE_LENGTH - 3].rstrip()}..."'


def passed_over(rejected: list[tuple[CandidateMention, str]]) -> list[str]:
    lines = [f"passed over {quote(mention)} ({reason})" for mention, reason in rejected[:REJECTIONS_SHOWN]]
    if len(rejected) > REJECTIONS_SHOWN:
        lines.append(f"passed over {len(rejected) - REJECTIONS_SHOWN} more")
    return lines


def _runs_on(verb: Token) -> bool:
    """In "he fell, so a nurse came", the first clause is a main clause, though it hangs from the second."""
    main = verb.head
    if main is None or verb.dep != deps.COMPLEMENT_CLAUSE or verb.index > main.index:
        return False
    return any(child.lower in ("so", ";") for child in main.children)
