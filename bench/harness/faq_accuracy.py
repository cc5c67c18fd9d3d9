"""The FAQ's accuracy and rejection with defaults, through the command line."""

import statistics
import tempfile
from pathlib import Path
from typing import Any

from harness import common

SEEDS = (0, 1, 2)
# What to train on, and each set of files to score it on.
RUNS = {
    "banking77/train_10.csv": [["test.csv"]],
    "banking77/train_30.csv": [["test.csv"]],
    "banking77/train.csv": [["test.csv", "covid_out_of_scope.csv"]],
    "banking77-oos/train.csv": [["test.csv", "test_near.csv"], ["test.csv", "test_far.csv"]],
}
FIELDS = {
    "accuracy": ".2f",
    "answered_correctly": ".1f",
    "rejected_out_of_scope": ".1f",
    "auroc": ".3f",
    "calibration_error": ".3f",
}


def mean(reports: list[Any], field: str) -> str:
    if reports[0][field] is None:
        return ""
    return format(statistics.mean(report[field] for report in reports), FIELDS[field])


def run(settings: common.Settings) -> None:
    rows = []
    threads = ("--threads", settings.threads)
    with tempfile.TemporaryDirectory() as scratch:
        models = [Path(scratch, f"{seed}.akw") for seed in SEEDS]
        for name, tests in RUNS.items():
            if not (train := settings.find(name)):
                continue
            for seed, model in zip(SEEDS, models, strict=True):
                common.askwell("faq", "train", train, "--out", model, "--seed", seed, *threads)
            for files in tests:
                paths = [train.parent / file for file in files]
                # The larger FAQs have a first stage.
                for skip in [(), ("--always-encode",)][: 1 + (train.name == "train.csv")]:
                    command = (*paths, *threads, *skip)
                    reports = [common.askwell("faq", "eval", m, *command)[0] for m in models]
                    figures = (mean(reports, field) for field in FIELDS)
                    rows.append([name, ", ".join((*files, *skip)), *figures])
    common.print_table("FAQ, mean of 3 seeds", ["Trained on", "Scored on", *FIELDS], rows)
