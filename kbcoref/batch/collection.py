"""Resolve documents from their inputs to their outputs."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from kbcoref.batch import digests
from kbcoref.batch.mapping import map_documents
from kbcoref.batch.outputs import Output
from kbcoref.errors import UsageError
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


def resolve_collection(
    sections: Iterable[Section | Kept],
    options: Options,
    writer: Writer,
    report: Callable[[Outcome], None],
    *,
    workers: int = 1,
    scheduler: str | None = None,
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

    make_task = partial(_ResolveAndWrite, writer)
    try:
        with closing(
            map_documents(make_task, options, jobs(), workers=workers, scheduler=scheduler)
        ) as results:
            for job, result in results:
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
