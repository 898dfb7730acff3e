"""The way from a parse to its chains, top to bottom."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import Any

from kbcoref.document import Document, Span
from kbcoref.inputs import InputDocument
from kbcoref.knowledge.enrichment import enrich_names
from kbcoref.knowledge.lookup import Knowledge
from kbcoref.mentions.attributes import add_attributes
from kbcoref.mentions.detection import find_phrases
from kbcoref.mentions.speakers import find_speakers
from kbcoref.options import Options
from kbcoref.parsing.parser import Parser
from kbcoref.parsing.tree import Parse
from kbcoref.results import make_document
from kbcoref.sieves.context import Context
from kbcoref.sieves.scheme import apply_scheme
from kbcoref.sieves.table import run_sieves


class Pipeline:
    """Parsing and resolving are apart, so that one parse can be resolved under many options."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.knowledge = Knowledge(options)

    @cached_property
    def parser(self) -> Parser:
        knowledge = self.knowledge
        return Parser(
            self.options.parser, true_case=knowledge.true_case, is_given_name=knowledge.is_given_name
        )

    def varied(self, **changes: Any) -> Pipeline:
        """A pipeline with some options changed, to resolve this one's parses."""
        return Pipeline(replace(self.options, **changes))

    def __call__(self, document: InputDocument) -> Document:
        return self.resolve(document.id, self.parse(document))

    def parse(self, document: InputDocument) -> Parse:
        return self.parser.parse(document)

    def prepare(self, parse: Parse, given_mentions: list[Span] | None = None) -> Context:
        """Find and enrich the mentions."""
        phrases = find_phrases(parse, given_mentions)
        add_attributes(parse, phrases, self.knowledge)
        enrich_names(parse, phrases, self.knowledge)
        return Context(parse, phrases, find_speakers(parse, phrases), self.knowledge, self.options)

    def resolve(self, document_id: str, parse: Parse, given_mentions: list[Span] | None = None) -> Document:
        context = self.prepare(parse, given_mentions)
        run_sieves(context)
        return make_document(document_id, context, apply_scheme(context))
