"""Resolve documents from their inputs to their outputs."""

from __future__ import annotations

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from kbcoref.batch.mapping import map_documents
from kbcoref.batch.outputs import Output
from kbcoref.errors import UsageError
from kbcoref.formats.writing import Writer
from kbcoref.inputs import Failure, InputDocument
from kbcoref.loading import load_pipeline
from kbcoref.options import Options

# An output, and the documents that go to it.
Section = tuple[Output, Iterable[InputDocument | Failure]]


class Outcome(NamedTuple):
    """What the user should hear about one document."""

    id: str
    problem: str | None = None
    warnings: tuple[str, ...] = ()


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
        self._writer, self._pipeline = writer, load_pipeline(options)

    def __call__(self, job: _Job) -> _Written:
        result = self._pipeline(job.document)
        return _Written(self._writer.piece(job.document, result, job.number), result.warnings)


def resolve_collection(
    sections: Iterable[Section],
    options: Options,
    writer: Writer,
    report: Callable[[Outcome], None],
    *,
    workers: int = 1,
    scheduler: str | None = None,
) -> None:
    # Reading runs ahead of writing. These hold what it has opened, and where each job's result belongs.
    outputs: deque[Output] = deque()
    places: deque[tuple[Output, str]] = deque()

    def jobs() -> Iterator[_Job | Failure]:
        for output, documents in sections:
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
                    output.add(digest, "", result.message)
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
        digest = hashlib.blake2b(repr(document).encode(errors="backslashreplace"), digest_size=12).hexdigest()
        number += isinstance(document, InputDocument)
        if entry := output.recall(digest):
            report(Outcome(document.id, entry.problem))
        elif isinstance(document, Failure):
            yield digest, document
        elif writer.format == "gap" and document.question is None:
            raise UsageError(f"{document.id} is not a row of GAP, so it has no answers. Choose another --to.")
        else:
            yield digest, _Job(document, number)
