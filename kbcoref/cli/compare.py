"""`kbcoref compare`."""

from __future__ import annotations

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kbcoref.cli.common import InputFormat, Json, Scheduler, Trees, Workers, console, say, warn, with_options
from kbcoref.cli.evaluate import Corpus, Examples, GoldMentions, each_result, exit_if_incomplete
from kbcoref.drafts import drafted
from kbcoref.errors import UsageError, writing
from kbcoref.options import Options


@with_options
def compare(
    corpus: Corpus,
    options: Options,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="PATH", help="Also write a web page with charts.")
    ] = None,
    examples: Examples = 5,
    seed: Annotated[
        int, typer.Option("--seed", metavar="N", min=0, max=2**32 - 1, help="The bootstrap's seed.")
    ] = 0,
    gold_mentions: GoldMentions = False,
    as_json: Json = False,
    input_format: InputFormat = None,
    trees: Trees = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """Measure what knowledge adds on a labelled corpus: in all, by source and by use.

    Example: kbcoref compare dev.jsonl --html report.html
    """
    if not options.knowledge:
        raise UsageError("compare resolves both with and without knowledge. Leave out --no-knowledge.")
    if html is not None:
        _check_destination(html, Path(corpus))

    from kbcoref.evaluation import page, terminal
    from kbcoref.evaluation.comparison import Comparer, summarise
    from kbcoref.evaluation.corpus import read_labelled

    documents = read_labelled(corpus, warn, input_format, trees)
    make_task = partial(Comparer, gold_mentions=gold_mentions)
    found = summarise(each_result(make_task, options, documents, workers, scheduler), seed)
    if as_json:
        print(json.dumps(found.as_json()))
    else:
        terminal.show(console(), terminal.comparison_report(found, examples))
    if html is not None:
        settings = f"engine {options.engine}{', gold mentions' if gold_mentions else ''}"
        name = "/".join(Path(corpus).parts[-2:])
        with writing(html), drafted(html) as draft:
            draft.write_text(page.render_page(found, name, settings), encoding="utf-8", errors="replace")
        say(f"Wrote {html}.")
    exit_if_incomplete(found.documents, len(documents))


def _check_destination(html: Path, corpus: Path) -> None:
    """Before the work, which may be long."""
    from kbcoref.overwriting import check_replaceable

    if html.is_dir() or not html.parent.is_dir():
        raise UsageError(f"{html}: cannot write the page there. Give --html a file in a folder that exists.")
    if html.exists() and corpus.exists() and html.samefile(corpus):
        raise UsageError(f"{html}: this is the corpus. Give --html another path.")
    check_replaceable(html)
