"""Install the lowest version of each dependency into a new environment, and run tests there.

    python scripts/check_lowest.py [--extras NAME,...] [PYTEST ARGUMENT ...]

It needs uv, and the oldest Python that kbcoref supports. By default it runs a few tests for each
library, with every extra but `dev`, `scripts` and `train`. On Linux, PyTorch's lowest version brings
gigabytes of CUDA, so its bound is checked only on request: `--extras train tests/training`.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
_BOUND = re.compile(r"([\w.\[\],-]+)[>=]=([^,;]+)[^;]*(;.*)?")

SMOKE_TESTS = """
    tests/cli/test_help.py tests/cli/test_cache.py tests/released/test_files.py
    tests/formats/test_documents.py tests/formats/test_decoding.py tests/formats/test_subtitles.py
    tests/formats/test_tables.py tests/text/test_markdown.py tests/rendering/test_terminal.py
    tests/cache_build/test_online.py tests/cache_build/test_dumps.py tests/cache_build/test_large_dumps.py
    tests/cache_build/test_starter.py tests/spacy_model/test_loading.py tests/encoder/test_running.py
    tests/evaluation/test_metrics.py tests/evaluation/test_score_command.py tests/entities/test_command.py
    tests/batch/test_cluster.py tests/integrations/test_frameworks.py
"""


def lowest(requirements: Iterable[str]) -> list[str]:
    """Exact pins, so that a bound which cannot be installed fails too."""
    pins = []
    for requirement in requirements:
        if not (bound := _BOUND.fullmatch(requirement)):
            raise SystemExit(f"{requirement} has no lower bound. Give it one in pyproject.toml.")
        pins.append(f"{bound[1]}=={bound[2]}{bound[3] or ''}")
    return pins


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--extras", default=",".join(sorted(extras.keys() - {"dev", "scripts", "train"})))
    given, tests = parser.parse_known_args()
    chosen = {"test", *filter(None, given.extras.split(","))}
    pins = lowest([*project["dependencies"], *(one for extra in sorted(chosen) for one in extras[extra])])
    with tempfile.TemporaryDirectory() as folder:
        python = str(Path(folder, "Scripts" if os.name == "nt" else "bin", "python"))
        for command in (
            ["uv", "venv", "-q", "--python", sys.executable, folder],
            ["uv", "pip", "install", "-q", "--python", python, ".", *pins],
            [python, "-m", "pytest", "-q", *(tests or SMOKE_TESTS.split())],
        ):
            if status := subprocess.run(command, cwd=ROOT).returncode:
                raise SystemExit(status)


if __name__ == "__main__":
    main()
