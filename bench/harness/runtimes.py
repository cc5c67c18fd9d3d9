"""Each peer as a function from token ids and types to the last hidden states.

A runtime is imported only when it is loaded, so that a peer's process pays for no other.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ids = NDArray[np.int32]
Encoder = Callable[[Ids, Ids], Floats]


def load_onnx(path: Path, threads: int) -> Encoder:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [each.name for each in session.get_inputs()]
    return lambda *inputs: session.run(None, dict(zip(names, inputs, strict=False)))[0]


def load_openvino(path: Path, threads: int) -> Encoder:
    import openvino

    config = {
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_NUM_THREADS": threads,
        "CACHE_DIR": str(path.with_name("openvino-cache")),
    }
    model = openvino.Core().compile_model(path, "CPU", config)
    request, count = model.create_infer_request(), len(model.inputs)
    return lambda *inputs: request.infer(inputs[:count], share_inputs=True, share_outputs=True)[0]


def load_ctranslate2(path: Path, threads: int) -> Encoder:
    import ctranslate2

    encoder = ctranslate2.Encoder(str(path), compute_type="int8", intra_threads=threads)

    def encode(ids: Ids, kinds: Ids) -> Floats:
        output = encoder.forward_batch(ids.tolist(), token_type_ids=kinds.tolist())
        return np.array(output.last_hidden_state)

    return encode


RUNTIMES = {
    "ONNX Runtime fp32": ("fp32.onnx", load_onnx),
    "ONNX Runtime int8": ("int8.onnx", load_onnx),
    "OpenVINO int8": ("openvino.xml", load_openvino),
    "CTranslate2 int8": ("ctranslate2", load_ctranslate2),
}


def available(folder: Path) -> list[str]:
    return [name for name, (file, _) in RUNTIMES.items() if (folder / file).exists()]


def load(name: str, folder: Path, threads: int) -> Encoder:
    file, loader = RUNTIMES[name]
    return loader(folder / file, threads)
