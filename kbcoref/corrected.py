"""The result under the user's corrections."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.clustering import CORRECTION, Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain, chain_of_matches
from kbcoref.correcting.outcome import Outcome
from kbcoref.correcting.regrouping import Sets
from kbcoref.document import SAME, SPEAKER, Correction, Document, Draft, Evidence, Quotation, Speaker
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.results import make_document

_SAID_SAME = (Evidence("user", "a correction says that they are the same"),)
_SAID_SPEAKER = (Evidence("user", "a correction says who speaks"),)
# The share of the turns that follow a mended one and are then right, by scripts/measure_corrections.py.
_FOLLOWING = 0.75


def corrected_document(
    plain: Document,
    context: Context,
    drafted: list[FoundChain],
    calibration: Calibration,
    corrections: Sequence[Correction],
) -> Document:
    """`drafted` are the chains of the plain result's draft."""
    assert plain.draft is not None
    outcome = Outcome(plain.draft, plain.text, corrections)
    maker = _ChainMaker(context, drafted, outcome)
    given = outcome.chains.given_names()

    def is_shown(node: int) -> bool:
        return outcome.nodes[node].chain < len(plain.chains) or node in outcome.chains.pinned

    labels = [
        label
        for label, members in maker.members.items()
        if len(members) > 1 or label in given or (context.options.singletons and is_shown(members[0]))
    ]
    names = {maker.mentions[outcome.names[label].node]: outcome.names[label] for label in labels}
    proper = {mention: name.text for mention, name in names.items() if name.is_proper}
    document = make_document(plain.id, context, list(map(maker.chain, labels)), calibration, names=proper)
    chains = [
        replace(chain, name=name.text) for chain, name in zip(document.chains, names.values(), strict=True)
    ]
    return replace(
        document,
        chains=chains,
        quotations=tuple(
            sorted(_quotations(plain.draft, outcome, labels), key=lambda one: (one.start, -one.end))
        ),
        corrections=tuple(corrections),
        draft=plain.draft,
    )


class _ChainMaker:
    def __init__(self, context: Context, drafted: list[FoundChain], outcome: Outcome) -> None:
        self._drafted, self._outcome = drafted, outcome
        by_span = {context.parse.span(m.first, m.last): m for chain in drafted for m in chain.mentions}
        self.mentions = [by_span[node.span] for node in outcome.nodes]
        self._numbers = {mention: number for number, mention in enumerate(self.mentions)}
        self.members: dict[int, list[int]] = defaultdict(list)
        for node, label in enumerate(outcome.chains.labels):
            self.members[label].append(node)

    def chain(self, label: int) -> FoundChain:
        nodes, members, sets = self._outcome.nodes, self.members[label], Sets()
        matches = [
            match
            for match in self._reasons(label)
            if sets.join(self._numbers[match.mention], self._numbers[match.antecedent])
        ]
        homes = (nodes[node].chain for node in (self._outcome.names[label].node, *members))
        entities = (self._drafted[n].entity for n in homes if self._outcome.chains.rest_of(n) == label)
        mentions = [self.mentions[node] for node in members]
        entity = next(filter(None, entities), None) if self._outcome.names[label].is_proper else None
        return chain_of_matches(mentions, matches, entity)

    def _reasons(self, label: int) -> Iterator[Match]:
        """Enough links to hold the chain together, the best first."""
        outcome, mentions, members = self._outcome, self.mentions, self.members[label]
        best = mentions[outcome.names[label].node]
        for node in members:
            if node in outcome.chains.bound:
                yield _by_user(mentions[node], mentions[outcome.chains.bound[node]])
            elif (turn := outcome.turns.moved.get(node)) is not None:
                is_told = outcome.turns.parties[turn].is_mended
                rule, chance = (SPEAKER, 1.0) if is_told else ("following-turn", _FOLLOWING)
                yield Match(mentions[node], best, rule, _SAID_SPEAKER, CORRECTION, chance)
        drafted = {n: self._drafted[outcome.nodes[n].chain].matches.get(mentions[n]) for n in members}
        for match in filter(None, drafted.values()):
            if outcome.chains.labels[self._numbers[match.antecedent]] == label:
                yield match
        for earlier, node in pairwise(members):
            # Its antecedent has left.
            match = drafted[node] or _by_user(mentions[node], best)
            yield replace(match, antecedent=mentions[earlier], runner_up=None)


def _by_user(mention: CandidateMention, antecedent: CandidateMention) -> Match:
    return Match(mention, antecedent, SAME, _SAID_SAME, CORRECTION, 1.0)


def _quotations(draft: Draft, outcome: Outcome, labels: list[int]) -> Iterator[Quotation]:
    numbers = {label: number for number, label in enumerate(labels)}

    def person(
        was: Speaker | None, old: int | None, new: int | None, is_told: bool = False
    ) -> Speaker | None:
        if new == old and was and not is_told:
            # A transcript's label is shown as it is.
            if was.chain is None or was.name != draft.chains[was.chain].name:
                return replace(was, chain=None if new is None else numbers.get(new))
            chance = was.confidence
        else:
            chance = 1.0 if is_told else _FOLLOWING
        return Speaker(outcome.names[new].text, numbers.get(new), chance) if new in outcome.names else None

    for turn, now, (speaker, addressee) in zip(
        draft.turns, outcome.turns.parties, outcome.turns.drafted, strict=True
    ):
        parties = (
            person(turn.speaker, speaker, now.speaker, now.is_mended),
            person(turn.addressee, addressee, now.addressee),
        )
        yield from (Quotation(*span, *parties) for span in turn.quotations)
