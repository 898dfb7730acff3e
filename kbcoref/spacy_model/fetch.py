"""Fetch the default spaCy model, which is not on PyPI, once, from conda-forge."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

from kbcoref.errors import ModelError, is_disk_full
from kbcoref.paths import MODELS_VARIABLE, models_folder

DEFAULT_MODEL = "en_core_web_md"
# A model works only with the series of spaCy that trained it.
MODEL_SERIES = "3.8"
CHANNEL_VARIABLE = "KBCOREF_CHANNEL"
_PACKAGE = f"spacy-model-{DEFAULT_MODEL} {MODEL_SERIES}.*"
_TIMEOUT_SECONDS = 1800


def fetched_model() -> Path:
    """The folder appears by one rename, so if it exists it is whole."""
    folder = models_folder() / f"{DEFAULT_MODEL}-{MODEL_SERIES}"
    if folder.is_dir():
        return folder
    from filelock import FileLock

    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            # Another process may have fetched it while this one waited.
            if not folder.is_dir():
                _fetch(folder)
    except OSError as error:
        if is_disk_full(error):
            raise _disk_full() from error
        raise ModelError(
            f"Cannot save the spaCy model in {folder.parent}: {error.strerror or error}. "
            f"Set {MODELS_VARIABLE} to a folder that you can write to."
        ) from error
    return folder


def _fetch(folder: Path) -> None:
    channel = os.environ.get(CHANNEL_VARIABLE) or "conda-forge"
    work = Path(f"{folder}.partial")
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    try:
        _download(channel, work)
        unpacked = sorted(work.glob(f"package/site-packages/*/{DEFAULT_MODEL}-*/config.cfg"))
        if not unpacked:
            raise _failure(channel, "the package holds no model")
        unpacked[0].parent.rename(folder)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def _download(channel: str, work: Path) -> None:
    """In a child process, because rattler's threads can crash the interpreter as it exits."""
    from rich.console import Console

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    console.print(f"Fetching the spaCy model {DEFAULT_MODEL} from {channel} into {work.parent} (only once).")
    script = Path(__file__).with_name("download.py")
    # With -P the script's neighbours cannot shadow other modules.
    command = [sys.executable, "-P", str(script), channel, _PACKAGE, str(work)]
    try:
        child = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _failure(channel, "it took too long") from None
    if child.returncode != 0:
        if is_disk_full(OSError(child.stdout)):
            raise _disk_full()
        raise _failure(channel, child.stdout.strip() or f"the download ended with status {child.returncode}")


def _disk_full() -> ModelError:
    return ModelError(
        f"Cannot save the spaCy model in {models_folder()}: the disk is full. "
        f"Free some space, or set {MODELS_VARIABLE} to a folder on another disk."
    )


def _failure(channel: str, reason: str) -> ModelError:
    return ModelError(
        f"Cannot fetch the spaCy model {DEFAULT_MODEL} from {channel} ({reason}). Run again when online, or "
        f"install it with 'python -m spacy download {DEFAULT_MODEL}' or "
        f"'conda install -c conda-forge spacy-model-{DEFAULT_MODEL}'. For a machine that stays offline, "
        f"run kbcoref once on another and copy its models folder to {models_folder()}."
    )
