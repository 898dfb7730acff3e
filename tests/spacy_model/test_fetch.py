"""Fetching from a real conda channel, served on loopback."""

import hashlib
import io
import json
import socket
import tarfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from kbcoref import paths
from kbcoref.errors import ModelError
from kbcoref.spacy_model.fetch import CHANNEL_VARIABLE, fetched_model

PACKAGE = "spacy-model-en_core_web_md"


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv(paths.MODELS_VARIABLE, str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    folder = tmp_path / "served" / "channel" / "noarch"
    folder.mkdir(parents=True)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "served")) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv(CHANNEL_VARIABLE, f"http://127.0.0.1:{server.server_port}/channel")
        yield SimpleNamespace(folder=folder, requests=requests)
        server.shutdown()


def publish(channel, version="3.8.0", checksum=None):
    archive = channel.folder / f"{PACKAGE}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        member = tarfile.TarInfo(f"site-packages/en_core_web_md/en_core_web_md-{version}/config.cfg")
        member.size = 5
        tar.addfile(member, io.BytesIO(b"[nlp]"))
    record = {"name": PACKAGE, "version": version, "build": "0", "build_number": 0, "subdir": "noarch"}
    record["sha256"] = checksum or hashlib.sha256(archive.read_bytes()).hexdigest()
    (channel.folder / "repodata.json").write_text(json.dumps({"packages": {archive.name: record}}))
    return archive


def leftovers(models):
    return [path.name for path in models.iterdir() if path.suffix != ".lock"]


def test_two_first_runs_fetch_once(channel, models, capfd):
    archive = publish(channel)
    (models / "en_core_web_md-3.8.partial" / "left by a killed run").mkdir(parents=True)
    with ThreadPoolExecutor() as pool:
        one, other = pool.map(lambda _: fetched_model(), range(2))
    assert one == other == fetched_model()
    assert (one / "config.cfg").read_text() == "[nlp]"
    assert leftovers(models) == [one.name]
    assert sum(path.endswith(archive.name) for path in channel.requests) == 1
    output = capfd.readouterr()
    assert (output.out, output.err.count("Fetching the spaCy model")) == ("", 1)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"checksum": "0" * 64}, "does not match its checksum"),
        ({"version": "3.7.1"}, "it has no spacy-model"),
    ],
)
def test_a_bad_package_leaves_nothing(channel, models, fault, message):
    publish(channel, **fault)
    with pytest.raises(ModelError, match=message):
        fetched_model()
    assert leftovers(models) == []


def test_offline_says_what_to_install(models, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(CHANNEL_VARIABLE, f"http://127.0.0.1:{deaf.getsockname()[1]}/channel")
        with pytest.raises(ModelError, match="python -m spacy download en_core_web_md") as caught:
            fetched_model()
    assert "\n" not in str(caught.value)


def test_a_folder_that_cannot_be_written(channel, models):
    models.write_text("a file")
    with pytest.raises(ModelError, match=f"Set {paths.MODELS_VARIABLE}"):
        fetched_model()
