"""The steps of our networks on PyTorch's tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from kbcoref.layers import Array, Layers, places_of

_MOST_CONVENTIONS = 12
# On a CPU, masks are cut from one long random strip: drawing them afresh would take a third of each step.
_NOISE = 1 << 22


class Module(Layers):
    """Each parameter is made when a network first asks for it."""

    def __init__(
        self, arrays: Mapping[str, np.ndarray], seed: int, dropout: float = 0.2, device: str = "cpu"
    ) -> None:
        self.device = torch.device(device)
        self.parameters = {name: self._parameter(torch.tensor(array)) for name, array in arrays.items()}
        super().__init__(self.parameters)
        # Whose rules of annotation each mention's labels follow. 0 is the scheme that the engines resolve in.
        self.conventions: np.ndarray | None = None
        self._generator = torch.Generator().manual_seed(seed)
        self._dropout = dropout
        self._noise = (torch.rand(_NOISE, generator=self._generator) >= dropout) / (1 - dropout)

    def arrays(self) -> dict[str, np.ndarray]:
        return {name: value.detach().cpu().numpy().copy() for name, value in self.parameters.items()}

    def array(self, values: Array) -> Tensor:
        return (values if isinstance(values, Tensor) else tensor(values, self.device)).float()

    def indices(self, rows: np.ndarray) -> Tensor:
        return tensor(rows, self.device).long()

    def take(self, x: Tensor, rows: np.ndarray) -> Tensor:
        return x.index_select(0, self.indices(rows))

    def one_hot(self, codes: np.ndarray, sizes: Sequence[int]) -> Tensor:
        column, code = places_of(sizes)
        return (self.take(tensor(codes, self.device), column) == tensor(code, self.device)[:, None]).float().T

    def linear(self, name: str, x: Tensor, width: int) -> Tensor:
        if name not in self.parameters:
            start = torch.randn(x.shape[1], width, generator=self._generator) * 0.6 / x.shape[1] ** 0.5
            self.parameters[name] = self._parameter(start)
            self.parameters[f"{name}.bias"] = self._parameter(torch.zeros(width))
        return torch.addmm(self.parameters[f"{name}.bias"], x, self.parameters[name])

    def embed(self, name: str, numbers: np.ndarray, rows: int, width: int) -> Tensor:
        # It starts at zero, so that a value which training never meets adds nothing.
        table = self._table(name, rows, width)
        if self.device.type == "cpu":
            return functional.embedding_bag(self.indices(numbers), table, mode="sum")
        return table.new_zeros(len(numbers), len(table)).scatter_(1, self.indices(numbers), 1.0) @ table

    def by_convention(self, name: str, x: Tensor, mentions: np.ndarray | slice) -> Tensor:
        if self.conventions is None:
            return x
        own, table = self.conventions[mentions], self._table(name, _MOST_CONVENTIONS, x.shape[1])
        return x + self.one_hot(own[None], [_MOST_CONVENTIONS]) @ table[1:]

    def relu(self, x: Tensor) -> Tensor:
        return torch.relu(x)

    def dropout(self, x: Tensor) -> Tensor:
        if not torch.is_grad_enabled():
            return x
        if self.device.type != "cpu" or 2 * x.numel() > _NOISE:
            return functional.dropout(x, self._dropout)
        start = int(torch.randint(_NOISE - x.numel(), ()))
        return x * self._noise[start : start + x.numel()].view(x.shape)

    def _table(self, name: str, rows: int, width: int) -> Tensor:
        if name not in self.parameters:
            self.parameters[name] = self._parameter(torch.zeros(rows, width))
        return self.parameters[name]

    def _parameter(self, start: Tensor) -> Tensor:
        return start.to(self.device).requires_grad_()


def tensor(values: np.ndarray, device: torch.device) -> Tensor:
    """A copy from pinned memory does not wait for the accelerator to catch up."""
    own = torch.from_numpy(np.ascontiguousarray(values))
    return own if device.type == "cpu" else own.pin_memory().to(device, non_blocking=True)
