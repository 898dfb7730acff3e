"""Nothing is reported to a library's maker, and no password is shown."""

import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from kbcoref.errors import UsageError, without_passwords
from kbcoref.telemetry import SWITCHES
from tests.support import require

# Fails before ONNX Runtime can start with its reports on.
GUARD = """
import os, sys
def guard(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ.get("ORT_DISABLE_TELEMETRY") == "1"
sys.addaudithook(guard)
"""


def run(program, home):
    # ONNX Runtime keeps quiet by itself where CI is set.
    kept = {name: value for name, value in os.environ.items() if name not in (*SWITCHES, "CI")}
    environment = kept | {"HOME": str(home), "XDG_CACHE_HOME": str(home)}
    subprocess.run([sys.executable, "-c", GUARD + program], env=environment, check=True)


def test_resolving_leaves_no_device_id_and_no_queue_of_reports(tmp_path):
    program = """
import kbcoref
assert all(result.chains for result in kbcoref.Resolver().pipe(["Ann left. She ran."] * 2, workers=2))
assert "onnxruntime" in sys.modules
"""
    run(program, tmp_path)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    "imports", ["kbcoref, huggingface_hub.constants", "huggingface_hub.constants, kbcoref"]
)
def test_the_hubs_client_does_not_report(tmp_path, imports):
    require(find_spec("huggingface_hub"), "needs the extra [accurate]")
    run(f"import {imports}; assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", tmp_path)


@pytest.mark.parametrize(
    "address",
    [
        "https://ann:secret@example.org/api.php",
        "tcp://ann:secret@[::1]:8786",
        "socks5://:secret@example.org",
        "https://ann@example.org:a/secret@b@example.org",
        "https://secret@example.org",
        "ann:secret@example.org",
    ],
)
def test_no_error_shows_a_password(address):
    message = str(UsageError(f"{address!r} gives no answer."))
    assert "secret" not in message and message.endswith(address.rpartition("@")[2] + "' gives no answer.")


@pytest.mark.parametrize("message", ["http://example.org:80/a: write to ann@example.org", "mailto:a@b.org"])
def test_other_addresses_are_shown_whole(message):
    assert without_passwords(message) == message
