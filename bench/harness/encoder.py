"""One encoder pass. The peers get token ids; askwell's time includes tokenizing and pooling."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import askwell
from harness import common, native, peers, race

SHAPES = [
    ("MiniLM-L6", common.MINILM, [(1, 16), (32, 16)]),
    ("DistilBERT", common.DISTILBERT, [(1, 128), (1, 384)]),
    ("BERT-base", common.BERT, [(1, 384)]),
]
COSINE_TOLERANCE = 0.02


def cut(tokenizer: Any, prose: list[str], count: int, tokens: int) -> list[str]:
    """Texts of exactly that many tokens, [CLS] and [SEP] included."""
    texts = []
    for first in range(count):
        whole = " ".join((prose * 2)[first % len(prose) :][:20])
        texts.append(whole[: tokenizer.encode(whole).offsets[tokens - 2][1]])
    return texts


def operations(folder: str, batch: int, tokens: int) -> int:
    """Of a pass's matrix products. These models are four times as wide inside a layer."""
    config = json.loads(Path(folder, "config.json").read_text())
    width: int = config.get("hidden_size") or config["dim"]
    layers: int = config.get("num_hidden_layers") or config["n_layers"]
    return 2 * batch * tokens * layers * (12 * width + 2 * tokens) * width


def contests(settings: common.Settings) -> Iterator[race.Contest]:
    threads = settings.threads
    ceilings = {each["kernel"]: each["gops"] for each in common.run_program("ceiling")}
    rows = ([kernel, f"{gops:.0f}"] for kernel, gops in ceilings.items())
    common.print_table("One core's ceiling", ["Kernel", "Gop/s"], rows)
    ceiling = threads * ceilings[common.askwell("info")[0]["kernel"]]
    prose = common.paragraphs(settings)[peers.CALIBRATION_TEXTS :] or common.paragraphs(settings)
    for name, model, shapes in SHAPES:
        folder = common.pull(model)
        tokenizer = peers.load_tokenizer(folder)
        encoders = peers.load_all(peers.export(model, settings.data), threads)
        ours = native.Embedder(native.load_model(folder), threads, "mean")
        python = askwell.Embedder(folder, threads=threads, pooling="mean")
        for batch, tokens in shapes:
            texts = cut(tokenizer, prose, batch, tokens)
            ids = np.array([tokenizer.encode(text).ids for text in texts], np.int32)
            calls = {peer: partial(run, ids, np.zeros_like(ids)) for peer, run in encoders.items()}
            vectors = {peer: call().mean(1) for peer, call in calls.items()}
            vectors["C"] = ours.embed(texts)
            exact = vectors["ONNX Runtime fp32"]
            costs = common.median_ms(
                {"C": partial(ours.embed, texts), "Python": partial(python.embed, texts), **calls}
            )
            gops = operations(folder, batch, tokens) / costs["C"] / 1e6
            yield race.Contest(
                f"{name}, {batch} x {tokens}",
                costs,
                {
                    system: float(common.cosines(own, exact).mean())
                    for system, own in vectors.items()
                },
                COSINE_TOLERANCE,
                note=f"{gops:.0f} Gop/s: {gops / ceiling:.0%} of the ceiling.",
            )


def run(settings: common.Settings) -> None:
    race.report(contests(settings), settings.threads)
