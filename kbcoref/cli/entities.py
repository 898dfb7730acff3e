"""`kbcoref entities`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from kbcoref.cli import common, reading
from kbcoref.errors import UsageError
from kbcoref.options import Options, make_options

if TYPE_CHECKING:
    from kbcoref.batch.storing import Survey
    from kbcoref.entities.export import Source
    from kbcoref.entities.model import CollectionEntity
    from kbcoref.entities.sightings import Sighting
    from kbcoref.inputs import Failure, InputDocument

# A store that is added to is not listed in full unless a format is asked for.
_MOST_LISTED = 1000

OutputFormat = Annotated[
    str | None,
    common.option(
        "--to",
        "FORMAT",
        None,
        "pretty (default), json, csv, parquet, sqlite, turtle, graphml, quotations or doubts.",
    ),
]
OutputPath = Annotated[
    str | None, common.option("--output/-o", "PATH", None, "Write to this file. Its suffix sets --to.")
]
Remove = Annotated[
    list[str] | None,
    common.option("--remove", "DOCUMENT", common.COLLECTIONS, "Take this document out of the store."),
]
DecisionsFile = Annotated[
    str | None,
    common.option("--decisions", "FILE", common.COLLECTIONS, "Your merges, splits, drops and names."),
]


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
    store: reading.StoreFile = None,
    remove: Remove = None,
    decisions: DecisionsFile = None,
) -> None:
    """List the people, firms and places of a collection, each once, with all their mentions.

    It reads texts, or the JSON that `kbcoref resolve --singletons` wrote.

    For example: kbcoref entities articles/ --store graph.db -o graph.ttl
    """
    from kbcoref.batch import destinations
    from kbcoref.batch.mapping import check_workers
    from kbcoref.batch.storing import Survey
    from kbcoref.entities import export
    from kbcoref.entities.decisions import read_decisions
    from kbcoref.entities.store import EntityStore
    from kbcoref.intake import Intake

    options = replace(make_options(**settings), singletons=True)
    check_workers(workers, scheduler)
    is_adding = bool(paths) or text is not None or store is None
    is_cut_short = store is not None and is_adding and output is None and output_format is None
    output = None if output == "-" else output
    output_format = export.chosen_format(output_format, output)
    if remove and store is None:
        raise UsageError("--remove takes a document out of a store. Name that with --store.")
    for_reading = input_format, text_field, id_field, encoding
    if not is_adding and (options != Options(singletons=True) or corrections or any(for_reading)):
        raise UsageError("Options such as --lexicon and --corrections act on documents. Give those too.")
    intake = Intake(*for_reading, warn=common.warn, store=store)
    files, read = reading.inputs(paths or [], text, intake) if is_adding else ([], intake.read)
    decided = read_decisions(decisions) if decisions else []
    # The store is its own SQLite export.
    is_written = output_format == "sqlite" and _is_one_file(store, output)

    with ExitStack() as held:
        if not is_written:
            if _is_one_file(store, output):
                raise UsageError(
                    f"{output} is the store, and the output would replace it. Choose another -o."
                )
            protected = filter(None, [corrections, decisions, store])
            held.enter_context(destinations.reserved(output, files, options, also_read=protected))
        source: Source = [] if store is None else held.enter_context(EntityStore(store, create=is_adding))
        with ExitStack() as changing:
            if isinstance(source, EntityStore) and (is_adding or remove or decided):
                changing.enter_context(source.changing())
            with (
                reading.correcting(corrections, files, read) as read,
                reading.reporter(reading.count(files), to_terminal=not is_adding) as report,
            ):
                survey = Survey(options, report, workers, scheduler)
                documents = (document for file in files for document in read(file))
                counts = {}
                if not isinstance(source, EntityStore):
                    source = _found(survey, documents, bool(decided) or output_format in export.NEEDING_TEXTS)
                elif is_adding:
                    counts = survey.into(source, documents, common.warn)
            if remove and isinstance(source, EntityStore):
                source.remove(*remove)
                counts["removed"] = len(set(remove))
            if decided:
                source = held.enter_context(export.as_store(source))
                counts["new decisions"] = source.decide(decided)
        if store is not None and any(counts.values()):
            common.say(f"{store}: {', '.join(f'{n:,} {what}' for what, n in counts.items() if n)}.")
        if output is None:
            _print(source, output_format, _MOST_LISTED if is_cut_short else None)
        elif not is_written and (report.failed < report.seen or not report.failed):
            export.write_entities(source, output, output_format)
    report.exit_if_any_failed()


def _is_one_file(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and os.path.realpath(one) == os.path.realpath(other)


def _found(
    survey: Survey, documents: Iterable[InputDocument | Failure], with_texts: bool
) -> list[CollectionEntity]:
    from kbcoref.batch import digests
    from kbcoref.entities.collection import entities_of
    from kbcoref.entities.sightings import storable

    found: dict[tuple[str, str], list[Sighting]] = {}
    texts: dict[str, str] = {}
    for _, (name, text, sightings, _) in survey.findings(documents):
        found[name, digests.of_value(text)] = sightings
        if with_texts:
            texts.setdefault(storable(name), text)
    return entities_of((one for sightings in found.values() for one in sightings), texts)


def _print(source: Source, output_format: str, most: int | None) -> None:
    from kbcoref.entities import export
    from kbcoref.rendering.terminal import harmless

    with closing(export.pieces(source, output_format, most)) as pieces:
        sys.stdout.writelines(map(harmless, pieces) if sys.stdout.isatty() else pieces)
    if most and not isinstance(source, list):
        with source.viewing() as stored:
            if len(stored) > most:
                common.say(
                    f"These are the {most:,} most mentioned of {len(stored):,}. --to pretty lists them all."
                )
