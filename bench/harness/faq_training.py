"""Training a FAQ on BANKING77, against sentence-transformers with the same encoder."""

import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from sentence_transformers import SentenceTransformer
from sklearn.neural_network import MLPClassifier

from harness import common
from harness.faq_peers import read_rows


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
