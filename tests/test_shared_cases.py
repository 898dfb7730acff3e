"""The small cases that lie beside a developer's checkout."""

import dataclasses
import runpy

import pytest

from kbcoref.inputs import InputDocument
from tests.support import pipeline

DUMPS = {
    "knowledge": "wikidata-slice/slice.nt.gz",
    "wikipedia": "samples/wikipedia-xml/dbpedia-minidump-en.xml.bz2",
}


@pytest.mark.parametrize("engine", ["sieves", "hybrid"])
@pytest.mark.parametrize("name", ["constructions", "reports", "rewrite", "full-scheme", "modern", *DUMPS])
def test_cases(shared, cache_from, name, engine):
    checker = runpy.run_path(str(shared / "tools" / "check_cases.py"))
    lines = (shared / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    cases = [checker["parse_case"](line) for line in lines if line and not line.startswith("#")]
    assert cases
    scheme = "full" if name == "full-scheme" else "ontonotes"
    resolve = pipeline(engine=engine, scheme=scheme, cache=cache_from(DUMPS[name]) if name in DUMPS else None)
    faults = {}
    for case in cases:
        result = resolve(InputDocument(case.name, case.text))
        faults[case.name] = checker["faults"](
            case, {**dataclasses.asdict(result), "resolved_text": result.resolved_text}
        )
    assert {name: wrong for name, wrong in faults.items() if wrong} == {}
