"""An encoder written in ONNX Runtime's fused operators, so that no fusion is missed."""

from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import TensorProto, helper, numpy_helper


class FusedGraph:
    def __init__(self, model: Any) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self.epsilon: float = model.embeddings.LayerNorm.eps
        self.heads: int = model.config.num_attention_heads
        tables = model.embeddings
        kind = model.config.model_type
        positions = tables.position_embeddings.weight[2 if kind in ("mpnet", "roberta") else 0 :]
        self.inputs = ["ids", "kinds"] if kind in ("bert", "roberta") else ["ids"]
        kinds, kind_table = (
            ("kinds", tables.token_type_embeddings.weight) if "kinds" in self.inputs else ("", "")
        )
        self.distance_bias = self.add_distance_bias(model) if kind == "mpnet" else None
        hidden = self.add(
            "EmbedLayerNormalization",
            ["ids", kinds, tables.word_embeddings.weight, positions]
            + [kind_table, tables.LayerNorm.weight, tables.LayerNorm.bias],
            epsilon=self.epsilon,
        )
        self.nodes[-1].output.append("mask")
        for layer in model.transformer.layer if kind == "distilbert" else model.encoder.layer:
            hidden = self.add_layer(hidden, layer)
        self.output = hidden

    def add(self, operator: str, inputs: list[Any], **attributes: object) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                name = f"w{len(self.weights)}"
                self.weights.append(numpy_helper.from_array(value.detach().numpy(), name))
                value = name
            names.append(value)
        output = f"n{len(self.nodes)}"
        domain = "" if operator in ("MatMul", "Shape", "Concat", "Slice") else "com.microsoft"
        self.nodes.append(
            helper.make_node(operator, names, [output], output, domain=domain, **attributes)
        )
        return output

    def add_distance_bias(self, model: Any) -> str:
        """MPNet's bias, cut from a table for the longest sequence."""
        table = model.encoder.compute_position_bias(torch.zeros(1, 512, 1))
        length = self.add("Shape", ["ids"], start=1)
        ends = self.add("Concat", [length, length], axis=0)
        return self.add("Slice", [table, torch.tensor([0, 0]), ends, torch.tensor([2, 3])])

    def add_layer(self, hidden: str, layer: Any) -> str:
        # The architectures all declare these in the same order.
        *qkv, out, expand, contract = (m for m in layer.modules() if isinstance(m, torch.nn.Linear))
        first, second = (m for m in layer.modules() if isinstance(m, torch.nn.LayerNorm))

        def residual(value: str, skipped: str, linear: Any, norm: Any) -> str:
            product = self.add("MatMul", [value, linear.weight.T])
            inputs = [product, skipped, norm.weight, norm.bias, linear.bias]
            return self.add("SkipLayerNormalization", inputs, epsilon=self.epsilon)

        weight, bias = torch.cat([m.weight for m in qkv]).T, torch.cat([m.bias for m in qkv])
        if self.distance_bias:  # The int8 form of Attention would silently drop this bias.
            inputs = [self.add("MatMul", [hidden, m.weight.T]) for m in qkv]
            inputs += [bias, "", self.distance_bias]
            context = self.add("MultiHeadAttention", inputs, num_heads=self.heads)
        else:
            context = self.add("Attention", [hidden, weight, bias], num_heads=self.heads)
        hidden = residual(context, hidden, out, first)
        expanded = self.add(
            "BiasGelu", [self.add("MatMul", [hidden, expand.weight.T]), expand.bias]
        )
        return residual(expanded, hidden, contract, second)

    def save(self, path: Path) -> None:
        graph = helper.make_graph(
            self.nodes,
            "encoder",
            [
                helper.make_tensor_value_info(name, TensorProto.INT32, ["batch", "tokens"])
                for name in self.inputs
            ],
            [helper.make_tensor_value_info(self.output, TensorProto.FLOAT, None)],
            self.weights,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)
