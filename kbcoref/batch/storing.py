"""Find the named things of many documents, and take them into a store."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from kbcoref.batch import digests
from kbcoref.batch.collection import Outcome, noting_repeated_ids
from kbcoref.batch.mapping import map_documents
from kbcoref.document import Document
from kbcoref.entities.sightings import Sighting, sightings
from kbcoref.entities.store import EntityStore
from kbcoref.entities.store.adding import UNCHANGED, Findings
from kbcoref.entities.store.keeping import Names
from kbcoref.errors import InputError, UsageError
from kbcoref.formats.stored_results import is_resolved, stored_result
from kbcoref.inputs import Failure, InputDocument
from kbcoref.loading import load_resolving
from kbcoref.options import Options

_COUNTED_ONCE = "duplicate id and text: it is counted once."


class _Sight:
    """Loads the models only if a document needs them."""

    def __init__(self, options: Options) -> None:
        self._options = options

    @cached_property
    def _pipeline(self) -> Callable[[InputDocument], Document]:
        return load_resolving(self._options)

    def __call__(self, document: InputDocument) -> tuple[list[Sighting], tuple[str, ...]]:
        if not is_resolved(document) or document.corrections:
            result = self._pipeline(document)
            return sightings(result), result.warnings
        if self._options != Options(singletons=True):
            raise UsageError(
                f"{document.id} is resolved already, so options such as --lexicon and --engine cannot act on "
                "it. Give them to `kbcoref resolve`, or give this command the texts."
            )
        return sightings(stored_result(document)), ()


@dataclass
class Survey:
    """Finds what each document says of its named things, and reports on it."""

    options: Options
    report: Callable[[Outcome], None]
    workers: int = 1
    scheduler: str | None = None

    def findings(
        self, documents: Iterable[InputDocument | Failure]
    ) -> Iterator[tuple[InputDocument, Findings]]:
        """A folder may hold both a text and its saved result. The text then comes last, or alone."""
        seen: set[tuple[str, str]] = set()
        tell = noting_repeated_ids(self.report)
        results = map_documents(
            _Sight, self.options, documents, workers=self.workers, scheduler=self.scheduler
        )
        with closing(results):
            for document, result in results:
                if isinstance(result, Failure):
                    tell(Outcome(document.id, result.message))
                    continue
                assert isinstance(document, InputDocument)
                key = document.id, digests.of_value(document.text)
                if key in seen:
                    self.report(Outcome(document.id, None, (_COUNTED_ONCE,)))
                else:
                    tell(Outcome(document.id, None, result[1]))
                if key not in seen or not is_resolved(document):
                    yield document, Findings(document.id, document.text, result[0])
                seen.add(key)

    def into(
        self, store: EntityStore, documents: Iterable[InputDocument | Failure], warn: Callable[[str], None]
    ) -> dict[str, int]:
        """A text that the store has, under the same options, is not resolved again."""
        settings, names, skipped = digests.of_settings(self.options), Names(), 0

        def unseen() -> Iterator[InputDocument | Failure]:
            nonlocal skipped
            for document in documents:
                if isinstance(document, Failure):
                    yield document
                    continue
                try:
                    is_repeated = names.is_repeated(document.id, document.text)
                except InputError as error:
                    yield Failure(document.id, str(error))
                    continue
                if is_repeated and is_resolved(document):
                    self.report(Outcome(document.id, None, (_COUNTED_ONCE,)))
                elif is_repeated or not store.has_source(document.id, digests.of_source(document, settings)):
                    yield document
                else:
                    skipped += 1
                    self.report(Outcome(document.id))

        found = (
            findings._replace(source=digests.of_source(document, settings))
            for document, findings in self.findings(unseen())
        )
        counts = store.add_findings(found, warn)
        return counts | {UNCHANGED: counts[UNCHANGED] + skipped}
