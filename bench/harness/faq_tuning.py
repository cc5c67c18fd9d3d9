"""What `faq train --tune` gains, and what it takes."""

import tempfile
import time
from pathlib import Path

from harness import common

TESTS = ("test.csv", "covid_out_of_scope.csv")
FIELDS = ("accuracy", "answered_correctly", "rejected_out_of_scope")


def run(settings: common.Settings) -> None:
    rows = []
    threads = ("--threads", settings.threads)
    common.pull(common.MPNET)
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "tuned.akw")
        for name in ("banking77/train_10.csv", "banking77/train.csv"):
            if not (train := settings.find(name)):
                continue
            start = time.perf_counter()
            common.askwell("faq", "train", train, "--tune", "--out", model, *threads)
            seconds = time.perf_counter() - start
            report = common.askwell(
                "faq", "eval", model, *(train.parent / t for t in TESTS), *threads
            )[0]
            rows.append([name, f"{seconds:.0f}", *(f"{report[field]:.2f}" for field in FIELDS)])
    common.print_table("FAQ with a tuned encoder", ["Trained on", "Seconds", *FIELDS], rows)
