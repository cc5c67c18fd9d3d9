"""The default reader's scores on every report set, and the time of one turn."""

import gzip
import json
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from harness import common, native, peers
from harness.reading import PeerReader

RUNS = {
    "doqa/cooking-test.json.gz": ("gold", "own", "none"),
    "quac/val-50.json.gz": ("gold", "own", "none"),
    "friendsqa/dev.json.gz": ("none",),
    "xquad/en.json.gz": ("none",),
    "squad/dev-v2.0-half.json.gz": ("none",),
}
# Answers a dialogue's questions about a passage.
Talker = Callable[[Sequence[str], str], object]


def print_scores(settings: common.Settings) -> None:
    rows = []
    for name, histories in RUNS.items():
        if not (path := settings.find(name)):
            continue
        for history in histories:
            options = ("--history", history, "--device", "cpu", "--threads", settings.threads)
            report = common.askwell("eval", path, *options)[0]
            scores = (f"{k} {v:.2f}" for k, v in report.items() if isinstance(v, float))
            rows.append([name, history, ", ".join(scores)])
    common.print_table("The default reader", ["Data", "History", "Scores"], rows)


def read_dialogues(path: Path) -> list[tuple[list[str], str]]:
    return [
        ([qa["question"] for qa in p["qas"]], p["context"].removesuffix(" CANNOTANSWER"))
        for article in json.loads(gzip.decompress(path.read_bytes()))["data"]
        for p in article["paragraphs"]
    ]


def one_by_one(ask: Callable[[str, str], str], questions: Sequence[str], passage: str) -> object:
    return [ask(question, passage) for question in questions]


def mean_turn_ms(systems: dict[str, Talker], path: Path) -> dict[str, float]:
    dialogues = read_dialogues(path)[:20]
    seconds = dict.fromkeys(systems, 0.0)
    for first in range(0, len(dialogues), 10):
        for name, talk in systems.items():
            time.sleep(0.3)
            start = time.perf_counter()
            for questions, passage in dialogues[first : first + 10]:
                talk(questions, passage)
            seconds[name] += time.perf_counter() - start
    turns = sum(len(questions) for questions, _ in dialogues)
    return {name: 1000 * total / turns for name, total in seconds.items()}


def chat_turn_ms(path: Path, threads: int) -> float:
    """Through `askwell chat`, with a process for each dialogue and without its first turn."""
    times = []
    for questions, passage in read_dialogues(path)[:20]:
        with common.session("chat", passage, threads) as ask:
            for turn, question in enumerate(questions):
                start = time.perf_counter()
                ask(question)
                times += [1000 * (time.perf_counter() - start)] if turn else []
    return statistics.mean(times)


def print_speed(settings: common.Settings) -> None:
    folder = common.pull(common.DEFAULT_READER)
    reader = native.Reader(native.load_model(common.DEFAULT_READER), settings.threads)
    encode = peers.load_encoders(folder, settings.threads)["ONNX Runtime int8"]
    systems: dict[str, Talker] = {
        "askwell": reader.converse,
        "peer": partial(one_by_one, partial(PeerReader(folder).ask, encode)),
    }
    rows = []
    for name in list(RUNS)[:2]:
        if path := settings.find(name):
            ours, theirs = mean_turn_ms(systems, path).values()
            chat = chat_turn_ms(path, settings.threads)
            rows.append(
                [name, f"{ours:.1f}", f"{chat:.1f}", f"{theirs:.1f} ({theirs / ours:.2f}x)"]
            )
    header = ["Data", "C ABI", "`askwell chat`", "ONNX Runtime int8, without history"]
    common.print_table("Mean milliseconds of a turn", header, rows)


def run(settings: common.Settings) -> None:
    print_scores(settings)
    print_speed(settings)
