"""The five-minute tour, and the README's three steps, run as they are written."""

import shutil

import pytest

from tests.evaluation.support import run
from tests.test_docs import ROOT, commands


@pytest.mark.parametrize("page", ["README.md", "docs/tour.md"])
def test_the_commands_on_the_sample_show_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample", tmp_path / "sample")
    monkeypatch.chdir(tmp_path)
    steps = [step for step in commands(ROOT / page) if any(word.startswith("sample") for word in step[0])]
    steps.sort(key=lambda step: step[0][0] != "cache")
    assert {"cache", "resolve", "compare"} <= {arguments[0] for arguments, _ in steps}
    for arguments, shown in steps:
        done = run(*arguments)
        assert done.code == 0, done.err
        printed = " ".join((done.out + done.err).split())
        for line in shown.splitlines():
            assert line.strip() == "…" or " ".join(line.split()) in printed
