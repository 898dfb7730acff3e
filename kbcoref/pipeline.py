"""The way from a parse to its chains, top to bottom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.confidence import sieves_calibration
from kbcoref.clusters.context import Context
from kbcoref.clusters.decoding import decide
from kbcoref.clusters.entities import link_clusters, link_listed_names
from kbcoref.clusters.lone_names import with_lone_names
from kbcoref.clusters.namesakes import mark_namesakes
from kbcoref.clusters.proposals import Proposals, unexplained
from kbcoref.clusters.scheme import FoundChain, apply_scheme, described
from kbcoref.clusters.spans import with_settled_spans
from kbcoref.collector import paused_collector
from kbcoref.corrected import corrected_document
from kbcoref.dialogue.speeches import find_speeches
from kbcoref.dialogue.voices import find_voices
from kbcoref.document import Correction, Document, Span
from kbcoref.inputs import InputDocument
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.linking.attributes import add_attributes
from kbcoref.linking.entities import link_entities
from kbcoref.linking.entity_attributes import add_entity_attributes
from kbcoref.mentions.candidate import CandidateMention
from kbcoref.mentions.corrected import Edges, fitted
from kbcoref.mentions.detection import find_candidates
from kbcoref.options import SIEVE_NAMES, Options
from kbcoref.parsing.parser import Parser
from kbcoref.parsing.tree import Parse
from kbcoref.results import make_document
from kbcoref.sieves.table import AFTER_LINKING, BEFORE_LINKING, run_sieves
from kbcoref.sieves.verdicts import sieves_proposals, verdicts_of
from kbcoref.speakers.choosing import Conversations
from kbcoref.speakers.model import shipped_model
from kbcoref.speakers.turns import every_speech, unchained_words
from kbcoref.story.cast import Cast, is_book
from kbcoref.story.kinship import kin_proposals
from kbcoref.threads import at_most

if TYPE_CHECKING:
    from kbcoref.ranker.engine import Opinion, Ranker


class Proposed(NamedTuple):
    sieved: Context
    cast: Cast | None
    # The sieves', or the network's.
    engine: list[Proposals]
    opinion: Opinion | None

    def conversations(self) -> Conversations:
        """Who speaks depends on who is there, so it rests on a trial decoding, without reasons."""
        quick = [replace(proposals, explain=unexplained) for proposals in self.engine]
        trial = decide(self.sieved, [self.cast.proposals, *quick] if self.cast else quick)
        kin = kin_proposals(trial, self.cast.characters).links if self.cast else ()
        return Conversations(trial, self.engine, kin)


class Pipeline:
    """Parsing and resolving are apart, so that one parse can be resolved under many options."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.knowledge = Knowledge(options)

    @cached_property
    def parser(self) -> Parser:
        knowledge = self.knowledge
        return Parser(
            self.options.parser,
            states=self.ranker is not None and self.ranker.reads_parse,
            true_case=knowledge.true_case,
            is_given_name=knowledge.is_given_name,
            find_listed=knowledge.names_in,
        )

    @cached_property
    def ranker(self) -> Ranker | None:
        if self.options.engine == "sieves":
            return None
        from kbcoref.ranker.engine import load_ranker

        return load_ranker(self.options)

    @cached_property
    def calibration(self) -> Calibration:
        return self.ranker.weights.calibration if self.ranker else sieves_calibration()

    def varied(self, **changes: Any) -> Pipeline:
        """A pipeline with some options changed, to resolve this one's parses."""
        varied = Pipeline(replace(self.options, **changes))
        if changes.keys().isdisjoint({"engine", "weights", "encoder"}):
            varied.ranker = self.ranker
            if self.ranker and self.ranker.encoder and not self.ranker.reads_parse:
                self.ranker.encoder.remember()
        return varied

    def __call__(self, document: InputDocument) -> Document:
        parse = self.parse(document)
        parse.is_resolved_once = True
        return self.resolve(document.id, parse, corrections=document.corrections)

    def parse(self, document: InputDocument) -> Parse:
        with at_most(self.options.threads):
            return self.parser.parse(document)

    def prepare(self, parse: Parse, given_mentions: list[Span] | None = None) -> Context:
        """The candidate mentions, with their attributes, entities and voices."""
        mentions = find_candidates(parse, given_mentions)
        add_attributes(parse, mentions, self.knowledge)
        name_groups = link_entities(parse, mentions, self.knowledge)
        add_entity_attributes(name_groups, self.knowledge)
        dialogue = find_voices(parse, mentions)
        mark_namesakes(parse, mentions, self.knowledge)
        return Context(
            parse, mentions, dialogue, self.knowledge, self.options, find_speeches(parse, dialogue)
        )

    def run_sieves(self, parse: Parse, given_mentions: list[Span] | None = None) -> Context:
        """Each sieve needs the clusters of those before it, so they keep a working copy."""
        context = self.prepare(parse, given_mentions)
        link_listed_names(context)
        run_sieves(context, BEFORE_LINKING)
        link_clusters(context)
        run_sieves(context, AFTER_LINKING)
        return context

    def propose(self, parse: Parse, given_mentions: list[Span] | None = None) -> Proposed:
        sieved = self.run_sieves(parse, given_mentions)
        # Whoever chooses the sieves wants their links alone.
        cast = Cast(sieved) if self.options.sieves == SIEVE_NAMES and is_book(sieved) else None
        if self.ranker is None or not sieved.candidates:
            return Proposed(sieved, cast, [sieves_proposals(sieved)], None)
        opinion = self.ranker.read(
            sieved, verdicts_of(sieved), self.calibration, given=given_mentions is not None
        )
        return Proposed(sieved, cast, opinion.proposals(), opinion)

    def decide(self, proposed: Proposed) -> Context:
        """The cast is heard first, then the speakers, and then the engine."""
        sieved, cast, engine, _ = proposed
        story = [cast.proposals] if cast else []
        if sieved.speeches or cast:
            talk = proposed.conversations()
            speakers = talk.choose(shipped_model())
            story += [kin_proposals(talk.context, cast.characters, speakers.links)] if cast else []
            story += [speakers] if self.options.sieves == SIEVE_NAMES else []
        return decide(sieved, [*story, *engine])

    def chains(
        self, parse: Parse, given_mentions: list[Span] | None = None, drawn: Sequence[Edges] = ()
    ) -> tuple[Context, list[FoundChain], list[CandidateMention]]:
        """The last are those of the mentions that the user has drawn which are in no chain."""
        proposed = self.propose(parse, given_mentions)
        context = self.decide(proposed)
        chains = apply_scheme(context, described(proposed.sieved))
        if self.options.singletons and given_mentions is None:
            chains = with_lone_names(context, chains)
        learned = proposed.opinion.edges(chains) if proposed.opinion else {}
        return context, *with_settled_spans(context, chains, learned, drawn)

    def resolve(
        self,
        document_id: str,
        parse: Parse,
        given_mentions: list[Span] | None = None,
        corrections: Sequence[Correction] = (),
    ) -> Document:
        corrections, drawn = fitted(parse, corrections)
        with paused_collector(), at_most(self.options.threads):
            context, chains, unchained = self.chains(parse, given_mentions, drawn)
            speeches = list(every_speech(context))
            alone = [FoundChain([mention], {}, None) for mention in unchained]
            alone += [
                FoundChain([word], {}, None) for word in unchained_words(context, speeches, chains + alone)
            ]
            plain = make_document(
                document_id, context, chains, self.calibration, alone=alone, speeches=speeches
            )
            if not corrections:
                return plain
            return corrected_document(plain, context, chains + alone, self.calibration, corrections)
