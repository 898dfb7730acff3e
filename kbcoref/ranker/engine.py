"""The learned engines: rank the antecedents of every mention, once the sieves have had their say."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain, apply_scheme, is_hidden
from kbcoref.clusters.verdicts import Verdicts
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.options import Options
from kbcoref.ranker.blinding import blinded
from kbcoref.ranker.boundaries import SIDES, describe_boundaries
from kbcoref.ranker.decoding import Decoder
from kbcoref.ranker.encoder.joining import load_encoder
from kbcoref.ranker.encoder.running import Encoder
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, describe, encoded
from kbcoref.ranker.network import Network
from kbcoref.ranker.prediction import Prediction, best_boundaries, predict
from kbcoref.ranker.priors import GENDER_ONLY, GUIDED_PRIORS, PRIORS
from kbcoref.ranker.reasons import Reasons
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.spacy_model.loading import one_thread

# What has the last word on the clusters, before they become chains.
Revise = Callable[[Context], Context]

# A mention that the user gives is far likelier to be in a chain than a candidate is.
_EAGERNESS_WHEN_GIVEN = 30.0


def load_ranker(options: Options) -> Ranker:
    weights = load_weights(options.engine, options.weights)
    encoder = load_encoder(weights.encoder, options.encoder) if weights.encoder else None
    # The session has its own copy.
    return Ranker(replace(weights, encoder=None), encoder)


class Ranker:
    def __init__(self, weights: Weights, encoder: Encoder | None = None) -> None:
        self.weights = weights
        self.network = Network(weights.arrays, weights.sizes)
        self.encoder = encoder
        priors = GUIDED_PRIORS[weights.engine] if weights.guided else PRIORS
        self._priors = priors if weights.uses_priors else GENDER_ONLY

    def resolve(
        self,
        context: Context,
        verdicts: Verdicts,
        *,
        given_mentions: bool = False,
        revise: Revise | None = None,
    ) -> list[FoundChain]:
        if not context.candidates:
            return []
        facts = Facts(context, verdicts)
        with one_thread():
            features = encoded(blinded(context, describe(facts, self.weights.vocabulary)), self.encoder)
        return self.link(facts, features, given_mentions=given_mentions, revise=revise)

    def link(
        self, facts: Facts, features: Features, *, given_mentions: bool = False, revise: Revise | None = None
    ) -> list[FoundChain]:
        with one_thread():
            return self._link(facts, features, given_mentions, revise)

    def _link(
        self, facts: Facts, features: Features, given_mentions: bool, revise: Revise | None
    ) -> list[FoundChain]:
        prediction = predict(self.network, features)
        reasons = Reasons(facts, self.weights.calibration)
        eagerness = _EAGERNESS_WHEN_GIVEN if given_mentions else 1.0
        ranked = Decoder(facts, self._priors, reasons, eagerness).decode(features, prediction)
        ranked = revise(ranked) if revise else ranked
        hidden = {match.mention for match, _ in facts.verdicts.links if is_hidden(match)}
        chains = [g for g in apply_scheme(ranked) if len(g.mentions) > 1 or g.mentions[0] not in hidden]
        if given_mentions or not chains or not self.network.knows_boundaries:
            return chains
        moved = self._moved_boundaries(ranked, features, prediction, chains)
        for chain in chains:
            chain.substitute(moved)
        return chains

    def _moved_boundaries(
        self, context: Context, features: Features, prediction: Prediction, chains: list[FoundChain]
    ) -> dict[CandidateMention, CandidateMention]:
        """Copies of the mentions that begin or end elsewhere than the rules say. No two get one span."""
        reported = sorted((mention for chain in chains for mention in chain.mentions), key=lambda p: p.index)
        # The boundaries that were learned are OntoNotes', which take in appositives.
        is_full = context.options.scheme == "full"
        movable = [p for p in reported if not p.pronoun and (not is_full or p is context.candidates[p.index])]
        ruled = dict(zip(SIDES, features.tokens[:, 1:].T, strict=True))
        chosen = []
        for side, boundaries in describe_boundaries(context.parse, features.words, movable).items():
            bonus = self._priors.ruled_boundary * (boundaries.inside == ruled[side][boundaries.mention])
            chosen.append(
                boundaries.inside[best_boundaries(self.network, prediction, side, boundaries, bonus)].tolist()
            )
        firsts, lasts = chosen
        taken = {(mention.first, mention.last) for mention in reported}
        moved = {}
        for mention, first, last in zip(movable, firsts, lasts, strict=True):
            if (first, last) not in taken and not (is_full and last > mention.last):
                taken.add((first, last))
                core_last = last if mention.core_last == mention.last else min(mention.core_last, last)
                text = context.parse.words(first, last)
                moved[mention] = replace(mention, first=first, last=last, core_last=core_last, text=text)
        return moved
