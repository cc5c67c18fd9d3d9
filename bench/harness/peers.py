"""Converts a model for each peer, once, into a folder that `runtimes` loads."""

import json
import logging
import shutil
import sys
from functools import cache
from pathlib import Path
from typing import Any

import nncf
import numpy as np
import openvino
import peft
import torch
from ctranslate2.converters import TransformersConverter
from onnx import TensorProto
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoTokenizer

from harness import common, runtimes
from harness.fused_graph import FusedGraph

CALIBRATION_TEXTS = 48
logging.getLogger().setLevel(logging.ERROR)
nncf.set_log_level(logging.ERROR)


def load_tokenizer(folder: str) -> Any:
    tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(folder).backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def load_default_reader(out: Path) -> Any:
    """The adapter merged, and each pair of marks as a token type, so peers run the same model."""
    files = common.ROOT / "models/reader"
    base = AutoModelForQuestionAnswering.from_pretrained(common.pull(common.DEFAULT_READER))
    reader = peft.PeftModel.from_pretrained(base, files).merge_and_unload()
    head = reader.qa_outputs
    np.savez(out / "head.npz", weight=head.weight.detach().numpy(), bias=head.bias.detach().numpy())
    shutil.copy(files / "askwell.json", out)
    marks = load_file(files / "askwell.safetensors")["marks"]
    tables = reader.base_model.embeddings
    kinds = tables.token_type_embeddings.weight[0] + (marks[:, None] + marks).flatten(0, 1)
    tables.token_type_embeddings = torch.nn.Embedding.from_pretrained(kinds.detach())
    reader.config.type_vocab_size = len(kinds)
    return reader.base_model


class LastStates(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Any, kinds: Any = None) -> Any:
        extra = {} if kinds is None else {"token_type_ids": kinds}
        return self.model(ids, **extra).last_hidden_state


def write_onnx(graph: FusedGraph, out: Path) -> None:
    graph.save(out / "fp32.onnx")
    quantize_dynamic(
        out / "fp32.onnx",
        out / "int8.onnx",
        op_types_to_quantize=["MatMul", "Attention"],
        per_channel=True,
        # Without VNNI, ONNX Runtime's full-range products saturate.
        reduce_range="vnni" not in Path("/proc/cpuinfo").read_text(),
        weight_type=QuantType.QInt8,
        extra_options={"DefaultTensorType": TensorProto.FLOAT},
    )


def write_openvino(model: Any, inputs: int, samples: list[list[int]], out: Path) -> None:
    """Static int8, with NNCF's recipe for transformers, which includes SmoothQuant."""
    batches = [
        (np.array([ids], np.int32), np.zeros((1, len(ids)), np.int32))[:inputs] for ids in samples
    ]
    example = tuple(torch.from_numpy(part).repeat(2, 1) for part in batches[0])
    shapes = [{0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}] * inputs
    graph = openvino.convert_model(
        torch.export.export(LastStates(model), example, dynamic_shapes=shapes)
    )
    graph.reshape({port: [-1, -1] for port in graph.inputs})
    quantized = nncf.quantize(
        graph,
        nncf.Dataset(batches),
        model_type=nncf.ModelType.TRANSFORMER,
        subset_size=len(batches),
    )
    openvino.save_model(quantized, out / "openvino.xml", compress_to_fp16=False)


def write_ctranslate2(model: Any, folder: str, out: Path) -> None:
    staged = out / "transformers"
    model.save_pretrained(staged)
    AutoTokenizer.from_pretrained(folder).save_pretrained(staged)
    TransformersConverter(str(staged)).convert(str(out / "ctranslate2"), quantization="int8")
    shutil.rmtree(staged)


@cache
def export(name: str, data: Path | None) -> Path:
    folder = common.pull(name)
    key = json.loads((common.ROOT / "models/reader/askwell.json").read_text())["checksums"]
    version = (
        key["adapter_model.safetensors"] if name == common.DEFAULT_READER else Path(folder).name
    )
    out = Path(sys.prefix, "exports", f"{name.rpartition('/')[2]}-{version}".replace(":", "-"))
    if (out / "tokenizer.json").exists():
        return out
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir(parents=True)
    model = (
        load_default_reader(out)
        if name == common.DEFAULT_READER
        else AutoModel.from_pretrained(folder, dtype=torch.float32)
    )
    tokenizer = load_tokenizer(folder)
    graph = FusedGraph(model.eval())
    write_onnx(graph, out)
    prose = common.paragraphs(common.Settings(common.CORES, data))[:CALIBRATION_TEXTS]
    samples = [tokenizer.encode(text[: 1200 if i % 2 else 70]).ids for i, text in enumerate(prose)]
    write_openvino(model, len(graph.inputs), samples, out)
    if model.config.model_type != "mpnet":  # CTranslate2 has no converter for it.
        write_ctranslate2(model, folder, out)
    tokenizer.save(str(out / "tokenizer.json"))  # Last, as it marks the folder as whole.
    return out


def load_all(folder: Path, threads: int) -> dict[str, runtimes.Encoder]:
    return {name: runtimes.load(name, folder, threads) for name in runtimes.available(folder)}
