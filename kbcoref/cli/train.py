"""kbcoref train"""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from kbcoref.cli.common import option, say, track
from kbcoref.errors import ModelError, UsageError

_LEARNED_ENGINES = ("hybrid", "accurate")


def train(
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS...", help="Corpora in which every chain is marked, and GAP files."),
    ],
    dev: Annotated[Path, option("--dev", "CORPUS", None, "Held-out documents, to report and calibrate on.")],
    output: Annotated[Path, option("--output/-o", "PATH", None, "Where to write the weights.")],
    engine: Annotated[str, option("--engine", "NAME", None, "hybrid (default) or accurate.")] = "hybrid",
    partial: Annotated[
        list[Path] | None,
        option("--partial", "CORPUS", None, "A corpus that marks people, but not all else."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, option("--unlabelled", "PATH", None, "Text for the accurate engine to label.")
    ] = None,
    teacher: Annotated[
        Path | None, option("--teacher", "PATH", None, "The weights that label it, if not the shipped ones.")
    ] = None,
    cache: Annotated[Path | None, option("--cache", "PATH", None, "Your knowledge cache.")] = None,
    encoder: Annotated[
        str | None, option("--encoder", "MODEL", None, "The accurate engine's encoder, by name or folder.")
    ] = None,
    epochs: Annotated[int | None, option("--epochs", "N", None, "Passes over the corpora.")] = None,
    seed: Annotated[int, option("--seed", "N", None, "The same seed gives the same weights.")] = 0,
    start_from: Annotated[
        str | None,
        option(
            "--start-from", "shipped|PATH", None, "Adapt these weights, instead of starting from nothing."
        ),
    ] = None,
) -> None:
    """Train the hybrid or the accurate engine. Run it again to carry on after an interruption."""
    if engine not in _LEARNED_ENGINES:
        raise UsageError(
            f"The engine {engine!r} cannot be trained. Choose from: {', '.join(_LEARNED_ENGINES)}."
        )
    if (epochs is not None and epochs < 1) or seed < 0:
        raise UsageError("--epochs must be at least 1, and --seed at least 0.")
    inputs = [*corpora, dev, *(partial or ()), *(unlabelled or ()), *filter(None, (teacher, cache))]
    inputs += [Path(start_from)] if start_from else []
    if output.is_dir() or not output.parent.is_dir() or output.resolve() in map(Path.resolve, inputs):
        raise UsageError(f"Cannot write the weights to {output}. Name a new file in a folder that exists.")
    from kbcoref.overwriting import check_replaceable

    check_replaceable(output, by_weights=True)
    if find_spec("torch") is None:
        raise ModelError("Training needs PyTorch. Install kbcoref with its extra [train].")
    from kbcoref.training import run

    plan = run.Plan(
        corpora,
        dev,
        output,
        engine,
        partial or (),
        unlabelled or (),
        teacher,
        cache,
        encoder,
        epochs,
        seed,
        start_from,
    )
    run.train(plan, run.Reporter(say, track))
