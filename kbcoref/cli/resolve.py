"""`kbcoref resolve`."""

from __future__ import annotations

import sys
from typing import Annotated

import typer

from kbcoref.cli.common import InputFormat, Trees, with_options
from kbcoref.options import Options


@with_options
def resolve(
    options: Options,
    paths: Annotated[list[str] | None, typer.Argument()] = None,
    text: str | None = None,
    to: str = "json",
    input_format: InputFormat = None,
    trees: Trees = None,
) -> None:
    """Find the chains of a text."""
    from kbcoref.formats import conll, conllu, e2e, gap, json_lines, read_corpus
    from kbcoref.inputs import InputDocument
    from kbcoref.pipeline import Pipeline

    pipeline = Pipeline(options)
    module = {"e2e": e2e, "conll": conll, "conllu": conllu, "gap": gap}.get(to, json_lines)
    documents = (d for path in paths or ["-"] for d in read_corpus(path, input_format, trees=trees))
    for document in documents if text is None else [InputDocument("text", text)]:
        sys.stdout.write(module.write(document, pipeline(document)))
