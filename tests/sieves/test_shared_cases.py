"""The small cases that lie beside a developer's checkout."""

import dataclasses
import runpy

import pytest

from tests.support import resolve


@pytest.mark.parametrize(
    ("name", "scheme"), [("constructions", "ontonotes"), ("reports", "ontonotes"), ("full-scheme", "full")]
)
def test_cases(shared, name, scheme):
    checker = runpy.run_path(str(shared / "tools" / "check_cases.py"))
    lines = (shared / "cases" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    cases = [checker["parse_case"](line) for line in lines if line and not line.startswith("#")]
    assert cases
    faults = {c.name: checker["faults"](c, dataclasses.asdict(resolve(c.text, scheme=scheme))) for c in cases}
    assert {name: wrong for name, wrong in faults.items() if wrong} == {}
