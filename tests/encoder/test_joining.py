import json
import os
import pickle
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from kbcoref.encoder.joining import StoredEncoder, joined
from kbcoref.errors import ModelError
from tests.encoder import toy


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "base"


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("KBCOREF_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


@pytest.fixture
def stored(folder, models):
    return StoredEncoder(toy.write_base(folder), toy.changes())


def same(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[name], other[name]) for name in one)


def test_the_base_is_needed_only_once(stored, folder, capsys):
    first = joined(stored, folder)
    assert "only once" in capsys.readouterr().err
    assert same(joined(stored, folder), first)
    shutil.rmtree(folder)
    assert same(joined(stored), first)
    assert capsys.readouterr().err == ""


def test_a_named_copy_is_checked_again_when_it_changes(stored, folder):
    joined(stored, folder)
    (folder / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="json is damaged"):
        joined(stored, folder)


def test_other_changes_are_joined_apart(stored, folder):
    other = StoredEncoder(stored.base, toy.changes(seed=1))
    assert not np.array_equal(joined(stored, folder)["3.mix"], joined(other, folder)["3.mix"])


def test_first_runs_at_once_join_once(stored, folder, capsys):
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(partial(joined, stored), [folder] * 3))
    assert capsys.readouterr().err.count("only once") == 1
    assert all(same(result, results[0]) for result in results)


@pytest.mark.parametrize(
    "damage", [lambda whole: whole[:9000], lambda whole: whole[:9000] + b"?" + whole[9001:]]
)
def test_a_damaged_file_is_replaced(stored, folder, models, damage):
    first = joined(stored, folder)
    (path,) = models.glob("*.npz")
    path.write_bytes(damage(path.read_bytes()))
    assert same(joined(stored, folder), first)


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_a_base_file_that_was_cut_short_or_is_missing_is_named(stored, folder, models, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:-1])
    with pytest.raises(ModelError, match=rf"{name} is damaged.*Download it again"):
        joined(stored, folder)
    (folder / name).unlink()
    with pytest.raises(ModelError, match=rf"Cannot load the encoder.*No such file.*{name}"):
        joined(stored, folder)
    assert not list(models.glob("*.npz"))


def test_a_copy_saved_again_is_accepted_and_one_changed_number_is_not(stored, folder, models):
    from safetensors.numpy import load_file, save_file

    arrays = load_file(folder / "model.safetensors") | {"pooler.dense.bias": np.zeros(3, np.float32)}
    save_file(arrays, folder / "model.safetensors", {"format": "pt"})
    (folder / "tokenizer.json").write_text(json.dumps(json.loads(toy.tokenizer()), indent=2))
    assert "pieces" in joined(stored, folder)
    shutil.rmtree(models)
    arrays["encoder.layer.2.output.dense.weight"][3, 4] += 1e-3
    save_file(arrays, folder / "model.safetensors")
    with pytest.raises(ModelError, match="safetensors is damaged"):
        joined(stored, folder)


def test_a_models_folder_that_cannot_be_made_is_named(stored, folder, models):
    models.write_text("a file")
    with pytest.raises(ModelError, match="set KBCOREF_MODELS"):
        joined(stored, folder)


class RefusingProxy(SimpleHTTPRequestHandler):
    def do_CONNECT(self):
        self.send_error(407)


def test_a_proxy_that_refuses_gives_a_message_without_its_password(stored, tmp_path):
    code = "import pickle, sys, kbcoref.encoder.joining as j; j.joined(pickle.load(sys.stdin.buffer))"
    with ThreadingHTTPServer(("127.0.0.1", 0), RefusingProxy) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"127.0.0.1:{server.server_port}"
        others = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        hub = {"HF_ENDPOINT": f"https://{address}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        env = others | hub | {"https_proxy": f"http://ann:secret@{address}"}
        done = subprocess.run(
            [sys.executable, "-c", code], input=pickle.dumps(stored), env=env, capture_output=True
        )
        server.shutdown()
    last = done.stderr.decode().splitlines()[-1]
    assert "ModelError: Cannot load the encoder" in last
    assert "secret" not in last


class Hub(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.rpartition("/")[2])

    def end_headers(self):
        self.send_header("X-Repo-Commit", "1" * 40)
        self.send_header("ETag", f'"{self.path.rpartition(".")[2]}"')
        super().end_headers()


def test_the_hubs_copy_is_fetched_and_fetched_again_if_it_is_damaged(stored, folder, models, tmp_path):
    code = "import pickle, sys, kbcoref.encoder.joining as j; j.joined(pickle.load(sys.stdin.buffer))"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Hub, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "HF_HUB_CACHE": str(tmp_path / "hub")}
        run = partial(subprocess.run, [sys.executable, "-c", code], input=pickle.dumps(stored), check=True)
        run(env=os.environ | hub | {"no_proxy": "127.0.0.1"})
        (tokenizer,) = (tmp_path / "hub").rglob("tokenizer.json")
        tokenizer.write_text("{}")
        shutil.rmtree(models)
        run(env=os.environ | hub | {"no_proxy": "127.0.0.1"})
        server.shutdown()
    assert tokenizer.read_text() == toy.tokenizer()
    assert len(list(models.glob("*.npz"))) == 1
