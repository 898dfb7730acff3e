"""The spaCy component. spaCy imports this module whenever it loads any model, so it must stay light."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from kbcoref.document import Document
from kbcoref.entities.store import EntityStore
from kbcoref.extensions import EXTENSIONS, annotate, register_extensions
from kbcoref.options import USER_OPTIONS, Options, make_options, settings_from
from kbcoref.threads import at_most

# They choose fastcoref's model and how it runs, and change nothing here.
FASTCOREF_KEYS = dict.fromkeys(
    ("model_architecture", "model_path", "device", "max_tokens_in_batch", "enable_progress_bar")
)


@Language.factory(
    "kbcoref",
    assigns=["doc.spans", *(f"doc._.{name}" for name in EXTENSIONS)],
    requires=["token.tag", "token.dep", "token.head"],
    # The pipeline that it joins is the parser.
    default_config={name: default for name, default in USER_OPTIONS.items() if name != "parser"}
    | FASTCOREF_KEYS
    | {"store": None},
)
def make_component(
    nlp: Language,
    name: str,
    cache: str | None,
    no_knowledge: bool,
    lexicon: Any,
    engine: str | None,
    scheme: str,
    singletons: bool,
    sieves: str | list[str] | None,
    pronouns: str | None,
    weights: str | None,
    encoder: str | None,
    min_confidence: float,
    descriptions: bool,
    min_entity_confidence: float = Options.min_entity_confidence,
    model_architecture: Any = None,
    model_path: Any = None,
    device: Any = None,
    max_tokens_in_batch: Any = None,
    enable_progress_bar: Any = None,
    store: str | None = None,
    threads: int | None = None,
) -> Component:
    return Component(make_options(**settings_from(locals())), store)


class Component:
    """Resolves a Doc from the parse that the pipeline has already made."""

    def __init__(self, options: Options, store: str | None = None) -> None:
        from kbcoref.pipeline import Pipeline

        if store is not None:
            EntityStore(store).close()  # a wrong file fails now
            options = replace(options, singletons=True)
        self._options, self._store = options, store
        self._pipeline = Pipeline(options)
        # Loaded now, so that wrong weights fail here and forked workers share them.
        self._is_learned = self._pipeline.ranker is not None
        self._process = os.getpid()
        register_extensions()

    def __reduce__(self) -> tuple[type[Component], tuple[Options, str | None]]:
        return Component, (self._options, self._store)

    def __call__(self, doc: Doc, resolve_text: bool = True, corrections: Any = None) -> Doc:
        """`resolve_text` is there for code written for fastcoref. The text is always resolved."""
        annotate(doc, self.resolve(doc, corrections))
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 0, resolve_text: bool = True) -> Iterator[Doc]:
        return map(self, docs)

    def resolve(self, doc: Doc, corrections: Any = None) -> Document:
        """The whole result, with the reason for each link. The Doc is not changed."""
        from kbcoref.batch.tasks import work_beside_others
        from kbcoref.formats.corrections import corrected
        from kbcoref.inputs import InputDocument
        from kbcoref.parsing.foreign import parse_from_doc
        from kbcoref.text.transcripts import find_turns

        if self._process != os.getpid():
            # This is a worker that spaCy has forked.
            work_beside_others()
            self._process = os.getpid()
        own = () if corrections is None else corrected(InputDocument("doc", ""), corrections).corrections
        text = doc.text
        if turns := find_turns(text, self._pipeline.knowledge.is_given_name):
            # The pipeline has parsed the labels as parts of sentences, and across turns.
            parse = self._pipeline.parse(InputDocument("doc", text, turns=turns))
        else:
            with at_most(self._options.threads):
                parse = parse_from_doc(doc, states=self._is_learned)
        result = self._pipeline.resolve("doc", parse, corrections=own)
        if self._store is None:
            return result
        # Opened for each Doc, since a connection must not cross a fork.
        with EntityStore(self._store) as store:
            return store.add_and_identify([replace(result, id="text")])[0]
