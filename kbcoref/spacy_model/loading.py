"""Find and load the spaCy model."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kbcoref.collector import paused_collector
from kbcoref.errors import ModelError
from kbcoref.options import StrPath
from kbcoref.paths import models_folder
from kbcoref.spacy_model.fetch import DEFAULT_MODEL, MODEL_SERIES, fetched_model

if TYPE_CHECKING:
    from spacy.language import Language

_UNUSED_COMPONENTS = ["lemmatizer", "senter"]
# spaCy loads the default model without these, and then parses worse or fails on every text.
_NOT_MISSED = ["vocab/vectors", "vocab/key2row", "vocab/lookups.bin", "tagger/cfg", "parser/cfg", "ner/cfg"]
_NEEDED = {"token.dep": "dependency parser", "token.tag": "part-of-speech tagger"}


@cache
def default_model_folder() -> Path:
    """The installed package if it suits this spaCy, else our own copy, which is fetched the first time."""
    package = importlib.util.find_spec(DEFAULT_MODEL)
    if package is not None and package.origin is not None:
        for config in sorted(
            Path(package.origin).parent.glob(f"{DEFAULT_MODEL}-{MODEL_SERIES}.*/config.cfg")
        ):
            return config.parent
    return fetched_model()


@contextmanager
def reading_default_model() -> Iterator[Path]:
    """Its folder. A failure to read it becomes an error with the remedy."""
    folder = default_model_folder()
    is_ours = folder.parent == models_folder()
    remedy = (
        "Delete that folder and run again, and it is fetched afresh."
        if is_ours
        else f"Uninstall the package {DEFAULT_MODEL}, or install it again."
    )
    with _explained(f"The spaCy model in {folder} is damaged or incomplete", remedy):
        yield folder


@contextmanager
def _explained(problem: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise ModelError(f"Cannot load spaCy or a package that it needs: {error}. Install it.") from error
    except MemoryError:
        raise ModelError("There is not enough memory to load the spaCy model. Free some.") from None
    except Exception as error:  # spaCy reports a missing or damaged model in many ways
        reason = " ".join(str(error).split()).split(". ")[0][:200].rstrip(".") or type(error).__name__
        raise ModelError(f"{problem}: {reason}. {remedy}") from error


@cache
def default_model() -> Language:
    """One copy serves the whole process."""
    with reading_default_model() as folder:
        for name in _NOT_MISSED:
            (folder / name).stat()
        # The stored strings take half of the loading time, and only name the rows of the vectors.
        nlp = _load(folder, [*_UNUSED_COMPONENTS, "attribute_ruler", "strings"])
    for labels in nlp.pipe_labels.values():
        for label in labels:
            nlp.vocab.strings.add(label)
    return nlp


def load_model(name: StrPath | None = None) -> Language:
    """An installed spaCy pipeline by its name, or a saved one by its folder."""
    if name is None or name == DEFAULT_MODEL:
        return default_model()
    folder = Path(name).expanduser()
    with _explained(
        f"Cannot load the spaCy model {name}",
        "If it is damaged, install or copy it again. Name an installed English spaCy pipeline "
        "(python -m spacy download NAME), or give its folder.",
    ):
        nlp = _load(_model_in(folder) if folder.is_dir() else str(name), _UNUSED_COMPONENTS)
    assigned = {what for pipe in nlp.pipe_names for what in nlp.get_pipe_meta(pipe).assigns}
    remedy = f"Choose a full English pipeline, such as {DEFAULT_MODEL} or en_core_web_lg."
    if missing := [component for what, component in _NEEDED.items() if what not in assigned]:
        raise ModelError(f"The spaCy model {name} has no {' and no '.join(missing)}. {remedy}")
    if nlp.lang != "en":
        raise ModelError(f"The spaCy model {name} is for the language {nlp.lang!r}. {remedy}")
    for pipe in nlp.pipe_names:
        # Merging tokens would lose their offsets, and our own component would do the work twice.
        if nlp.get_pipe_meta(pipe).retokenizes or nlp.get_pipe_meta(pipe).factory == "kbcoref":
            nlp.disable_pipe(pipe)
    return nlp


def _model_in(folder: Path) -> Path:
    """A model's package keeps the model itself one folder down."""
    configs = [folder / "config.cfg", *sorted(folder.glob("*/config.cfg"))]
    return next((config.parent for config in configs if config.is_file()), folder)


def _load(source: str | Path, exclude: list[str]) -> Language:
    with paused_collector():
        import spacy

        nlp = spacy.load(source, exclude=exclude)
    _multiply_with_numpy(nlp)
    return nlp


def _multiply_with_numpy(nlp: Language) -> None:
    """NumPy's BLAS knows more processors than the BLIS in thinc, and is up to three times as fast."""
    from thinc.api import Model, NumpyOps

    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(network := getattr(component, "model", None), Model):
            for layer in network.walk():
                if type(layer.ops) is NumpyOps:
                    layer.ops = ops


def one_thread() -> AbstractContextManager[Any]:
    """The matrices are too small to gain from threads, which would only take cores from other workers."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
