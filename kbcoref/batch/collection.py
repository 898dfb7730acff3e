"""Resolve documents from their inputs to their outputs."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from kbcoref.batch import digests
from kbcoref.batch.mapping import map_documents
from kbcoref.batch.outputs import Output
from kbcoref.batch.tasks import attempt
from kbcoref.document import Document
from kbcoref.entities.store import EntityStore
from kbcoref.entities.store.adding import Findings, batches
from kbcoref.entities.store.keeping import Names
from kbcoref.errors import UsageError
from kbcoref.formats.stored_results import is_resolved
from kbcoref.formats.writing import Writer
from kbcoref.inputs import Failure, InputDocument
from kbcoref.loading import load_resolving
from kbcoref.options import Options


class Section(NamedTuple):
    """An output, and the documents that go to it."""

    output: Output
    documents: Iterable[InputDocument | Failure]


class Outcome(NamedTuple):
    """What the user should hear about one document."""

    id: str
    problem: str | None = None
    warnings: tuple[str, ...] = ()


class Kept(NamedTuple):
    """The documents of an output that an earlier run finished."""

    outcomes: list[Outcome]


def noting_repeated_ids(report: Callable[[Outcome], None]) -> Callable[[Outcome], None]:
    """The same report, with a warning for each result whose id an earlier one has."""
    seen: set[str] = set()

    def noting(outcome: Outcome) -> None:
        if outcome.problem is None:
            if outcome.id in seen:
                repeated = "an earlier document has this id too. Give each its own, to tell them apart."
                outcome = outcome._replace(warnings=(*outcome.warnings, f"duplicate id: {repeated}"))
            seen.add(outcome.id)
        report(outcome)

    return noting


@dataclass(frozen=True, slots=True)
class _Job:
    document: InputDocument
    number: int

    @property
    def id(self) -> str:
        return self.document.id


class _Written(NamedTuple):
    piece: str
    warnings: tuple[str, ...]


class _ResolveAndWrite:
    """Workers do the writing too, so that one parent can keep many of them busy."""

    def __init__(self, writer: Writer, options: Options) -> None:
        self._writer, self._pipeline = writer, load_resolving(options)

    def __call__(self, job: _Job) -> _Written:
        result = self._pipeline(job.document)
        return _Written(self._writer.piece(job.document, result, job.number), result.warnings)


class _Sighted(NamedTuple):
    result: Document
    findings: Findings


class _ResolveAndSight:
    """With a store, a result can be written only once the parent has its ids."""

    def __init__(self, options: Options) -> None:
        self._pipeline, self._settings = load_resolving(options), digests.of_settings(options)

    def __call__(self, job: _Job) -> _Sighted:
        result = self._pipeline(job.document)
        source = None if is_resolved(job.document) else digests.of_source(job.document, self._settings)
        return _Sighted(result, Findings.of(result)._replace(source=source))


def _through_store(
    results: Iterable[tuple[Any, _Sighted | Failure]],
    store: EntityStore,
    writer: Writer,
    warn: Callable[[str], None],
) -> Iterator[tuple[Any, _Written | Failure]]:
    """A batch is in the store before any of it is written, so that a resumed run misses nothing."""
    names = Names()

    def checked(job: _Job, done: _Sighted) -> _Sighted:
        names.checked(done.findings)
        return done

    def written(job: _Job, done: _Sighted) -> _Written:
        return _Written(
            writer.piece(job.document, store.identify(done.result), job.number), done.result.warnings
        )

    def each(step: Callable[..., Any], pairs: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
        for job, done in pairs:
            yield job, done if isinstance(done, Failure) else attempt(partial(step, done=done), job)

    for batch in batches(
        each(checked, results), lambda pair: len(pair[0].document.text) if isinstance(pair[0], _Job) else 0
    ):
        with store.changing():
            store.add_findings((done.findings for _, done in batch if isinstance(done, _Sighted)), warn)
            pieces = list(each(written, batch))
        yield from pieces


def resolve_collection(
    sections: Iterable[Section | Kept],
    options: Options,
    writer: Writer,
    report: Callable[[Outcome], None],
    *,
    workers: int = 1,
    scheduler: str | None = None,
    store: EntityStore | None = None,
    warn: Callable[[str], None] = warnings.warn,
) -> None:
    report = noting_repeated_ids(report)
    # Reading runs ahead of writing. These hold what it has opened, and where each job's result belongs.
    outputs: deque[Output] = deque()
    places: deque[tuple[Output, str]] = deque()

    def jobs() -> Iterator[_Job | Failure]:
        for section in sections:
            if isinstance(section, Kept):
                for outcome in section.outcomes:
                    report(outcome)
                continue
            output, documents = section
            outputs.append(output)
            for digest, job in _unfinished(output, documents, writer, report):
                places.append((output, digest))
                yield job

    make_task: Any = _ResolveAndSight if store else partial(_ResolveAndWrite, writer)
    try:
        with closing(
            map_documents(make_task, options, jobs(), workers=workers, scheduler=scheduler)
        ) as results:
            for job, result in _through_store(results, store, writer, warn) if store else results:
                output, digest = places.popleft()
                while outputs[0] is not output:
                    outputs.popleft().finish()
                if isinstance(result, Failure):
                    output.add(digest, "", result.message, readable=isinstance(job, _Job))
                    report(Outcome(job.id, result.message))
                else:
                    output.add(digest, result.piece)
                    report(Outcome(job.id, None, result.warnings))
        while outputs:
            outputs.popleft().finish()
    finally:
        for output in outputs:
            output.abandon()


def _unfinished(
    output: Output,
    documents: Iterable[InputDocument | Failure],
    writer: Writer,
    report: Callable[[Outcome], None],
) -> Iterator[tuple[str, _Job | Failure]]:
    number = 0
    for document in documents:
        digest = digests.of_value(document)
        number += isinstance(document, InputDocument)
        if entry := output.recall(digest, readable=isinstance(document, InputDocument)):
            report(Outcome(document.id, entry.problem))
        elif isinstance(document, Failure):
            yield digest, document
        elif writer.format == "gap" and document.question is None:
            raise UsageError(f"{document.id} is not a row of GAP, so it has no answers. Choose another --to.")
        else:
            yield digest, _Job(document, number)
