"""`kbcoref resolve`."""

from __future__ import annotations

import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from kbcoref.cli import common, reading
from kbcoref.errors import UsageError
from kbcoref.options import Options, make_options

if TYPE_CHECKING:
    from kbcoref.formats.writing import Writer

_FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".jsonl": "json",
    ".html": "html",
    ".conll": "conll",
    ".conllu": "conllu",
    ".txt": "text",
    ".csv": "csv",
    ".parquet": "parquet",
}
_REWRITING = "Rewritten text"
_EXPLAINING = ("pretty", "json", "html", "csv", "parquet")
_REWRITTEN = ("text", "json", "html", "chunks")

OutputFormat = Annotated[
    str | None,
    common.option(
        "--to",
        "FORMAT",
        None,
        "pretty (default), json, text, html, csv, parquet, chunks, e2e, conll, conllu or gap.",
    ),
]
OutputPath = Annotated[
    str | None, common.option("--output/-o", "PATH", None, "Write to a file, or to a folder/ file by file.")
]
Explain = Annotated[bool, common.option("--explain", None, None, "Say why each link was made.")]
NoReasons = Annotated[
    bool, common.option("--no-reasons", None, None, "Leave links and attributes out of the JSON.")
]
ChunkWords = Annotated[
    int | None, common.option("--chunk-words", "N", None, "The most words in a chunk (default 200).")
]
MinConfidence = Annotated[
    float, common.option("--min-confidence", "0..1", _REWRITING, "Leave alone links less sure than this.")
]
Descriptions = Annotated[
    bool, common.option("--descriptions", None, _REWRITING, 'Replace descriptions ("the company") too.')
]
Resume = Annotated[
    bool,
    common.option("--resume", None, common.COLLECTIONS, "Keep what is done in -o, and do the rest."),
]


@common.with_options
def resolve(
    settings: dict[str, Any],
    paths: reading.Paths = None,
    text: reading.Text = None,
    input_format: common.InputFormat = None,
    text_field: reading.TextField = None,
    id_field: reading.IdField = None,
    encoding: reading.Encoding = None,
    output_format: OutputFormat = None,
    output: OutputPath = None,
    explain: Explain = False,
    no_reasons: NoReasons = False,
    corrections: reading.CorrectionsFile = None,
    chunk_words: ChunkWords = None,
    trees: common.Trees = None,
    min_confidence: MinConfidence = Options.min_confidence,
    descriptions: Descriptions = False,
    workers: common.Workers = 1,
    scheduler: common.Scheduler = None,
    resume: Resume = False,
    store: reading.StoreFile = None,
) -> None:
    """Find the chains of a text, a corpus or a folder.

    For example: kbcoref resolve --text "Britain voted. The country is calm." --explain
    """
    from kbcoref.batch import destinations
    from kbcoref.batch.collection import resolve_collection
    from kbcoref.batch.mapping import check_workers
    from kbcoref.entities.store import EntityStore
    from kbcoref.intake import Intake

    options = make_options(**settings, min_confidence=min_confidence, descriptions=descriptions)
    check_workers(workers, scheduler)
    output = None if output == "-" else output
    if resume and output is None:
        raise UsageError("--resume carries on with a file or a folder. Name it with -o.")
    if trees is not None and not trees.is_dir():
        raise UsageError(
            f"{trees} is not a folder. --trees takes a folder with a file ID.ptb for each document."
        )
    paths = paths or []
    files, read = reading.inputs(
        paths, text, Intake(input_format, text_field, id_field, encoding, trees, common.warn, store)
    )
    writer = _writer(output_format, output, explain, chunk_words, several=len(files) > 1)
    if no_reasons:
        if writer.format != "json":
            raise UsageError("--no-reasons goes with --to json. Add that, or leave it out.")
        writer = replace(writer, reasons=False)
    if explain and (no_reasons or writer.format not in _EXPLAINING):
        raise UsageError("This output gives no reasons. Leave out --explain, or choose --to pretty or html.")
    if (descriptions or min_confidence != Options.min_confidence) and writer.format not in _REWRITTEN:
        raise UsageError(
            f"--descriptions and --min-confidence change the rewritten text, which --to {writer.format} "
            f"does not show. Leave them out, or choose one of: {', '.join(_REWRITTEN)}."
        )
    if writer.format == "chunks" or store is not None:
        # A chunk or a store carries its names, even those that the document has only once.
        options = replace(options, singletons=True)

    with (
        nullcontext() if store is None else EntityStore(store) as kept,
        reading.correcting(corrections, files, read) as read,
        destinations.sections(
            output,
            paths,
            files,
            read,
            writer,
            options,
            resume=resume,
            warn=common.warn,
            also_read=filter(None, [corrections]),
            store=kept,
        ) as sections,
        reading.reporter(reading.count(files), to_terminal=output is None and sys.stdout.isatty()) as report,
    ):
        resolve_collection(
            sections,
            options,
            writer,
            report,
            workers=workers,
            scheduler=scheduler,
            store=kept,
            warn=common.warn,
        )
    report.exit_if_any_failed()


def _writer(
    output_format: str | None, output: str | None, explain: bool, chunk_words: int | None, several: bool
) -> Writer:
    from kbcoref.entities.export import FORMAT_OF_SUFFIX
    from kbcoref.formats.writing import OUTPUT_FORMATS, Writer

    if output_format is None:
        name = Path(output or "").name.lower().removesuffix(OUTPUT_FORMATS["pretty"])
        if Path(name).suffix in FORMAT_OF_SUFFIX.keys() - _FORMAT_OF_SUFFIX:
            raise UsageError(f"{output} is a file of entities. Use `kbcoref entities`, or choose with --to.")
        output_format = _FORMAT_OF_SUFFIX.get(Path(name).suffix, "pretty")
    if chunk_words is not None:
        if output_format != "chunks":
            raise UsageError("--chunk-words goes with --to chunks. Add that, or leave it out.")
        return Writer(output_format, chunk_words=chunk_words)
    if output_format != "pretty":
        return Writer(output_format)
    writer = Writer("pretty", explain, titles=several)
    if output is not None:
        return writer
    screen = common.console()
    return replace(writer, colours=None if screen.no_color else screen.color_system, width=screen.width)
