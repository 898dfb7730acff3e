"""Load spaCy's tokeniser, or a pipeline that the user has named."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from kbcoref.collector import paused_collector
from kbcoref.errors import ModelError
from kbcoref.options import StrPath
from kbcoref.paths import models_folder

if TYPE_CHECKING:
    from spacy.language import Language

MEDIUM_MODEL = "en_core_web_md"
_UNUSED_COMPONENTS = ["lemmatizer", "senter"]
_NEEDED = {"token.dep": "dependency parser", "token.tag": "part-of-speech tagger"}


@cache
def load_tokeniser() -> Language:
    """One copy serves the whole process."""
    with paused_collector():
        from spacy.lang.en import English

        return English()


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


def load_model(name: StrPath) -> Language:
    """An installed spaCy pipeline by its name, or a saved one by its folder."""
    with _explained(
        f"Cannot load the spaCy model {name}",
        "If it is damaged, install or copy it again. Name an installed English spaCy pipeline "
        "(python -m spacy download NAME), or give its folder.",
    ):
        nlp = _load(find_model(name))
    assigned = {what for pipe in nlp.pipe_names for what in nlp.get_pipe_meta(pipe).assigns}
    remedy = f"Choose a full English pipeline, such as {MEDIUM_MODEL} or en_core_web_lg."
    if missing := [component for what, component in _NEEDED.items() if what not in assigned]:
        raise ModelError(f"The spaCy model {name} has no {' and no '.join(missing)}. {remedy}")
    if nlp.lang != "en":
        raise ModelError(f"The spaCy model {name} is for the language {nlp.lang!r}. {remedy}")
    for pipe in nlp.pipe_names:
        # Merging tokens would lose their offsets, and our own component would do the work twice.
        if nlp.get_pipe_meta(pipe).retokenizes or nlp.get_pipe_meta(pipe).factory == "kbcoref":
            nlp.disable_pipe(pipe)
    return nlp


def find_model(name: StrPath) -> str | Path:
    """What to give `spacy.load` for it."""
    folder = Path(name).expanduser()
    if name == MEDIUM_MODEL and not folder.is_dir() and find_spec(MEDIUM_MODEL) is None:
        # Releases before 0.3 fetched it to this place.
        folder = models_folder() / f"{MEDIUM_MODEL}-3.8"
    return _model_in(folder) if folder.is_dir() else str(name)


def _model_in(folder: Path) -> Path:
    """A model's package keeps the model itself one folder down."""
    configs = [folder / "config.cfg", *sorted(folder.glob("*/config.cfg"))]
    return next((config.parent for config in configs if config.is_file()), folder)


def _load(source: str | Path) -> Language:
    with paused_collector():
        import spacy

        nlp = spacy.load(source, exclude=_UNUSED_COMPONENTS)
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
