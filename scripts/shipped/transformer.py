"""The encoder as a model of Transformers, to be tuned: all of it, or by LoRA."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor
from torch.nn import functional
from transformers import BertConfig
from transformers.models.bert.modeling_bert import BertEncoder

from kbcoref.encoder.base_files import HUB_NAMES, TOKENIZER
from kbcoref.encoder.bases import Base
from kbcoref.encoder.passage import CUE_ROWS, Passage
from kbcoref.encoder.quantising import Arrays, changed
from kbcoref.encoder.windows import Cutter
from kbcoref.training.module import tensor

from .packing import Packed, packed

_FIXED = ("pieces", "output.mean", "output.scale")
_TUNED_BESIDE_LORA = ("cues", "output", "output.bias")


class Transformer:
    """Its embeddings and its last layer are our own. The layers between are the library's."""

    def __init__(
        self,
        base: Base,
        arrays: Arrays,
        *,
        rank: int | None = None,
        frozen: int = 0,
        dropout: float = 0,
        device: str = "cpu",
    ) -> None:
        """The lowest `frozen` layers stay as they are, which spares their gradients."""
        self.base, self._dropout, self._device = base, dropout, torch.device(device)
        self._cutter = Cutter(base, arrays[TOKENIZER].tobytes().decode())
        self._stack = _stack_of(base, arrays, dropout, rank).to(device)
        self._stack.layer[:frozen].requires_grad_(False)
        self._own = {
            name: torch.tensor(array, dtype=torch.float32, device=device)
            for name, array in {"cues": np.zeros((CUE_ROWS, base.width)), **arrays}.items()
            if name != TOKENIZER and not name[0].isdigit()
        }
        for name, value in self._own.items():
            value.requires_grad_(name in _TUNED_BESIDE_LORA if rank else not frozen and name not in _FIXED)

    def parameters(self) -> list[Tensor]:
        return [one for one in (*self._own.values(), *self._stack.parameters()) if one.requires_grad]

    def arrays(self) -> dict[str, np.ndarray]:
        """Those that are tuned, under our names."""
        parts = {name: [value] for name, value in self._own.items()} | dict(_named(self._stack))
        joined = {name: torch.cat(own).detach().cpu() for name, own in parts.items() if own[0].requires_grad}
        return {
            name: (value.t() if name[0].isdigit() else value).numpy().copy() for name, value in joined.items()
        }

    def pack(self, passages: Sequence[Passage]) -> Packed:
        return packed(passages, self._cutter, self.base.window)

    def __call__(self, batch: Packed) -> Tensor:
        """The states of the passages' words, end to end."""
        pieces, positions, windows, words, new_words, cues = (tensor(part, self._device) for part in batch)
        own = self._own
        x = functional.embedding(pieces, own["pieces"]) + functional.embedding(positions, own["positions"])
        x = x + cues[words.long()].float() @ own["cues"]
        x = functional.layer_norm(
            x, [self.base.width], own["input.gain"], own["input.shift"], self.base.epsilon
        )
        together = windows[:, None, :, None] == windows[:, None, None, :]
        self._stack.train(torch.is_grad_enabled())
        with torch.autocast("cuda", torch.bfloat16, enabled=self._device.type == "cuda"):
            x = self._stack(self._drop(x), together).last_hidden_state.flatten(0, 1)
        rows = new_words.flatten().long()
        sums = x.new_zeros(len(cues), x.shape[1]).index_add(0, rows, x)
        sizes = x.new_zeros(len(cues)).index_add(0, rows, x.new_ones(len(rows)))
        states = sums[:-1] / sizes[:-1, None]
        if "output" not in own:
            return states
        standard = self._drop((states - own["output.mean"]) * own["output.scale"])
        return torch.addmm(own["output.bias"], standard, own["output"])

    @torch.no_grad()
    def observe(self, passages: Iterable[Passage], observer: Callable[[str, Tensor], None]) -> None:
        """Show the observer what goes into each matrix when these passages are read."""

        def show(name: str, _: object, inputs: tuple[Tensor]) -> None:
            observer(name, inputs[0].float().cpu()[torch.from_numpy(batch.windows > 0)])

        hooks = [
            parts[0].register_forward_pre_hook(partial(show, name)) for name, parts in _matrices(self._stack)
        ]
        for passage in passages:
            self(batch := self.pack([passage]))
        for hook in hooks:
            hook.remove()

    def _drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, self._dropout, torch.is_grad_enabled())


def _stack_of(base: Base, arrays: Arrays, dropout: float, rank: int | None) -> Any:
    config = BertConfig(
        hidden_size=base.width,
        num_hidden_layers=base.layers,
        num_attention_heads=base.width // base.head_width,
        intermediate_size=1,
        layer_norm_eps=base.epsilon,
        hidden_dropout_prob=dropout,
        attention_probs_dropout_prob=0,
    )
    config._attn_implementation = "sdpa"
    stack = BertEncoder(config)
    # A slimmed model's matrices are narrower than a configuration can say, so they take the arrays' shapes.
    for name, parts in _named(stack):
        _assign(parts, arrays[name] if rank else changed(arrays, name))
    if rank:
        for _, linears in _matrices(stack):
            for linear in linears:
                linear.out_features, linear.in_features = linear.weight.shape
        targets = [part for parts in HUB_NAMES.matrices.values() for part in parts]
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), stack)
        # We store the queries, keys and values as one matrix, with one change.
        for _, (first, *others) in _matrices(stack):
            for other in others:
                other.lora_A = first.lora_A
        for name, parts in _named(stack):
            if name.endswith((".down", ".up")) and name in arrays:
                _assign(parts, arrays[name])
    return stack


def _assign(parameters: list[Tensor], array: np.ndarray) -> None:
    values = torch.tensor(array.T, dtype=torch.float32).contiguous().chunk(len(parameters))
    for parameter, value in zip(parameters, values, strict=True):
        parameter.data = value.clone()


def _matrices(stack: Any) -> Iterator[tuple[str, list[Any]]]:
    for number, layer in enumerate(stack.layer):
        for name, parts in HUB_NAMES.matrices.items():
            yield f"{number}.{name}", [layer.get_submodule(part) for part in parts]


def _named(stack: Any) -> Iterator[tuple[str, list[Tensor]]]:
    """Each of our arrays, as the parameters that lie side by side in it."""
    for name, linears in _matrices(stack):
        yield name, [linear.weight for linear in linears]
        yield f"{name}.bias", [linear.bias for linear in linears]
        if hasattr(linears[0], "lora_A"):
            yield f"{name}.down", [linears[0].lora_A.default.weight]
            yield f"{name}.up", [linear.lora_B.default.weight for linear in linears]
    for number, layer in enumerate(stack.layer):
        for name, part in HUB_NAMES.norms.items():
            yield f"{number}.{name}.gain", [layer.get_submodule(part).weight]
            yield f"{number}.{name}.shift", [layer.get_submodule(part).bias]
