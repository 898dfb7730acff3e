"""The encoder on PyTorch's tensors, to be tuned: all of it, or by LoRA."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kbcoref.encoder.base_files import TOKENIZER
from kbcoref.encoder.bases import Base
from kbcoref.encoder.passage import CUE_ROWS, Passage, cue_rows
from kbcoref.encoder.quantising import MATRICES, Arrays
from kbcoref.encoder.windows import Cutter
from kbcoref.training.module import tensor

_FIXED = ("pieces", "output.mean", "output.scale")


class Packed(NamedTuple):
    """Windows side by side in rows of one length, so that short texts need little padding."""

    # [row, place]. Window 0 is padding.
    pieces: np.ndarray
    positions: np.ndarray
    windows: np.ndarray
    # The word of each subword, and the same only where that word is new. One past the last word is none.
    words: np.ndarray
    new_words: np.ndarray
    # For each word, with a row of zeros for none.
    cues: np.ndarray


class _Layout(NamedTuple):
    # Each subword's place in the flattened rows, and the subword at each [row, place].
    places: Tensor
    subwords: Tensor


class Transformer:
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
        self._observer: Callable[[str, Tensor], None] | None = None
        self._cutter = Cutter(base, arrays[TOKENIZER].tobytes().decode())
        own = {"cues": np.zeros((CUE_ROWS, base.width))} | {n: a for n, a in arrays.items() if n != TOKENIZER}
        names = [name for name in own if name not in _FIXED]
        if frozen:
            tuned = tuple(f"{layer}." for layer in range(frozen, base.layers))
            names = [name for name in names if name.startswith(tuned)]
        if rank is not None:
            own = _low_rank_changes(base, own, rank) | own
            names = [n for n in own if n.endswith((".down", ".up")) or n in ("cues", "output", "output.bias")]
        self._all = {
            name: torch.tensor(array, dtype=torch.float32, device=device) for name, array in own.items()
        }
        self.parameters = {name: self._all[name].requires_grad_() for name in names}

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.detach().cpu().numpy() for name, value in self.parameters.items()}

    def pack(self, passages: Sequence[Passage]) -> Packed:
        windows, count = [], 0
        for passage in passages:
            windows += [(window, count) for window in self._cutter.windows(passage)]
            count += len(passage.words)
        length = min(self.base.window, -(-max(len(window.pieces) for window, _ in windows) // 16) * 16)
        table = np.zeros((5, len(windows), length), np.int32)
        table[3:] = count
        used: list[int] = []
        for number, (window, offset) in enumerate(sorted(windows, key=lambda one: -len(one[0].pieces)), 1):
            size = len(window.pieces)
            row = next((row for row, filled in enumerate(used) if filled + size <= length), len(used))
            used += [0] * (row == len(used))
            own = table[:, row, used[row] : used[row] + size]
            own[0], own[1], own[2] = window.pieces, np.arange(size), number
            words = np.repeat(np.arange(window.first, window.stop), window.sizes)
            own[3, 1:-1], own[4, 1:-1] = offset + words, np.where(words >= window.new, offset + words, count)
            used[row] += size
        cues = np.zeros((count + 1, CUE_ROWS), np.uint8)
        np.put_along_axis(cues[:-1], cue_rows(np.concatenate([p.cues for p in passages])), 1, axis=1)
        return Packed(*table[:, : len(used)], cues)  # type: ignore[call-arg]

    def __call__(self, packed: Packed) -> Tensor:
        """The states of the passages' words, end to end."""
        pieces, positions, windows, words, new_words, cues = (tensor(part, self._device) for part in packed)
        # Only attention sees the padding.
        is_text = (windows > 0).flatten()
        layout = _Layout(is_text.nonzero()[:, 0], (is_text.cumsum(0) - 1).view(windows.shape))
        pieces, positions, words, new_words = (
            part.flatten()[layout.places] for part in (pieces, positions, words, new_words)
        )
        x = functional.embedding(pieces, self._all["pieces"])
        x = x + functional.embedding(positions, self._all["positions"])
        x = x + cues[words.long()].float() @ self._all["cues"]
        apart = windows[:, None, :, None] != windows[:, None, None, :]
        with torch.autocast("cuda", torch.bfloat16, enabled=self._device.type == "cuda"):
            kind = torch.bfloat16 if self._device.type == "cuda" else torch.float32
            x, mask = self._drop(self._norm("input", x)), apart.to(kind) * -1e4
            for layer in range(self.base.layers):
                x = self._layer(layer, x, mask, layout)
        rows = new_words.long()
        sums = x.new_zeros(len(cues), x.shape[1]).index_add(0, rows, x)
        sizes = x.new_zeros(len(cues)).index_add(0, rows, x.new_ones(len(rows)))
        states = sums[:-1] / sizes[:-1, None]
        if "output" not in self._all:
            return states
        standard = self._drop((states - self._all["output.mean"]) * self._all["output.scale"])
        return torch.addmm(self._all["output.bias"], standard, self._all["output"])

    def observe(self, passages: Iterable[Passage], observer: Callable[[str, Tensor], None]) -> None:
        """Show the observer what goes into each matrix when these passages are read."""
        self._observer = lambda name, x: observer(name, x.float().cpu())
        for passage in passages:
            with torch.no_grad():
                self(self.pack([passage]))
        self._observer = None

    def _layer(self, layer: int, x: Tensor, mask: Tensor, layout: _Layout) -> Tensor:
        parts = self._linear(f"{layer}.attend", x).index_select(0, layout.subwords.flatten())
        parts = parts.view(*layout.subwords.shape, 3, -1, self.base.head_width)
        query, key, value = (part.transpose(1, 2) for part in parts.unbind(2))
        mixed = functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2)
        mixed = mixed.flatten(0, 1).flatten(1).index_select(0, layout.places)
        x = self._norm(f"{layer}.mix", x + self._drop(self._linear(f"{layer}.mix", mixed)))
        wide = functional.gelu(self._linear(f"{layer}.widen", x))
        return self._norm(f"{layer}.narrow", x + self._drop(self._linear(f"{layer}.narrow", wide)))

    def _linear(self, name: str, x: Tensor) -> Tensor:
        if self._observer is not None:
            self._observer(name, x)
        matrix = self._all[name]
        if f"{name}.up" in self._all:
            # In full precision, or a small change would be lost in the rounding of the sum.
            with torch.autocast("cuda", enabled=False):
                matrix = torch.addmm(matrix, self._all[f"{name}.down"], self._all[f"{name}.up"])
        return functional.linear(x, matrix.T, self._all[f"{name}.bias"])

    def _norm(self, name: str, x: Tensor) -> Tensor:
        gain, shift = self._all[f"{name}.gain"], self._all[f"{name}.shift"]
        return functional.layer_norm(x, gain.shape, gain, shift, self.base.epsilon)

    def _drop(self, x: Tensor) -> Tensor:
        return functional.dropout(x, self._dropout) if self._dropout and torch.is_grad_enabled() else x


def _low_rank_changes(base: Base, arrays: Arrays, rank: int) -> dict[str, np.ndarray]:
    chance, changes = np.random.default_rng(0), {}
    for name in (f"{layer}.{matrix}" for layer in range(base.layers) for matrix in MATRICES):
        rows, columns = arrays[name].shape
        changes[f"{name}.down"] = chance.normal(0, rows**-0.5, (rows, rank))
        changes[f"{name}.up"] = np.zeros((rank, columns))
    return changes
