"""What the commands share: their options, and how they speak to the user."""

from __future__ import annotations

import functools
import inspect
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from kbcoref.errors import without_passwords
from kbcoref.options import (
    DEFAULT_ENGINE,
    ENGINES,
    PRONOUN_ALGORITHMS,
    SCHEMES,
    SIEVE_NAMES,
    Options,
    make_options,
    settings_from,
)

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

FAILED, WRONG_CALL = 1, 2

_KNOWLEDGE, _RESOLVING, COLLECTIONS = "Knowledge", "Resolving", "Collections"
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def option(names: str, metavar: str | None, panel: str | None, description: str, **others: Any) -> Any:
    return typer.Option(
        *names.split("/"),
        metavar=metavar or " ",
        help=description,
        rich_help_panel=panel,
        show_default=False,
        **others,
    )


# Each keyword of `make_options` that the user can set, as (type, default, declaration).
_OPTIONS: dict[str, tuple[Any, Any, Any]] = {
    "cache": (
        Path | None,
        None,
        option("--cache", "PATH", _KNOWLEDGE, "Your knowledge cache, added to the built-in one."),
    ),
    "no_knowledge": (
        bool,
        False,
        option("--no-knowledge", None, _KNOWLEDGE, "Use no facts about names and nouns."),
    ),
    "lexicon": (
        list[Path] | None,
        None,
        option("--lexicon", "FILE", _KNOWLEDGE, "Your own names, as CSV, JSON or RDF. Repeat it for more."),
    ),
    "min_entity_confidence": (
        float,
        Options.min_entity_confidence,
        option(
            "--min-entity-confidence",
            "P",
            _KNOWLEDGE,
            f"Give an id only if it is this likely, from 0 to 1 (default {Options.min_entity_confidence}).",
        ),
    ),
    "engine": (
        str | None,
        None,
        option("--engine", "NAME", _RESOLVING, f"{', '.join(ENGINES)}. The default is {DEFAULT_ENGINE}."),
    ),
    "scheme": (
        str,
        SCHEMES[0],
        option(
            "--scheme", "NAME", _RESOLVING, "ontonotes (default), or full: with appositives and the like."
        ),
    ),
    "singletons": (
        bool,
        False,
        option("--singletons", None, _RESOLVING, "Keep things that are mentioned only once."),
    ),
    "sieves": (
        str | None,
        None,
        option("--sieves", "NAME,...", _RESOLVING, f"Run only these sieves: {', '.join(SIEVE_NAMES)}."),
    ),
    "pronouns": (
        str | None,
        None,
        option("--pronouns", "NAME", _RESOLVING, f"The pronoun algorithm: {', '.join(PRONOUN_ALGORITHMS)}."),
    ),
    "parser": (
        str | None,
        None,
        option("--parser", "MODEL", _RESOLVING, "A spaCy pipeline to parse with, by name or folder."),
    ),
    "weights": (Path | None, None, option("--weights", "PATH", _RESOLVING, "Weights from `kbcoref train`.")),
    "encoder": (
        str | None,
        None,
        option("--encoder", "MODEL", _RESOLVING, "The accurate engine's encoder, by name or folder."),
    ),
    "threads": (
        int | None,
        None,
        option("--threads", "N", _RESOLVING, "Use at most this many cores for one document."),
    ),
}

Workers = Annotated[int, option("--workers", "N", COLLECTIONS, "Work in this many processes.")]
Scheduler = Annotated[str | None, option("--scheduler", "ADDRESS", COLLECTIONS, "Work on this Dask cluster.")]
InputFormat = Annotated[
    str | None,
    option(
        "--from",
        "FORMAT",
        None,
        "text, markdown, html, email, srt, vtt, docx, pdf, epub, json, csv, tsv, parquet, e2e, conll, "
        "conllu, gap or ptb. Detected by default.",
    ),
]
Trees = Annotated[
    Path | None, option("--trees", "FOLDER", None, "Constituency trees for a corpus: a file ID.ptb each.")
]
Json = Annotated[bool, option("--json", None, None, "Print JSON.")]


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the shared options.

    Its parameter `options` receives them checked. A command that must add to them first takes
    `settings` instead: the keywords for `make_options`.
    """
    signature = inspect.signature(command, eval_str=True)
    own = [p for p in signature.parameters.values() if p.name not in ("options", "settings")]
    shared = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, how]
        )
        for name, (kind, default, how) in _OPTIONS.items()
    ]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        settings = settings_from({name: given.pop(name) for name in _OPTIONS})
        with _without_pytorch() if settings["parser"] is None else nullcontext():
            if "settings" in signature.parameters:
                command(**given, settings=settings)
            else:
                command(**given, options=make_options(**settings))

    run.__signature__ = signature.replace(parameters=[*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
    return run


@contextmanager
def _without_pytorch() -> Iterator[None]:
    """spaCy imports it if it is installed, which doubles the start. Only a user's parser can need it."""
    modules: dict[str, Any] = sys.modules
    modules.setdefault("torch", None)
    try:
        yield
    finally:
        if modules.get("torch") is None:
            modules.pop("torch", None)


@functools.cache
def console(stderr: bool = False) -> Console:
    """A console that takes nothing in the user's text for markup."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def say(message: str) -> None:
    """One line on standard error. Control characters from the user's files are shown, not obeyed."""
    line = _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], " ".join(message.splitlines()))
    print(without_passwords(line), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"warning: {message}")


def complain(message: str) -> None:
    say(f"error: {message}")


@contextmanager
def progress(
    description: str, total: int | None = None, *, shown: bool = True
) -> Iterator[Callable[[], None]]:
    """A progress bar on standard error, if that is a terminal. Call what it yields after each step."""
    if not (shown and sys.stderr.isatty()):
        yield lambda: None
        return
    from rich import progress as bars

    clock = bars.TimeElapsedColumn() if total is None else bars.TimeRemainingColumn()
    columns = ("{task.description}", bars.BarColumn(), bars.MofNCompleteColumn(), clock)
    with bars.Progress(*columns, console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        yield lambda: bar.advance(task)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """The same items, counted on a progress bar."""
    with progress(description, total) as advance:
        for item in items:
            yield item
            advance()
