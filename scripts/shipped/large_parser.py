"""Load the spaCy model that teaches the reader, with its transformer made fast."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import torch

from kbcoref.encoder.base_files import read_tokenizer
from kbcoref.encoder.bases import ROBERTA
from kbcoref.encoder.parameter_names import ParameterNames, under_our_names
from kbcoref.encoder.passage import Passage
from kbcoref.encoder.quantising import quantised
from kbcoref.encoder.session import Session
from kbcoref.options import make_options
from kbcoref.parsing.pieces import passage_of
from kbcoref.pipeline import Pipeline
from kbcoref.spacy_model.loading import load_model

from . import written
from .encoders import dampings
from .graphs import graph_of
from .transformer import Transformer

_BASE = replace(ROBERTA, layers=12, window=512)
_PADDING = 1
_SAMPLE = 30
_NAMES = ParameterNames(
    embeddings="embeddings.inner",
    input_norm="layer_norm",
    layer="layers",
    matrices={
        "attend": ["mha.input"],
        "mix": ["mha.output"],
        "widen": ["ffn.intermediate"],
        "narrow": ["ffn.output"],
    },
    norms={"mix": "attn_output_layernorm", "narrow": "ffn_output_layernorm"},
)


@cache
def load_large_parser(model: str, device: str) -> Any:
    import spacy_curated_transformers  # noqa: F401 (it registers the model's components)

    nlp: Any = load_model(model)
    nlp.disable_pipe("attribute_ruler")
    for layer in nlp.get_pipe("transformer").model.walk():
        for shim in layer.shims:
            shim._model = _InBytes(shim._model) if device == "cpu" else _OnDevice(shim._model, device)
    return nlp


class _OnDevice(torch.nn.Module):
    """spaCy's own layers stay on the CPU, where many processes can run them at once."""

    def __init__(self, transformer: torch.nn.Module, device: str) -> None:
        super().__init__()
        self._transformer, self._device = transformer.to(device), device

    def forward(self, pieces: torch.Tensor) -> Any:
        with torch.autocast("cuda", torch.bfloat16):
            output = self._transformer(pieces.to(self._device))
        output.all_outputs = [output.all_outputs[-1].float().cpu()]
        return output


class _InBytes(torch.nn.Module):
    """On our own int8 graph. That is over twice as fast, and changes about one label in 200."""

    def __init__(self, transformer: torch.nn.Module) -> None:
        super().__init__()
        arrays = _arrays_of(transformer) | read_tokenizer(_BASE)
        in_bytes = quantised(arrays | dampings(Transformer(_BASE, arrays), _sample()))
        self._session = Session(_BASE, in_bytes, graph_of(_BASE, in_bytes))
        self._table, self._positions = arrays["pieces"], arrays["positions"]

    def forward(self, pieces: torch.Tensor) -> Any:
        from curated_transformers.models.output import PyTorchTransformerOutput

        states = torch.zeros(*pieces.shape, _BASE.width)
        for row, padded in zip(states.numpy(), pieces.numpy(), strict=True):
            own = padded[padded != _PADDING]
            embedded = self._table[own] + self._positions[: len(own)]
            row[: len(own)] = self._session(embedded)[0]
        return PyTorchTransformerOutput(embedding_output=states, layer_hidden_states=[states])


def _arrays_of(transformer: torch.nn.Module) -> dict[str, np.ndarray]:
    state = transformer.state_dict()
    return under_our_names(_BASE, _NAMES, lambda name: state[f"curated_encoder.{name}"].numpy())


def _sample() -> list[Passage]:
    parser = Pipeline(make_options(engine="sieves")).parser
    texts = list(written.texts(held_out=False))
    return [passage_of(parser.pieces(text.document)) for text in texts[:: len(texts) // _SAMPLE]]
