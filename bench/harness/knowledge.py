"""Answering without being told the passage: retrieval, F1, rejection, long passages and time."""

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
LONG_QUESTIONS, LONG_PARAGRAPHS = 170, 30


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


def print_long_passages(settings: common.Settings, data: Path) -> None:
    if not (path := settings.find("xquad/en.json.gz")):
        return
    questions = common.read_squad(path)
    passages = list(dict.fromkeys(question.passage for question in questions))
    sample = questions[:: len(questions) // LONG_QUESTIONS]
    paragraphs = []
    for first in range(0, len(passages), LONG_PARAGRAPHS):
        own = passages[first : first + LONG_PARAGRAPHS]
        qas = [
            {"id": i, "question": q.text, "answers": [{"text": q.references[0]}]}
            for i, q in enumerate(sample)
            if q.passage in own
        ]
        paragraphs.append({"context": "\n\n".join(own), "qas": qas})
    data.write_text(json.dumps({"data": [{"paragraphs": paragraphs}]}))
    rows = []
    for name, options in (("promising first", ()), ("all", ("--all-windows",))):
        [report], seconds = timed(
            "eval", data, *options, "--device", "cpu", "--threads", settings.threads
        )
        rows.append(
            [
                name,
                report["questions"],
                f"{report['f1']:.2f}",
                f"{1000 * seconds / report['questions']:.0f}",
            ]
        )
    title = f"xquad/en in passages of {LONG_PARAGRAPHS} paragraphs"
    common.print_table(title, ["Windows", "Questions", "F1", "Ms a question"], rows)


def run(settings: common.Settings) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print_answering(settings, Path(scratch, "index.akw"))
        print_rejection(settings, Path(scratch, "index.akw"))
        print_long_passages(settings, Path(scratch, "long.json"))
