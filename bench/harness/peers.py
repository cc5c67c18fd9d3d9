"""PyTorch and ONNX Runtime, each as a function from token ids to the last hidden states."""

import logging
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from harness.common import Floats, Ids

Encoder = Callable[[Ids], Floats]
logging.getLogger().setLevel(logging.ERROR)


def load_tokenizer(folder: str) -> Any:
    tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


class FusedGraph:
    """An encoder written in ONNX Runtime's fused operators, so that no fusion is missed."""

    def __init__(self, model: Any) -> None:
        self.nodes: list[Any] = []
        self.weights: list[Any] = []
        self.epsilon: float = model.embeddings.LayerNorm.eps
        self.heads: int = model.config.num_attention_heads
        tables = model.embeddings
        kind = model.config.model_type
        positions = tables.position_embeddings.weight[2 if kind in ("mpnet", "roberta") else 0 :]
        if kind in ("bert", "roberta"):
            positions = positions + tables.token_type_embeddings.weight[0]
        self.distance_bias = self.add_distance_bias(model) if kind == "mpnet" else None
        hidden = self.add(
            "EmbedLayerNormalization",
            ["ids", "", tables.word_embeddings.weight, positions]
            + ["", tables.LayerNorm.weight, tables.LayerNorm.bias],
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
        """MPNet's bias for a batch of one, cut from a table for the longest sequence."""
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
            [helper.make_tensor_value_info("ids", TensorProto.INT32, ["batch", "tokens"])],
            [helper.make_tensor_value_info(self.output, TensorProto.FLOAT, None)],
            self.weights,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)


def onnx_encoder(path: Path, threads: int) -> Encoder:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return lambda ids: session.run(None, {"ids": ids.astype(np.int32)})[0]


def load_encoders(folder: str, threads: int) -> dict[str, Encoder]:
    torch.set_num_threads(threads)
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()

    def pytorch(ids: Ids) -> Floats:
        with torch.inference_mode():
            return np.asarray(model(torch.from_numpy(ids)).last_hidden_state)

    with tempfile.TemporaryDirectory() as scratch:
        fp32, int8 = Path(scratch, "fp32.onnx"), Path(scratch, "int8.onnx")
        FusedGraph(model).save(fp32)
        quantize_dynamic(
            fp32,
            int8,
            op_types_to_quantize=["MatMul", "Attention"],
            per_channel=True,
            # Without VNNI, ONNX Runtime's full-range products saturate.
            reduce_range="vnni" not in Path("/proc/cpuinfo").read_text(),
            weight_type=QuantType.QInt8,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        return {
            "PyTorch fp32": pytorch,
            "ONNX Runtime fp32": onnx_encoder(fp32, threads),
            "ONNX Runtime int8": onnx_encoder(int8, threads),
        }
