"""One encoder pass. The peers get token ids; askwell's time includes tokenizing and pooling."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from harness import common, native, peers

SHAPES = [
    ("MiniLM-L6", common.MINILM, [(1, 16), (32, 16)]),
    ("DistilBERT", common.DISTILBERT, [(1, 128), (1, 384)]),
    ("BERT-base", common.BERT, [(1, 384)]),
]
SYSTEMS = ["askwell int8", "PyTorch fp32", "ONNX Runtime fp32", "ONNX Runtime int8"]


def cut(tokenizer: Any, prose: list[str], count: int, tokens: int) -> list[str]:
    """Texts of exactly that many tokens, [CLS] and [SEP] included."""
    texts = []
    for first in range(count):
        whole = " ".join((prose * 2)[first % len(prose) :][:20])
        texts.append(whole[: tokenizer.encode(whole).offsets[tokens - 2][1]])
    return texts


def measure(settings: common.Settings, prose: list[str]) -> Iterator[list[str]]:
    for name, model, shapes in SHAPES:
        folder = common.pull(model)
        tokenizer = peers.load_tokenizer(folder)
        encoders = peers.load_encoders(folder, settings.threads)
        ours = native.Embedder(native.load_model(folder), settings.threads, "mean")
        for batch, tokens in shapes:
            texts = cut(tokenizer, prose, batch, tokens)
            ids = np.array([tokenizer.encode(text).ids for text in texts]).reshape(batch, tokens)
            calls = {system: partial(encode, ids) for system, encode in encoders.items()}
            times = common.median_ms({SYSTEMS[0]: partial(ours.embed, texts), **calls})
            vectors = {system: call().mean(1) for system, call in calls.items()}
            vectors[SYSTEMS[0]] = ours.embed(texts)
            yield [f"{name}, {batch} x {tokens}"] + [
                f"{times[system]:.3g} ms, {times[system] / times[SYSTEMS[0]]:.2f}x, "
                f"{common.cosines(vectors[system], vectors['PyTorch fp32']).mean():.4f}"
                for system in SYSTEMS
            ]


def run(settings: common.Settings) -> None:
    common.print_table(
        f"Encoder pass ({common.askwell('info')[0]['kernel']}): time, ratio to askwell, "
        "cosine of the mean vector with PyTorch's",
        ["Batch x tokens", *SYSTEMS],
        measure(settings, common.paragraphs(settings)),
    )
