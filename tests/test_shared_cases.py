"""The small cases that lie beside a developer's checkout."""

import dataclasses
import runpy

import pytest

from kbcoref.options import DEFAULT_ENGINE
from tests.conftest import SHARED
from tests.support import resolve

DUMPS = {
    "knowledge": "wikidata-slice/slice.nt.gz",
    "wikipedia": "samples/wikipedia-xml/dbpedia-minidump-en.xml.bz2",
}


CASES = SHARED / "cases"
ENGINES = {"sieves": "sieves", "default": DEFAULT_ENGINE}


def every_case():
    for name in ("constructions", "reports", "rewrite", "full-scheme", "modern", "everyday", *DUMPS):
        path = CASES / f"{name}.txt"
        # Without the folder, one test for each file says that it is missing.
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else ["all"]
        # The everyday cases are for the learned engines.
        for label in ["default"] if name == "everyday" else ENGINES:
            for line in (line for line in lines if line and not line.startswith("#")):
                yield pytest.param(name, line, ENGINES[label], id=f"{label}-{name}-{line.split()[0]}")


@pytest.fixture(scope="module")
def checker(shared):
    return runpy.run_path(str(shared / "tools" / "check_cases.py"))


@pytest.mark.parametrize(("name", "line", "engine"), list(every_case()))
def test_case(checker, cache_from, name, line, engine):
    case = checker["parse_case"](line)
    scheme = "full" if name == "full-scheme" else "ontonotes"
    cache = cache_from(DUMPS[name]) if name in DUMPS else None
    result = resolve(case.text, engine=engine, scheme=scheme, cache=cache)
    assert (
        checker["faults"](case, {**dataclasses.asdict(result), "resolved_text": result.resolved_text}) == []
    )
