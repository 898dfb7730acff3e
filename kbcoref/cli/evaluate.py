"""`kbcoref evaluate`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any, TypeVar

import typer

from kbcoref.cli.common import (
    InputFormat,
    Json,
    Scheduler,
    Trees,
    Workers,
    complain,
    console,
    track,
    warn,
    with_options,
)
from kbcoref.errors import KbcorefError, UsageError
from kbcoref.inputs import Failure, InputDocument
from kbcoref.options import Options, make_options

T = TypeVar("T")

EXAMPLES = 3

Corpus = Annotated[str, typer.Argument(metavar="CORPUS", help="A labelled file, or a folder of them.")]
GoldMentions = Annotated[
    bool, typer.Option("--gold-mentions", help="Start from the corpus's mentions, to judge linking alone.")
]
Examples = Annotated[
    int, typer.Option("--examples", metavar="N", min=0, help="Examples to show of each kind.")
]


@with_options
def evaluate(
    corpus: Corpus,
    settings: dict[str, Any],
    by_sieve: Annotated[
        bool, typer.Option("--by-sieve", help="Score as each sieve is added, and give each rule's precision.")
    ] = False,
    errors: Annotated[bool, typer.Option("--errors", help="Sort the mistakes into kinds.")] = False,
    examples: Examples = EXAMPLES,
    gold_mentions: GoldMentions = False,
    as_json: Json = False,
    input_format: InputFormat = None,
    trees: Trees = None,
    workers: Workers = 1,
    scheduler: Scheduler = None,
) -> None:
    """Resolve a labelled corpus and score the result.

    Example: kbcoref evaluate dev.jsonl --by-sieve --errors
    """
    if examples != EXAMPLES and not errors:
        raise UsageError("--examples shows the mistakes that --errors sorts. Add that, or leave it out.")
    if by_sieve:
        if settings["engine"] not in (None, "sieves"):
            raise UsageError(
                f"--by-sieve needs the engine 'sieves', not {settings['engine']!r}. "
                "Leave out one or the other."
            )
        settings["engine"] = "sieves"
    options = make_options(**settings)

    from kbcoref.evaluation import terminal
    from kbcoref.evaluation.assessment import Assessment, Assessor
    from kbcoref.evaluation.corpus import read_labelled

    documents = read_labelled(corpus, warn, input_format, trees, links=True)
    make_task = partial(Assessor, by_sieve=by_sieve, gold_mentions=gold_mentions, errors=errors)
    total = Assessment()
    for found in each_result(make_task, options, documents, workers, scheduler):
        total.add(found)
    shown = examples if errors else None
    if as_json:
        print(json.dumps(total.as_json(shown)))
    else:
        terminal.show(console(), terminal.assessment_report(total, shown))
    exit_if_incomplete(total.documents, len(documents))


def each_result(
    make_task: Callable[[Options], Callable[[InputDocument], T]],
    options: Options,
    documents: Sequence[InputDocument | Failure],
    workers: int,
    scheduler: str | None,
) -> Iterator[T]:
    """The results in order, with progress. A document that fails is reported, and the rest go on."""
    from kbcoref.batch import map_documents

    results = map_documents(make_task, options, documents, workers=workers, scheduler=scheduler)
    failures = 0
    for _, result in track(results, "Resolving", len(documents)):
        if isinstance(result, Failure):
            complain(result.message)
            failures += 1
        else:
            yield result
    if failures == len(documents):
        raise KbcorefError("No document could be resolved, so there is nothing to score.")


def exit_if_incomplete(scored: int, documents: int) -> None:
    if scored < documents:
        raise KbcorefError(f"These scores cover only {scored:,} of the {documents:,} documents.")
