"""A transformer on ONNX Runtime. Its graph ships with the package, so that weights are only numbers."""

from __future__ import annotations

import hashlib
from pathlib import Path

import numpy as np
import onnxruntime

from kbcoref.encoder.bases import Base
from kbcoref.encoder.quantising import DAMPED, DAMPING, STEPS, Arrays
from kbcoref.errors import ModelError

INPUT = "embedded"
GRAPHS = Path(__file__).parent / "graphs"


class Session:
    def __init__(self, base: Base, arrays: Arrays, graph: bytes | None = None) -> None:
        """`graph` is for a shape that has no shipped one."""
        options = onnxruntime.SessionOptions()
        # Whole windows are shared among threads. With none of its own, a session also survives a fork.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The plans for each length of window would pile up.
        options.enable_mem_pattern = False
        # The graph is fused already.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        own = parameters(base, arrays)
        # The session may go on reading them.
        self._values = [onnxruntime.OrtValue.ortvalue_from_numpy(array) for array in own.values()]
        options.add_external_initializers(list(own), self._values)
        self._session = onnxruntime.InferenceSession(
            graph or _shipped_graph(base, arrays), options, ["CPUExecutionProvider"]
        )

    def __call__(self, embedded: np.ndarray) -> list[np.ndarray]:
        """The states of a window's subwords, and then the attention of the watched heads, if any."""
        states, *attention = self._session.run(None, {INPUT: embedded[None]})
        return [states[0], *attention]


def parameters(base: Base, arrays: Arrays) -> dict[str, np.ndarray]:
    """What a graph leaves out."""
    layers = [f"{layer}." for layer in range(base.layers)]
    undamped = {layer + matrix + DAMPING: np.ones(base.width, "f") for layer in layers for matrix in DAMPED}
    own = {name: array for name, array in arrays.items() if name.startswith(("input.", *layers))}
    return {
        name: np.ascontiguousarray(array[0] if name.endswith(STEPS) else array)
        for name, array in (undamped | own).items()
    }


def graph_path(base: Base, arrays: Arrays) -> Path:
    shapes = sorted((name, array.shape) for name, array in parameters(base, arrays).items())
    digest = hashlib.sha256(repr([shapes, base.heads, base.epsilon, base.watched]).encode()).hexdigest()
    return GRAPHS / f"{base.layers}x{base.width}-{digest[:8]}.onnx"


def _shipped_graph(base: Base, arrays: Arrays) -> bytes:
    try:
        return graph_path(base, arrays).read_bytes()
    except FileNotFoundError:
        raise ModelError(
            f"This kbcoref cannot run an encoder of that shape ({base.name}, {base.layers} layers). "
            "Use the kbcoref that trained the weights, or install this one again."
        ) from None
