"""A question and its paragraph in, the answer's text out, one at a time."""

import re
import statistics
import string
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from transformers import AutoModelForQuestionAnswering

from harness import common, native, peers

WINDOW, OVERLAP, LONGEST_ANSWER = 384, 128, 30


def f1(prediction: str, reference: str) -> float:
    """Kept apart from askwell's scorer, which it thereby checks."""

    def words(text: str) -> Counter[str]:
        plain = text.lower().translate(str.maketrans("", "", string.punctuation))
        return Counter(re.sub(r"\b(a|an|the)\b", " ", plain).split())

    a, b = words(prediction), words(reference)
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


class PeerReader:
    """The glue that a peer's user writes, vectorised. It always answers."""

    def __init__(self, folder: str) -> None:
        self.tokenizer = peers.load_tokenizer(folder)
        self.tokenizer.enable_truncation(WINDOW, stride=OVERLAP, strategy="only_second")
        head = AutoModelForQuestionAnswering.from_pretrained(folder).qa_outputs
        self.weight, self.bias = head.weight.detach().numpy(), head.bias.detach().numpy()

    def best_span(self, encode: peers.Encoder, window: Any) -> tuple[float, int, int]:
        first = window.sequence_ids.index(1)
        hidden = encode(np.array([window.ids]))[0, first:-1]
        starts, ends = (np.einsum("th,kh->tk", hidden, self.weight) + self.bias).T
        ends = np.pad(ends, (0, LONGEST_ANSWER - 1), constant_values=-np.inf)
        scores = starts[:, None] + np.lib.stride_tricks.sliding_window_view(ends, LONGEST_ANSWER)
        start, length = divmod(int(scores.argmax()), LONGEST_ANSWER)
        offsets = window.offsets[first + start :]
        return float(scores.max()), offsets[0][0], offsets[length][1]

    def ask(self, encode: peers.Encoder, question: str, passage: str) -> str:
        encoding = self.tokenizer.encode(question, passage)
        _, start, end = max(self.best_span(encode, w) for w in [encoding, *encoding.overflowing])
        return passage[start:end]


def run(settings: common.Settings) -> None:
    if not (path := settings.find("xquad/en.json.gz")):
        return
    questions = common.read_squad(path)
    folder = common.pull(common.DISTILBERT)
    systems: dict[str, Callable[[str, str], str]] = {
        f"askwell {p}": native.Reader(native.load_model(folder, p), settings.threads).ask
        for p in ("int8", "fp32")
    }
    glue = PeerReader(folder)
    for name, encode in peers.load_encoders(folder, settings.threads).items():
        systems[name] = partial(glue.ask, encode)

    times: dict[str, list[float]] = {name: [] for name in systems}
    scores: dict[str, list[float]] = {name: [] for name in systems}
    for first in range(0, len(questions), 200):
        for name, ask in systems.items():
            time.sleep(0.3)
            for question in questions[first : first + 200]:
                start = time.perf_counter()
                answer = ask(question.text, question.passage)
                times[name].append(1000 * (time.perf_counter() - start))
                scores[name].append(100 * max(f1(answer, r) for r in question.references))
    means = {name: statistics.mean(each) for name, each in times.items()}
    results = {name: (means[name], statistics.mean(scores[name])) for name in systems}

    start = time.perf_counter()
    report = common.askwell("eval", path, "--threads", settings.threads, "--threshold", 0)[0]
    each = 1000 * (time.perf_counter() - start) / len(questions)
    results["`askwell eval --threshold 0`"] = (each, report["f1"])
    common.print_table(
        "Reading xquad/en with DistilBERT",
        ["System", "Mean ms", "Ratio", "F1"],
        (
            [name, f"{ms:.1f}", f"{ms / means['askwell int8']:.2f}x", f"{score:.2f}"]
            for name, (ms, score) in results.items()
        ),
    )
