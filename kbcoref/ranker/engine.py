"""The learned engines: rank the antecedents of every mention, once the sieves have had their say."""

from __future__ import annotations

from dataclasses import dataclass, replace

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.clustering import Match
from kbcoref.clusters.context import Context
from kbcoref.clusters.proposals import Proposals
from kbcoref.clusters.scheme import FoundChain
from kbcoref.clusters.verdicts import Verdicts
from kbcoref.encoder.joining import load_encoder
from kbcoref.encoder.running import Encoder
from kbcoref.errors import ModelError
from kbcoref.layers import Layers
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.corrected import Edges
from kbcoref.options import Options, StrPath
from kbcoref.ranker.boundaries import SIDES, describe_boundaries
from kbcoref.ranker.facts import Facts
from kbcoref.ranker.features import Features, blocks, encoded, outline, with_states
from kbcoref.ranker.network import Network
from kbcoref.ranker.prediction import Prediction, best_rows, boundary_scores, predict
from kbcoref.ranker.priors import rankings
from kbcoref.ranker.reasons import Reasons
from kbcoref.ranker.relevance import Relevance
from kbcoref.ranker.weights import Weights, load_weights
from kbcoref.reader.reading import shipped_reader
from kbcoref.threads import single_threaded_blas

# A mention that the user gives is far likelier to be in a chain than a candidate is.
_EAGERNESS_WHEN_GIVEN = 30.0


def load_ranker(options: Options) -> Ranker:
    weights = load_weights(options.engine, options.weights)
    if weights.inputs.reads_spacy:
        _load_spacy_for(options.weights)
    return Ranker(weights, encoder_of(weights, options.encoder))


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

    def read(
        self, context: Context, verdicts: Verdicts, calibration: Calibration, *, given: bool = False
    ) -> Opinion:
        """`given` says that the mentions are the user's."""
        facts, states = Facts(context, verdicts), context.parse.states
        with single_threaded_blas:
            relevance = Relevance(facts)
            features = outline(facts, self.weights.inputs)
            is_read = self.reads_parse and states is not None
            features = with_states(features, states) if is_read else encoded(features, self.encoder)
            prediction = predict(
                self.network, features, blocks(features, facts, relevance, self.weights.inputs)
            )
        # In a book, the states are a sixth of the memory.
        features = with_states(features, None)
        if context.parse.is_resolved_once:
            context.parse.states = None
        return Opinion(self, facts, features, prediction, Reasons(facts, relevance, calibration), given)


@dataclass
class Opinion:
    """What the network makes of one document."""

    ranker: Ranker
    facts: Facts
    features: Features
    prediction: Prediction
    reasons: Reasons
    are_mentions_given: bool

    def proposals(self) -> list[Proposals]:
        """The sieves' surest links and their bans bind. Every other link is scored."""
        verdicts, clusters = self.facts.verdicts, self.facts.context.clusters

        def sure(matches: list[Match]) -> list[Match]:
            explained = (self.reasons.with_evidence(clusters, match) for match in matches)
            return [replace(one, is_final=True) if one.mention.pronoun else one for one in explained]

        ranked = list(
            rankings(
                self.facts, self.features, self.prediction, self.ranker.weights.priors, self.reasons.of_sieves
            )
        )
        if self.are_mentions_given:
            ranked = [one._replace(new=one.new / _EAGERNESS_WHEN_GIVEN) for one in ranked]
        return [
            Proposals(sure(verdicts.sure_speakers)),
            Proposals(sure(verdicts.sure_links), verdicts.bans, rankings=ranked, explain=self.reasons.match),
        ]

    def edges(self, chains: list[FoundChain]) -> dict[CandidateMention, Edges]:
        """Where the names and nouns of these chains begin and end."""
        network, features = self.ranker.network, self.features
        movable = sorted(
            (
                m
                for chain in chains
                for m in chain.mentions
                if not m.pronoun and m.index < len(features.mentions)
            ),
            key=lambda m: m.index,
        )
        if self.are_mentions_given or not movable or not network.knows_boundaries:
            return {}
        ruled, chosen = dict(zip(SIDES, features.tokens[:, 1:].T, strict=True)), []
        bonus = self.ranker.weights.priors.get("ruled_boundary", 0)
        for side, boundaries in describe_boundaries(
            self.facts.context.parse, features.words, movable
        ).items():
            with single_threaded_blas:
                scores = boundary_scores(network, self.prediction, side, boundaries)
            scores += bonus * (boundaries.inside == ruled[side][boundaries.mention])
            chosen.append(boundaries.inside[best_rows(boundaries, scores)].tolist())
        return dict(zip(movable, zip(*chosen, strict=True), strict=True))
