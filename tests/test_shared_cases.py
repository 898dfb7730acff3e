"""The small cases that lie beside a developer's checkout."""

import dataclasses
import runpy
from functools import cache

import pytest

from kbcoref.cli import main
from kbcoref.inputs import InputDocument
from tests.support import pipeline

DUMPS = {
    "knowledge": "wikidata-slice/slice.nt.gz",
    "wikipedia": "samples/wikipedia-xml/dbpedia-minidump-en.xml.bz2",
}


@pytest.fixture(scope="module")
def cache_for(shared, tmp_path_factory):
    @cache
    def build(name):
        path = tmp_path_factory.mktemp(name) / "cache.db"
        with pytest.raises(SystemExit, match="0"):
            main(["cache", "build", "--dump", str(shared / "knowledge" / DUMPS[name]), "--cache", str(path)])
        return path

    return build


@pytest.mark.parametrize("engine", ["sieves", "hybrid"])
@pytest.mark.parametrize("name", ["constructions", "reports", "rewrite", "full-scheme", *DUMPS])
def test_cases(shared, cache_for, name, engine):
    checker = runpy.run_path(str(shared / "tools" / "check_cases.py"))
    lines = (shared / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    cases = [checker["parse_case"](line) for line in lines if line and not line.startswith("#")]
    assert cases
    scheme = "full" if name == "full-scheme" else "ontonotes"
    resolve = pipeline(engine=engine, scheme=scheme, cache=cache_for(name) if name in DUMPS else None)
    faults = {}
    for case in cases:
        result = resolve(InputDocument(case.name, case.text))
        faults[case.name] = checker["faults"](
            case, {**dataclasses.asdict(result), "resolved_text": result.resolved_text}
        )
    assert {name: wrong for name, wrong in faults.items() if wrong} == {}
