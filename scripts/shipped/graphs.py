"""Write an encoder's graph for ONNX Runtime, without its parameters.

An exported model would not do: our int8 products damp their inputs, and scale each subword on its own.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from kbcoref.encoder.bases import Base
from kbcoref.encoder.quantising import DAMPING, STEPS, Arrays
from kbcoref.encoder.session import INPUT, graph_path, parameters

_RUNTIME = "com.microsoft"
# GELU gives nothing below minus this.
_GELU_DIP = 0.17


def ship_graph(base: Base, arrays: Arrays) -> None:
    graph_path(base, arrays).write_bytes(graph_of(base, arrays))


def graph_of(base: Base, arrays: Arrays) -> bytes:
    """From a window's embedded subwords to their states, and to the attention of the watched heads."""
    return _Writer(base, parameters(base, arrays)).model().SerializeToString()


class _Writer:
    def __init__(self, base: Base, arrays: Arrays) -> None:
        self._base, self._arrays = base, arrays
        embedded = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, "subwords", base.width])
        left_out = [_left_out(name, arrays[name]) for name in sorted(arrays)]
        self._graph = helper.make_graph([], "encoder", [embedded], [], left_out)

    def model(self) -> Any:
        x, watched = self._norm("input", INPUT), []
        for layer in range(self._base.layers):
            query, key, value = parts = [f"{layer}.{part}" for part in ("query", "key", "value")]
            attended = self._linear(f"{layer}.attend", x)
            self._graph.node.append(helper.make_node("Split", [attended], parts, axis=2))
            if heads := [head for own, head in self._base.watched if own == layer]:
                watched.append(self._attention(heads, query, key))
            mixed = self._node(
                "MultiHeadAttention", query, key, value, num_heads=self._base.heads, domain=_RUNTIME
            )
            x = self._norm(f"{layer}.mix", self._node("Add", x, self._linear(f"{layer}.mix", mixed)))
            wide = self._node("Gelu", self._linear(f"{layer}.widen", x), domain=_RUNTIME)
            x = self._norm(f"{layer}.narrow", self._node("Add", x, self._narrow(f"{layer}.narrow", wide)))
        outputs = [x, self._node("Concat", *watched, axis=0)] if watched else [x]
        self._graph.output.extend(
            helper.make_tensor_value_info(one, TensorProto.FLOAT, None) for one in outputs
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(self._graph, opset_imports=operators, ir_version=8)

    def _attention(self, heads: list[int], query: str, key: str) -> str:
        width = self._base.head_width

        def by_head(x: str, order: list[int]) -> str:
            apart = self._node("Reshape", x, np.array([-1, self._base.heads, width], np.int64))
            chosen = self._node("Gather", apart, np.array(heads, np.int64), axis=1)
            return self._node("Transpose", chosen, perm=order)

        scaled = self._node("Mul", by_head(query, [1, 0, 2]), np.array(width**-0.5, np.float32))
        return self._node("Softmax", self._node("MatMul", scaled, by_head(key, [1, 2, 0])))

    def _linear(self, name: str, x: str) -> str:
        if name + DAMPING in self._arrays:
            x = self._node("Mul", x, self._node("Reciprocal", name + DAMPING))
        return self._product(name, x, "", f"{name}.bias")

    def _narrow(self, name: str, x: str) -> str:
        """A few subwords have huge values here, so each gets a scale of its own."""
        peak = self._node("Max", self._node("ReduceMax", x, axes=[-1]), np.array(_GELU_DIP, np.float32))
        product = self._node("Mul", self._product(name, self._node("Div", x, peak)), peak)
        return self._node("Add", product, f"{name}.bias")

    def _product(self, name: str, x: str, *zero_and_bias: str) -> str:
        return self._node("DynamicQuantizeMatMul", x, name, name + STEPS, *zero_and_bias, domain=_RUNTIME)

    def _norm(self, name: str, x: str) -> str:
        return self._node(
            "LayerNormalization", x, f"{name}.gain", f"{name}.shift", epsilon=self._base.epsilon
        )

    def _node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        output, names = f"node{len(self._graph.node)}", []
        for number, given in enumerate(inputs):
            names.append(given if isinstance(given, str) else f"{output}.{number}")
            if not isinstance(given, str):
                self._graph.initializer.append(numpy_helper.from_array(given, names[-1]))
        self._graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output


def _left_out(name: str, array: np.ndarray) -> Any:
    kind = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="weights")
    return tensor
