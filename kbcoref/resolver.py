"""The Python interface."""

from __future__ import annotations

import copy
import threading
import warnings
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, Literal, overload

from kbcoref.document import Document
from kbcoref.errors import InputError, KbcorefError
from kbcoref.formats.corrections import Corrections, CorrectionsSource, corrected
from kbcoref.formats.python_values import NotTextError, as_document, as_documents
from kbcoref.inputs import Failure
from kbcoref.loading import file_stamps, load_resolving
from kbcoref.options import LexiconSource, Options, StrPath, make_options, settings_from

# A text; a dialogue's turns, each {"speaker": ..., "text": ...}, {"role": ..., "content": ...} or
# (speaker, text); or a mapping with "text", "turns" or "messages", and perhaps an "id".
Input = str | Sequence[Mapping[str, Any] | tuple[str, str]] | Mapping[str, Any]


class Resolver:
    """Loads the parser and the knowledge once, to resolve any number of texts.

    The keywords mirror the command line's options. A wrong one, or a missing file, fails here.
    Several threads may use one resolver at once.
    """

    def __init__(
        self,
        *,
        cache: StrPath | None = None,
        no_knowledge: bool = False,
        lexicon: LexiconSource | None = None,
        engine: str | None = None,
        scheme: str = Options.scheme,
        singletons: bool = False,
        sieves: str | Iterable[str] | None = None,
        pronouns: str | None = None,
        parser: StrPath | None = None,
        weights: StrPath | None = None,
        encoder: StrPath | None = None,
        min_confidence: float = Options.min_confidence,
        min_entity_confidence: float = Options.min_entity_confidence,
        descriptions: bool = False,
        corrections: CorrectionsSource | None = None,
        workers: int = 1,
        scheduler: str | None = None,
        threads: int | None = None,
    ) -> None:
        from kbcoref.batch.mapping import check_workers

        check_workers(workers, scheduler)
        self._workers, self._scheduler = workers, scheduler
        self._options = make_options(**settings_from(locals()))
        self._corrections = None if corrections is None else Corrections(corrections)
        self._pipeline = load_resolving(self._options)

    def resolve(self, text: Input, *, corrections: CorrectionsSource | None = None) -> Document:
        """The chains of a text, or of a dialogue given as a list of turns.

        `corrections`, a file or a list, take the place of the resolver's own.
        """
        document = as_document(text, "text")
        if corrections is not None:
            document = corrected(document, corrections)
        elif self._corrections:
            document = self._corrections.for_only(document)
        return self._pipeline(document)

    __call__ = resolve

    def fingerprint(self) -> str:
        """Differs if the version, an option, or a file that one names does. It suits the key of a cache."""
        from kbcoref.batch import digests

        return digests.of_value((digests.of_settings(self._options), self._corrections))

    @overload
    def pipe(
        self,
        texts: Iterable[Input],
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        return_errors: Literal[False] = False,
    ) -> Iterator[Document]: ...

    @overload
    def pipe(
        self,
        texts: Iterable[Input],
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        return_errors: bool,
    ) -> Iterator[Document | KbcorefError]: ...

    def pipe(
        self,
        texts: Iterable[Input],
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        return_errors: bool = False,
    ) -> Iterator[Document | KbcorefError]:
        """One result for each text, lazily and in order. A text without an id gets its index as one.

        A text that fails raises its error, or with `return_errors` yields it and lets the rest go on.
        """
        from kbcoref.batch import map_documents

        if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
            raise NotTextError("pipe() takes a list or another iterable of texts. For one, use resolve().")
        if workers is None and scheduler is None:
            workers, scheduler = self._workers, self._scheduler
        documents = as_documents(texts)
        corrections = self._corrections and self._corrections.afresh()
        results = map_documents(
            load_resolving,
            self._options,
            corrections.for_each(documents) if corrections else documents,
            workers=1 if workers is None else workers,
            scheduler=scheduler,
            loaded=self._pipeline,
        )
        return _delivered(results, return_errors, corrections)

    def __getstate__(self) -> tuple[Any, ...]:
        """A pickled resolver is its options: the models are loaded again."""
        return self._options, self._workers, self._scheduler, self._corrections

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._options, self._workers, self._scheduler, self._corrections = state
        self._pipeline = load_resolving(self._options)


_last: list[tuple[object, Resolver]] = []
_loading = threading.Lock()


def resolve(text: Input, **options: Any) -> Document:
    """The chains of a text. The keywords are Resolver's, and the last resolver is kept for the next call."""
    document = as_document(text, "text")
    if (corrections := options.pop("corrections", None)) is not None:
        document = corrected(document, corrections)
    with _loading:
        if not _last or _last[0][0] != (options, file_stamps(_last[0][1]._options)):
            resolver = Resolver(**options)
            _last[:] = [((_snapshot(options), file_stamps(resolver._options)), resolver)]
        resolver = _last[0][1]
    return resolver._pipeline(document)


def read_documents(
    path: StrPath,
    *,
    format: str | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    encoding: str | None = None,
) -> Iterator[Any]:
    """The documents of a file, a folder or a table, for `Resolver.pipe`, which reports any that is bad."""
    from kbcoref.intake import Intake

    intake = Intake(format, text_field, id_field, encoding)
    for file in intake.files([path]):
        yield from intake.read(file)


def read_results(path: StrPath) -> Iterator[Document]:
    """The results that `kbcoref resolve --to json` wrote to a file or a folder."""
    from kbcoref.formats.stored_results import is_resolved, stored_result

    for document in read_documents(path):
        if isinstance(document, Failure):
            raise InputError(document.message)
        try:
            if not is_resolved(document):
                raise InputError("it is no result. Resolve it first, with `kbcoref resolve --to json`.")
            yield stored_result(document)
        except InputError as error:
            raise InputError(f"{path}, document {document.id}: {error}") from None


def _snapshot(options: dict[str, Any]) -> object:
    """The caller may change a lexicon between calls."""
    try:
        return copy.deepcopy(options)
    except TypeError:  # a generator or a read-only view, which cannot be compared later
        return None


def _delivered(
    results: Generator[tuple[Any, Document | Failure], None, None],
    return_errors: bool,
    corrections: Corrections | None,
) -> Iterator[Document | KbcorefError]:
    with closing(results):
        for _, result in results:
            if not isinstance(result, Failure):
                yield result
            elif return_errors:
                yield InputError(f"Document {result.message}")
            else:
                raise InputError(f"Document {result.message}")
    if corrections:
        corrections.check_used(warnings.warn)
