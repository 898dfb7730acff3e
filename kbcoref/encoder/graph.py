"""A transformer as a graph for ONNX Runtime. It is built here, so a file of weights holds only numbers."""

from __future__ import annotations

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from kbcoref.encoder.bases import Base
from kbcoref.encoder.quantising import DAMPING, STEPS, Arrays, changed

INPUT = "embedded"
_RUNTIME = "com.microsoft"


def make_session(base: Base, arrays: Arrays) -> onnxruntime.InferenceSession:
    """From a window's embedded pieces to their states, and to the attention of the watched heads."""
    options = onnxruntime.SessionOptions()
    # One document uses one core. With no threads of its own, a session also survives a fork.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # The plans for each length of window would pile up.
    options.enable_mem_pattern = False
    model = _Graph(base, arrays).model().SerializeToString()
    # The fused sum and normalisation takes three times as long as the two apart.
    return onnxruntime.InferenceSession(
        model, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


class _Graph:
    def __init__(self, base: Base, arrays: Arrays) -> None:
        self._base, self._arrays = base, arrays
        self._model = helper.make_model(
            helper.make_graph([], "encoder", [_matrix(INPUT, [1, "pieces", base.width])], []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=8,
        )

    def model(self) -> Any:
        x, watched = self._norm("input", INPUT), []
        for layer in range(self._base.layers):
            query, key, value = (f"{layer}.{part}" for part in ("query", "key", "value"))
            split = helper.make_node(
                "Split", [self._linear(f"{layer}.attend", x)], [query, key, value], axis=2
            )
            self._model.graph.node.append(split)
            if heads := [head for own, head in self._base.watched if own == layer]:
                watched.append(self._attention(heads, query, key))
            mixed = self._node(
                "MultiHeadAttention", query, key, value, num_heads=self._base.heads, domain=_RUNTIME
            )
            x = self._norm(f"{layer}.mix", self._node("Add", x, self._linear(f"{layer}.mix", mixed)))
            wide = self._node("Gelu", self._linear(f"{layer}.widen", x), domain=_RUNTIME)
            x = self._norm(f"{layer}.narrow", self._node("Add", x, self._narrow(f"{layer}.narrow", wide)))
        outputs = [x, self._node("Concat", *watched, axis=0)] if watched else [x]
        self._model.graph.output.extend(map(_matrix, outputs))
        return self._model

    def _attention(self, heads: list[int], query: str, key: str) -> str:
        width = self._base.head_width

        def by_head(x: str, order: list[int]) -> str:
            apart = self._node("Reshape", x, np.array([-1, self._base.heads, width], np.int64))
            chosen = self._node("Gather", apart, np.array(heads, np.int64), axis=1)
            return self._node("Transpose", chosen, perm=order)

        scaled = self._node("Mul", by_head(query, [1, 0, 2]), np.array(width**-0.5, np.float32))
        return self._node("Softmax", self._node("MatMul", scaled, by_head(key, [1, 2, 0])))

    def _linear(self, name: str, x: str) -> str:
        return self._node("Add", self._product(name, x), self._arrays[f"{name}.bias"])

    def _narrow(self, name: str, x: str) -> str:
        """A few pieces have huge values here, so each piece gets a scale of its own."""
        peak = self._node(
            "Add", self._node("ReduceMax", self._node("Abs", x), axes=[-1]), np.array(1e-6, "f")
        )
        product = self._node("Mul", self._product(name, self._node("Div", x, peak)), peak)
        return self._node("Add", product, self._arrays[f"{name}.bias"])

    def _product(self, name: str, x: str) -> str:
        arrays = self._arrays
        if name + STEPS not in arrays:
            return self._node("MatMul", x, changed(arrays, name).astype(np.float32))
        if name + DAMPING in arrays:
            x = self._node("Mul", x, 1 / arrays[name + DAMPING])
        return self._node("DynamicQuantizeMatMul", x, arrays[name], arrays[name + STEPS][0], domain=_RUNTIME)

    def _norm(self, name: str, x: str) -> str:
        gain, shift = self._arrays[f"{name}.gain"], self._arrays[f"{name}.shift"]
        return self._node("LayerNormalization", x, gain, shift, epsilon=self._base.epsilon)

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        graph = self._model.graph
        output, names = f"node{len(graph.node)}", []
        for number, given in enumerate(inputs):
            names.append(given if isinstance(given, str) else f"{output}.{number}")
            if not isinstance(given, str):
                graph.initializer.append(numpy_helper.from_array(given, names[-1]))
        graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output


def _matrix(name: str, shape: list[int | str] | None = None) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
