"""The learned engines: rank the antecedents of every mention, once the sieves have had their say."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.context import Context
from kbcoref.clusters.scheme import FoundChain, apply_scheme, is_hidden
from kbcoref.clusters.verdicts import Verdicts
from kbcoref.encoder.joining import load_encoder
from kbcoref.encoder.running import Encoder
from kbcoref.errors import ModelError
from kbcoref.layers import Layers
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.options import Options, StrPath
from kbcoref.ranker.boundaries import SIDES, describe_boundaries
from kbcoref.ranker.decoding import Decoder
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, describe, encoded, with_states
from kbcoref.ranker.network import Network
from kbcoref.ranker.prediction import Prediction, best_rows, boundary_scores, predict
from kbcoref.ranker.reasons import Reasons
from kbcoref.ranker.relevance import Relevance
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.reader.reading import shipped_reader
from kbcoref.threads import one_thread

# What has the last word on the clusters, before they become chains.
Revise = Callable[[Context], Context]

# A mention that the user gives is far likelier to be in a chain than a candidate is.
_EAGERNESS_WHEN_GIVEN = 30.0


def load_ranker(options: Options) -> Ranker:
    weights = load_weights(options.engine, options.weights)
    if weights.inputs.reads_spacy:
        _load_spacy_for(options.weights)
    # The session has its own copy.
    return Ranker(replace(weights, encoder=None), encoder_of(weights, options.encoder))


def encoder_of(weights: Weights, source: StrPath | None = None) -> Encoder | None:
    if weights.shares_reader:
        return shipped_reader().encoder
    return load_encoder(weights.encoder, source) if weights.encoder else None


def network_of(weights: Weights) -> Network:
    return Network(Layers(weights.arrays), weights.sizes, weights.inputs.vocabulary.size)


def _load_spacy_for(path: StrPath | None) -> None:
    from kbcoref.spacy_model.states import medium_model

    try:
        medium_model()
    except ModelError as error:
        raise ModelError(
            f"The weights {path} were trained on the output of a spaCy model. {error}"
        ) from error


class Ranker:
    def __init__(self, weights: Weights, encoder: Encoder | None = None) -> None:
        self.weights, self.network, self.encoder = weights, network_of(weights), encoder

    @property
    def reads_parse(self) -> bool:
        """Whether the reader's states are its encoder's, so that one pass serves both."""
        return self.encoder is shipped_reader().encoder

    def resolve(
        self,
        context: Context,
        verdicts: Verdicts,
        calibration: Calibration,
        *,
        given_mentions: bool = False,
        revise: Revise | None = None,
    ) -> list[FoundChain]:
        if not context.candidates:
            return []
        with one_thread():
            facts, states = Facts(context, verdicts), context.parse.states
            relevance = Relevance(facts)
            features = describe(facts, relevance, self.weights.inputs)
            is_read = self.reads_parse and states is not None
            features = with_states(features, states) if is_read else encoded(features, self.encoder)
            return self._link(facts, features, Reasons(facts, relevance, calibration), given_mentions, revise)

    def _link(
        self, facts: Facts, features: Features, reasons: Reasons, given_mentions: bool, revise: Revise | None
    ) -> list[FoundChain]:
        prediction = predict(self.network, features)
        eagerness = _EAGERNESS_WHEN_GIVEN if given_mentions else 1.0
        ranked = Decoder(facts, self.weights.priors, reasons, eagerness).decode(features, prediction)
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
            bonus = self.weights.priors.ruled_boundary * (
                boundaries.inside == ruled[side][boundaries.mention]
            )
            scores = boundary_scores(self.network, prediction, side, boundaries) + bonus
            chosen.append(boundaries.inside[best_rows(boundaries, scores)].tolist())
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
