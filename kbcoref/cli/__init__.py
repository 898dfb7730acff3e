"""The command line: options in, a library call, output."""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys
from typing import Annotated

import typer

from kbcoref.cli import cache
from kbcoref.cli.common import FAILED, WRONG_CALL, complain
from kbcoref.cli.compare import compare
from kbcoref.cli.entities import entities
from kbcoref.cli.evaluate import evaluate
from kbcoref.cli.resolve import resolve
from kbcoref.cli.score import score
from kbcoref.cli.train import train
from kbcoref.errors import KbcorefError, UsageError, cannot_write, is_disk_full
from kbcoref.version import __version__

# Young objects are searched seldom, and old ones about as often as by default.
_COLLECTOR_THRESHOLDS = 100_000, 1, 1

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
app.command()(resolve)
app.command()(entities)
app.command()(score)
app.command()(evaluate)
app.command()(compare)
app.command()(train)
app.add_typer(cache.app, name="cache")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"kbcoref {__version__}")
        raise typer.Exit


@app.callback()
def _kbcoref(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find which mentions of an English text refer to the same thing, using world knowledge."""


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit: with 0, with 1 if anything failed, or with 2 for a wrong call."""
    # Our matrices are small: more threads would burn cores and gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments is None:
        # The process is ours. It makes little garbage, and the search for that is a tenth of a short run.
        gc.set_threshold(*_COLLECTOR_THRESHOLDS)
        atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results are UTF-8 whatever the locale, and keep the input's line ends.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    try:
        try:
            app(arguments, prog_name="kbcoref")
        finally:
            _flush()
    except KbcorefError as error:
        complain(str(error))
        sys.exit(WRONG_CALL if isinstance(error, UsageError) else FAILED)
    except BrokenPipeError:  # the reader has left, as `head` does
        sys.exit(FAILED)
    except MemoryError:
        complain("there is not enough memory. Give less input at a time, or use fewer workers.")
        sys.exit(FAILED)
    except OSError as error:
        if is_disk_full(error):
            complain(cannot_write(error.filename or "the output", error))
        else:
            complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(FAILED)


def _flush() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
