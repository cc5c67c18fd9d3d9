"""Answering without being told the passage: retrieval, F1, rejection and time."""

import csv
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import common, native

# What is asked, and what is indexed.
RUNS = {
    "doqa/cooking-test.json.gz": [
        f"doqa/cooking-{part}.json.gz" for part in ("train", "dev", "test")
    ],
    "xquad/en.json.gz": ["xquad/en.json.gz"],
}


def timed(*arguments: object, stdin: str = "") -> tuple[list[Any], float]:
    start = time.perf_counter()
    return common.askwell(*arguments, stdin=stdin), time.perf_counter() - start


def print_answering(settings: common.Settings, index: Path) -> None:
    threads = ("--threads", settings.threads)
    rows = []
    for name, sources in RUNS.items():
        paths = [settings.find(source) for source in sources]
        if not all(paths) or not (data := settings.find(name)):
            continue
        index.unlink(missing_ok=True)
        [made], indexing = timed("index", *paths, "--no-titles", "--out", index, *threads)
        [found], seconds = timed("eval", data, "--index", index, "--device", "cpu", *threads)
        [told] = common.askwell("eval", data, "--device", "cpu", *threads)
        scores = (found["recall_at_1"], found["recall_at_5"], found["f1"], told["f1"])
        speeds = (
            f"{made['passages'] / indexing:.0f}",
            f"{1000 * seconds / found['questions']:.1f}",
        )
        rows.append([name, made["passages"], *(f"{score:.2f}" for score in scores), *speeds])
    header = [
        "Data",
        "Passages",
        "Recall at 1",
        "at 5",
        "F1",
        "F1, told the passage",
        "Indexed a second",
        "Ms a question",
    ]
    common.print_table("From an index", header, rows)


def print_rejection(settings: common.Settings, index: Path) -> None:
    forum = settings.find("stackexchange/coffee-Posts.xml")
    covid = settings.find("banking77/covid_out_of_scope.csv")
    if not forum or not covid:
        return
    threads = ("--threads", settings.threads)
    index.unlink(missing_ok=True)
    common.askwell("index", forum, "--out", index, *threads)
    questions = [row[0] for row in csv.reader(covid.read_text().splitlines()[1:])]
    lines = "".join(json.dumps({"text": question}) + "\n" for question in questions)
    replies, seconds = timed("ask", "--index", index, "--jsonl", *threads, stdin=lines)
    unanswered = 100 * sum(reply["answer"] is None for reply in replies) / len(replies)
    assistant = native.Assistant(str(index), settings.threads)
    start = time.perf_counter()
    for question in questions:
        assistant.ask(question)
    each = (
        f"{1000 * total / len(questions):.1f}" for total in (seconds, time.perf_counter() - start)
    )
    header = ["No answer, %", "Ms a question: `askwell ask`", "C ABI"]
    common.print_table(
        "COVID questions to the coffee forum", header, [[f"{unanswered:.1f}", *each]]
    )


def run(settings: common.Settings) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_answering(settings, Path(scratch, "index.akw"))
        print_rejection(settings, Path(scratch, "index.akw"))
