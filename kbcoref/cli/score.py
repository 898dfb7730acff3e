"""`kbcoref score`."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from kbcoref.cli.common import Json, console, warn
from kbcoref.errors import UsageError


def score(
    key: Annotated[str, typer.Argument(metavar="KEY", help="The gold file, or a folder of them.")],
    response: Annotated[str, typer.Argument(metavar="RESPONSE", help="A system's output, in any format.")],
    as_json: Json = False,
    head_match: Annotated[
        bool, typer.Option("--head-match", help="Match mentions by head word, where heads are known.")
    ] = False,
    no_singletons: Annotated[
        bool, typer.Option("--no-singletons", help="Drop chains of one mention from both sides.")
    ] = False,
    reference_output: Annotated[
        bool, typer.Option("--reference-output", help="Print the lines of scorer.pl, or of GAP's scorer.")
    ] = False,
    metric: Annotated[
        str | None,
        typer.Option(
            "--metric", metavar="NAME", help="With --reference-output: muc, bcub, ceafm, ceafe, blanc or all."
        ),
    ] = None,
) -> None:
    """Score a system's chains against gold ones, with every metric.

    Example: kbcoref score key.conll response.jsonl
    """
    from kbcoref.evaluation import reference
    from kbcoref.evaluation.scoring import score_files

    if as_json and reference_output:
        raise UsageError("Choose --json or --reference-output, not both.")
    if metric is not None and not reference_output:
        raise UsageError("--metric chooses the lines of --reference-output. Add that, or leave it out.")
    if metric not in (None, "all", *reference.REFERENCE_METRICS):
        raise UsageError(
            f"There is no metric {metric!r} in scorer.pl. "
            f"Choose from: {', '.join(reference.REFERENCE_METRICS)}, all."
        )
    if key == response == "-":
        raise UsageError("Only one of KEY and RESPONSE can be standard input.")

    found = score_files(key, response, warn, head_match=head_match, singletons=not no_singletons)
    if as_json:
        print(json.dumps({**found.scores.as_json(), "documents": found.documents}))
    elif reference_output and found.gap_rows:
        print(reference.gap_reference_output(found.scores, found.gap_rows))
    elif reference_output:
        print(reference.reference_output(found.scores, None if metric == "all" else metric))
    else:
        from kbcoref.evaluation import terminal

        terminal.show(console(), terminal.scores_report(found.scores))
