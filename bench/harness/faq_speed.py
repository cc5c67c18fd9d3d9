"""Training a FAQ on BANKING77, and answering one question, against peers with the same encoder."""

import csv
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sklearn.neural_network import MLPClassifier

from harness import common, native, peers


def read_rows(path: Path) -> tuple[list[str], list[str]]:
    with path.open(newline="") as file:
        _, *rows = csv.reader(file)
    return [row[0] for row in rows], [row[1] for row in rows]


def train_peer(train: Path, test: Path, threads: int) -> tuple[float, float]:
    """Seconds and accuracy. Early stopping is on, as it makes scikit-learn several times faster."""
    torch.set_num_threads(threads)
    folder = common.pull(common.MPNET)
    start = time.perf_counter()
    texts, labels = read_rows(train)
    encoder = SentenceTransformer(folder, device="cpu")
    names, targets = np.unique(labels, return_inverse=True)
    classifier = MLPClassifier((256,), early_stopping=True, random_state=0)
    classifier.fit(encoder.encode(texts, batch_size=64), targets)
    seconds = time.perf_counter() - start
    texts, labels = read_rows(test)
    predicted = names[classifier.predict(encoder.encode(texts, batch_size=64))]
    return seconds, 100 * float(np.mean(predicted == labels))


def time_questions(model: Path, questions: list[str], threads: int) -> dict[str, float]:
    folder = common.pull(common.MPNET)
    tokenizer = peers.load_tokenizer(folder)
    encode = peers.load_encoders(folder, threads)["ONNX Runtime int8"]
    faq = native.Faq(str(model), threads)

    def embed(question: str) -> common.Floats:
        return np.asarray(encode(np.array([tokenizer.encode(question).ids]))[0].mean(0))

    exact = native.Embedder(native.load_model(folder, "fp32"), threads).embed(questions[:50])
    cosine = statistics.mean(
        map(float, common.cosines(np.array([embed(q) for q in questions[:50]]), exact))
    )

    def in_turn(call: Callable[[str], object]) -> Callable[[], object]:
        upcoming = itertools.cycle(questions)
        return lambda: call(next(upcoming))

    return common.median_ms(
        {
            "askwell answers it": in_turn(faq.ask),
            f"ONNX Runtime int8 only embeds it (cosine {cosine:.3f})": in_turn(embed),
        },
        rounds=10,
    )


def run(settings: common.Settings) -> None:
    train, test = settings.find("banking77/train.csv"), settings.find("banking77/test.csv")
    if not train or not test:
        return
    threads = ("--threads", settings.threads)
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "faq.akw")
        common.askwell("embed", "--model", common.pull(common.MPNET), "Fills the weight cache.")
        start = time.perf_counter()
        common.askwell("faq", "train", train, "--out", model, *threads)
        seconds = time.perf_counter() - start
        results = {
            "askwell faq train": (
                seconds,
                common.askwell("faq", "eval", model, test, *threads)[0]["accuracy"],
            ),
            "sentence-transformers and MLPClassifier": train_peer(train, test, settings.threads),
        }
        common.print_table(
            "Training on BANKING77",
            ["System", "Seconds", "Ratio", "Accuracy"],
            ([n, f"{s:.1f}", f"{s / seconds:.1f}x", f"{a:.2f}"] for n, (s, a) in results.items()),
        )
        times = time_questions(model, read_rows(test)[0][::31], settings.threads)
    ours = next(iter(times.values()))
    common.print_table(
        "One FAQ question",
        ["System", "Median ms", "Ratio"],
        ([name, f"{ms:.2f}", f"{ms / ours:.2f}x"] for name, ms in times.items()),
    )
