"""`kbcoref entities`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

from kbcoref.cli import common, reading
from kbcoref.document import Document
from kbcoref.errors import UsageError
from kbcoref.inputs import Failure, InputDocument
from kbcoref.loading import load_resolving
from kbcoref.options import Options, make_options

if TYPE_CHECKING:
    from kbcoref.entities.sightings import Sighting

OutputFormat = Annotated[
    str | None,
    common.option(
        "--to", "FORMAT", None, "pretty (default), json, csv, parquet, sqlite, turtle, graphml, quotations."
    ),
]
OutputPath = Annotated[
    str | None, common.option("--output/-o", "PATH", None, "Write to this file. Its suffix sets --to.")
]


class _Sight:
    """Loads the models only if a document needs them."""

    def __init__(self, options: Options) -> None:
        self._options = options

    @cached_property
    def _pipeline(self) -> Callable[[InputDocument], Document]:
        return load_resolving(self._options)

    def __call__(self, document: InputDocument) -> tuple[list[Sighting], tuple[str, ...]]:
        from kbcoref.entities.sightings import sightings
        from kbcoref.formats.stored_results import is_resolved, stored_result

        is_done = is_resolved(document) and not document.corrections
        if is_done and self._options != Options(singletons=True):
            raise UsageError(
                f"{document.id} is resolved already, so options such as --lexicon and --engine cannot act on "
                "it. Give them to `kbcoref resolve`, or give this command the texts."
            )
        result = stored_result(document) if is_done else self._pipeline(document)
        return sightings(result), result.warnings


@common.with_options
def entities(
    settings: dict[str, Any],
    paths: reading.Paths = None,
    text: reading.Text = None,
    input_format: common.InputFormat = None,
    text_field: reading.TextField = None,
    id_field: reading.IdField = None,
    encoding: reading.Encoding = None,
    output_format: OutputFormat = None,
    output: OutputPath = None,
    corrections: reading.CorrectionsFile = None,
    workers: common.Workers = 1,
    scheduler: common.Scheduler = None,
) -> None:
    """List the people, firms and places of a collection, each once, with all their mentions.

    It reads texts, or the JSON that `kbcoref resolve --singletons` wrote.

    For example: kbcoref entities articles/ -o graph.ttl
    """
    from kbcoref.batch import destinations, digests, map_documents
    from kbcoref.batch.collection import Outcome, noting_repeated_ids
    from kbcoref.entities import export
    from kbcoref.entities.collection import entities_of
    from kbcoref.formats.stored_results import is_resolved
    from kbcoref.intake import Intake
    from kbcoref.rendering.terminal import harmless

    options = replace(make_options(**settings), singletons=True)
    output = None if output == "-" else output
    output_format = export.chosen_format(output_format, output)
    files, read = reading.inputs(
        paths or [], text, Intake(input_format, text_field, id_field, encoding, warn=common.warn)
    )

    # By id and content, since a folder may hold both a text and its stored result.
    found: dict[tuple[str, str], list[Sighting]] = {}
    texts: dict[str, str] = {}
    with destinations.reserved(output, files, options, also_read=filter(None, [corrections])):
        with (
            reading.correcting(corrections, files, read) as read,
            reading.reporter(reading.count(files), to_terminal=False) as report,
        ):
            documents = (document for file in files for document in read(file))
            tell = noting_repeated_ids(report)
            for document, result in map_documents(
                _Sight, options, documents, workers=workers, scheduler=scheduler
            ):
                if isinstance(result, Failure):
                    tell(Outcome(document.id, result.message))
                    continue
                assert isinstance(document, InputDocument)
                key = document.id, digests.of_value(document.text)
                if key in found:
                    report(Outcome(document.id, None, ("duplicate id and text: it is counted once.",)))
                else:
                    tell(Outcome(document.id, None, result[1]))
                if key not in found or not is_resolved(document):
                    found[key] = result[0]
                if output_format == "turtle":
                    texts.setdefault(document.id, document.text)
        listed = entities_of(chain.from_iterable(found.values()), texts)
        if output is None:
            pieces = export.pieces(listed, output_format)
            sys.stdout.writelines(map(harmless, pieces) if sys.stdout.isatty() else pieces)
        elif report.failed < report.seen or not report.failed:
            export.write_entities(listed, output, output_format)
    report.exit_if_any_failed()
