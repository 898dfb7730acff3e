"""`kbcoref compare`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from kbcoref.cli import reading
from kbcoref.cli.common import InputFormat, Json, Scheduler, Trees, Workers, console, say, warn, with_options
from kbcoref.cli.evaluate import GoldMentions, each_result, exit_if_incomplete
from kbcoref.drafts import drafted
from kbcoref.errors import InputError, KbcorefError, UsageError, writing
from kbcoref.inputs import Failure, InputDocument
from kbcoref.options import Options

_EXAMPLES = 5


@with_options
def compare(
    options: Options,
    paths: reading.Paths = None,
    text: reading.Text = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="PATH", help="Also write the report as a web page.")
    ] = None,
    examples: Annotated[
        int | None,
        typer.Option(
            "--examples", metavar="N", min=0, help="Examples to show of each kind: 5, or with no labels all."
        ),
    ] = None,
    seed: Annotated[
        int, typer.Option("--seed", metavar="N", min=0, max=2**32 - 1, help="The bootstrap's seed.")
    ] = 0,
    gold_mentions: GoldMentions = False,
    as_json: Json = False,
    input_format: InputFormat = None,
    text_field: reading.TextField = None,
    id_field: reading.IdField = None,
    encoding: reading.Encoding = None,
    trees: Trees = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """List what knowledge changes in any text, or score what it adds to a labelled corpus.

    Example: kbcoref compare articles/ --lexicon names.csv --html report.html
    """
    if not options.knowledge:
        raise UsageError("compare resolves both with and without knowledge. Leave out --no-knowledge.")
    if html is not None:
        _check_destination(html, paths or [])

    from kbcoref.evaluation import page, terminal
    from kbcoref.evaluation.comparison import Comparer, summarise
    from kbcoref.evaluation.corpus import has_labels, labelled_among
    from kbcoref.evaluation.unlabelled import ChangeFinder, Changes
    from kbcoref.intake import Intake

    intake = Intake(input_format, text_field, id_field, encoding, trees, warn, labels=True)
    files, read = reading.inputs(paths or [], text, intake)
    given = [document for file in files for document in read(file)]
    documents = _readable(given)
    name = ", ".join("/".join(Path(path).parts[-2:]) for path in paths or ["the text"])
    settings = f"engine {options.engine}{', gold mentions' if gold_mentions else ''}"
    if has_labels(documents):
        for failure in (one for one in given if isinstance(one, Failure)):
            raise InputError(failure.message)
        documents = labelled_among(documents, name, warn)
        make_task = partial(Comparer, gold_mentions=gold_mentions)
        scores = summarise(each_result(make_task, options, documents, workers, scheduler), seed)
        report = terminal.comparison_report(scores, _EXAMPLES if examples is None else examples)
        _deliver(
            scores.as_json() if as_json else None,
            report,
            html,
            partial(page.render_page, scores, name, settings),
        )
        exit_if_incomplete(scores.documents, len(documents))
        return
    if gold_mentions or seed:
        raise UsageError(
            f"--gold-mentions and --seed are for a labelled corpus, which {name} is not. Leave them out."
        )
    found = Changes.of_all(each_result(ChangeFinder, options, given, workers, scheduler))
    report = terminal.changes_report(found, examples)
    _deliver(
        found.as_json() if as_json else None,
        report,
        html,
        partial(page.render_changes, found, name, settings),
    )
    if found.documents < len(given):
        raise KbcorefError(f"These changes cover only {found.documents:,} of the {len(given):,} documents.")


def _readable(given: list[InputDocument | Failure]) -> list[InputDocument]:
    documents = [one for one in given if isinstance(one, InputDocument)]
    if not documents:
        problem = next((one.message for one in given if isinstance(one, Failure)), None)
        raise InputError(problem or "There is no document to compare. Give a file that has some text.")
    return documents


def _deliver(data: object, report: Iterable[Any], html: Path | None, render: Callable[[], str]) -> None:
    """The data as JSON if there is any, and else the report."""
    from kbcoref.evaluation import terminal

    if data is None:
        terminal.show(console(), report)
    else:
        print(json.dumps(data))
    if html is not None:
        with writing(html), drafted(html) as draft:
            draft.write_text(render(), encoding="utf-8", errors="replace")
        say(f"Wrote {html}.")


def _check_destination(html: Path, paths: list[str]) -> None:
    """Before the work, which may be long."""
    from kbcoref.overwriting import check_replaceable

    if html.is_dir() or not html.parent.is_dir():
        raise UsageError(f"{html}: cannot write the page there. Give --html a file in a folder that exists.")
    if html.exists() and any(Path(path).exists() and html.samefile(path) for path in paths):
        raise UsageError(f"{html}: this is the corpus. Give --html another path.")
    check_replaceable(html)
