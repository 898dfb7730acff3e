"""Sentences of each everyday kind, written apart from the training examples. Four in five must be right.

A line of a file here is a marked text, or a text and then its acceptable rewritings, parted by tabs. In
rewriting.txt a text on its own must stay as it is. A comment names the kind of the lines below it.
"""

from pathlib import Path

import pytest

from kbcoref.options import DEFAULT_ENGINE
from tests.support import check


def kinds():
    for path in sorted(Path(__file__).parent.glob("*.txt")):
        for part in path.read_text(encoding="utf-8").removeprefix("# ").split("\n# "):
            kind, *lines = part.splitlines()
            yield pytest.param([line.replace("\\n", "\n").split("\t") for line in lines], id=kind)


def fault(marked, *rewritings, engine=DEFAULT_ENGINE):
    try:
        rewritten = check(marked, exact=False, engine=engine).resolved_text
    except AssertionError as error:
        return f"{marked!r}: {error}"
    return None if "[" in marked or rewritten in (rewritings or [marked]) else rewritten


@pytest.mark.parametrize("lines", list(kinds()))
def test_kind(lines):
    faults = [found for line in lines if (found := fault(*line))]
    assert len(faults) <= len(lines) / 5, faults
