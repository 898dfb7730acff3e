import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[1] / "scripts" / "benchmark.py"

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the benchmark needs Linux or macOS")


def benchmark(*arguments):
    return subprocess.run([sys.executable, SCRIPT, *arguments], capture_output=True, text=True)


def test_help_loads_neither_spacy_nor_numpy(tmp_path):
    (tmp_path / "book.txt").write_text("Ann left.")
    row = json.loads(benchmark(tmp_path / "book.txt", "--measures", "help", "--json").stdout)
    assert (row["figure"], row["met"]) == ("loads neither", True)


def test_a_missing_text(tmp_path):
    result = benchmark(tmp_path / "none.txt")
    assert result.returncode == 2
    assert "There is no text in" in result.stderr
