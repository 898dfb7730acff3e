"""The way from a parse to its chains, top to bottom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from kbcoref.clusters.calibration import Calibration
from kbcoref.clusters.context import Context
from kbcoref.clusters.corrections import as_the_user_drew
from kbcoref.clusters.entities import link_clusters, link_listed_names
from kbcoref.clusters.lone_names import with_lone_names
from kbcoref.clusters.namesakes import mark_namesakes
from kbcoref.clusters.scheme import FoundChain, apply_scheme
from kbcoref.collector import paused_collector
from kbcoref.dialogue.speakers import find_speakers
from kbcoref.document import Correction, Document, Span
from kbcoref.inputs import InputDocument
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.linking.attributes import add_attributes
from kbcoref.linking.entities import link_entities
from kbcoref.linking.entity_attributes import add_entity_attributes
from kbcoref.mentions.corrected import find_corrected
from kbcoref.mentions.detection import find_candidates
from kbcoref.options import Options
from kbcoref.parsing.parser import Parser
from kbcoref.parsing.tree import Parse
from kbcoref.results import make_document
from kbcoref.sieves.confidence import sieves_calibration
from kbcoref.sieves.table import AFTER_LINKING, BEFORE_LINKING, run_sieves
from kbcoref.sieves.verdicts import verdicts_of
from kbcoref.story.revising import revised

if TYPE_CHECKING:
    from kbcoref.ranker.engine import Ranker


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
        return self.resolve(document.id, self.parse(document), corrections=document.corrections)

    def parse(self, document: InputDocument) -> Parse:
        return self.parser.parse(document)

    def prepare(
        self, parse: Parse, given_mentions: list[Span] | None = None, corrections: Sequence[Correction] = ()
    ) -> Context:
        """The candidate mentions, with their attributes, entities and speakers."""
        mentions = find_candidates(parse, given_mentions)
        corrected = find_corrected(parse, mentions, corrections)
        add_attributes(parse, mentions, self.knowledge)
        name_groups = link_entities(parse, mentions, self.knowledge)
        add_entity_attributes(name_groups, self.knowledge)
        dialogue = find_speakers(parse, mentions)
        mark_namesakes(parse, mentions, self.knowledge)
        return Context(parse, mentions, dialogue, self.knowledge, self.options, corrected)

    def run_sieves(
        self, parse: Parse, given_mentions: list[Span] | None = None, corrections: Sequence[Correction] = ()
    ) -> Context:
        """The mentions, clustered by the sieves."""
        context = self.prepare(parse, given_mentions, corrections)
        link_listed_names(context)
        run_sieves(context, BEFORE_LINKING)
        link_clusters(context)
        run_sieves(context, AFTER_LINKING)
        return context

    def resolve(
        self,
        document_id: str,
        parse: Parse,
        given_mentions: list[Span] | None = None,
        corrections: Sequence[Correction] = (),
    ) -> Document:
        with paused_collector():
            context, chains = self.chains(parse, given_mentions, corrections)
            return make_document(document_id, context, chains, self.calibration)

    def chains(
        self, parse: Parse, given_mentions: list[Span] | None = None, corrections: Sequence[Correction] = ()
    ) -> tuple[Context, list[FoundChain]]:
        context = self.run_sieves(parse, given_mentions, corrections)
        if self.ranker is None:
            chains = apply_scheme(revised(context))
        else:
            is_given = given_mentions is not None
            chains = self.ranker.resolve(
                context, verdicts_of(context), self.calibration, given_mentions=is_given, revise=revised
            )
        if corrections:
            drawn = as_the_user_drew(parse, [m for c in chains for m in c.mentions], context.corrected)
            for chain in chains:
                chain.substitute(drawn)
        if self.options.singletons and given_mentions is None:
            chains = with_lone_names(context, chains)
        return context, chains
