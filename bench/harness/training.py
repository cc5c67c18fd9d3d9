"""The trainer's speed against transformers with PEFT, and whether they load what it writes."""

import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch
from transformers import AutoModelForQuestionAnswering, AutoTokenizer

from harness import common, native

BATCH, STEPS, RANK = 16, 8, 32
LAYERS = ["query", "key", "value", "dense"]


def write_data(settings: common.Settings, path: Path) -> list[tuple[str, str]]:
    """Made-up questions on real prose: what is asked does not change the work."""
    prose = [text[:1400] for text in common.paragraphs(settings)]
    pairs = [
        ("What comes first?", text) for text in random.Random(1).choices(prose, k=BATCH * STEPS)
    ]
    paragraphs = [
        {
            "context": text,
            "qas": [
                {
                    "id": i,
                    "question": question,
                    "answers": [{"text": text.split()[0], "answer_start": 0}],
                }
            ],
        }
        for i, (question, text) in enumerate(pairs)
    ]
    path.write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))
    path.with_name("dev.json").write_text(json.dumps({"data": [{"paragraphs": paragraphs[:1]}]}))
    return pairs


def our_speed(folder: str, data: Path, out: Path, threads: int, *options: object) -> float:
    """Two runs, so that loading and saving cancel out, as they are left out of the peer's time."""
    dev = ("--dev", data.with_name("dev.json"), "--checks", 1)
    command = ("train", data, *dev, "--model", folder, "--out", out, "--overwrite", *options)
    short, long = (
        common.askwell(*command, "--device", "cpu", "--threads", threads, "--epochs", epochs)[0]
        for epochs in (1 / STEPS, 1)
    )
    return float((long["tokens"] - short["tokens"]) / (long["seconds"] - short["seconds"]))


def passes(folder: str, pairs: list[tuple[str, str]]) -> Iterator[list[Any]]:
    """Each step's batch, sorted by length and cut in four, so that little is padding."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    for first in range(0, len(pairs), BATCH):
        batch = sorted(pairs[first : first + BATCH], key=lambda pair: len(pair[1]))
        yield [
            tokenizer(batch[i : i + 4], padding=True, return_tensors="pt")
            for i in range(0, BATCH, 4)
        ]


def peer_speed(folder: str, pairs: list[tuple[str, str]], full: bool, bf16: bool) -> float:
    model: Any = AutoModelForQuestionAnswering.from_pretrained(
        folder, attention_probs_dropout_prob=0
    )
    if not full:
        config = peft.LoraConfig(
            task_type="QUESTION_ANS", r=RANK, lora_alpha=RANK, target_modules=LAYERS
        )
        model = peft.get_peft_model(model, config)
    trained = [p for p in model.train().parameters() if p.requires_grad]
    optimiser = torch.optim.AdamW(trained, 1e-5, fused=True)
    tokens, start = 0, 0.0
    for step, parts in enumerate(passes(folder, pairs[: len(pairs) // 2])):
        if step == 1:
            tokens, start = 0, time.perf_counter()
        for inputs in parts:
            rows = torch.full((4,), 7)
            with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
                loss = model(**inputs, start_positions=rows, end_positions=rows).loss
            loss.backward()
            tokens += int(inputs["attention_mask"].sum())
        torch.nn.utils.clip_grad_norm_(trained, 1)
        optimiser.step()
        optimiser.zero_grad()
    return tokens / (time.perf_counter() - start)


def loading_error(base: str, out: Path, full: bool, threads: int) -> float:
    """Between askwell's [CLS] vector for the trained model and that of Hugging Face's libraries."""
    model: Any
    model, report = AutoModelForQuestionAnswering.from_pretrained(
        out if full else base, output_loading_info=True
    )
    if full and (report["missing_keys"] or report["unexpected_keys"]):
        sys.exit(f"transformers does not load the trained model whole: {report}")
    if not full:
        model = peft.PeftModel.from_pretrained(model, out).merge_and_unload()
    text = "Boarding is at gate B12."
    inputs = AutoTokenizer.from_pretrained(out if full else base)(text, return_tensors="pt")
    with torch.inference_mode():
        theirs = model.eval().base_model(**inputs)[0][0, 0].numpy()
    ours = native.Embedder(native.load_model(str(out), "fp32"), threads, "cls").embed([text])[0]
    return float(np.abs(ours - theirs).max())


def run(settings: common.Settings) -> None:
    torch.set_num_threads(settings.threads)
    folder = common.pull(common.ROBERTA)
    has_bf16 = "_bf16" in Path("/proc/cpuinfo").read_text()
    rows, errors = [], []
    with tempfile.TemporaryDirectory() as scratch:
        data, out = Path(scratch, "data.json"), Path(scratch, "out")
        pairs = write_data(settings, data)
        for full in (False, True):
            ours = our_speed(folder, data, out, settings.threads, *["--full"] * full)
            theirs = [
                peer_speed(folder, pairs, full, bf16) for bf16 in (False, True)[: 1 + has_bf16]
            ]
            errors.append(loading_error(folder, out, full, settings.threads))
            speeds = ", ".join(f"{speed:.0f} ({ours / speed:.2f}x)" for speed in theirs)
            rows.append(["full" if full else "adapter", f"{ours:.0f}", speeds, f"{errors[-1]:.1e}"])
    header = ["Tuning", "askwell", "transformers: fp32, bf16", "Largest error when they load it"]
    common.print_table("Training, tokens a second", header, rows)
    if max(errors) > 1e-3:
        sys.exit("a trained model differs when Hugging Face's libraries load it")
