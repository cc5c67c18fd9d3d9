"""What the suites share: models, data, timing and tables."""

import gzip
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/askwell"
CORES = len(os.sched_getaffinity(0))
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
DISTILBERT = "distilbert/distilbert-base-cased-distilled-squad"
BERT = "deepset/bert-base-cased-squad2"
ROBERTA = "deepset/tinyroberta-squad2"
DEFAULT_READER = "askwell:reader"
MPNET = "sentence-transformers/all-mpnet-base-v2"

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Settings:
    threads: int
    data: Path | None

    def find(self, name: str) -> Path | None:
        """A data set's file. Says so if it is missing."""
        if self.data and (self.data / name).exists():
            return self.data / name
        print(f"\n(without {name} under --data)")
        return None


@dataclass(frozen=True)
class Question:
    text: str
    passage: str
    references: list[str]


def run_program(name: str, *arguments: object, stdin: str = "") -> list[Any]:
    """Runs a program of the build and returns the objects that it prints."""
    command = [str(PROGRAM.with_name(name)), *map(str, arguments)]
    output = subprocess.run(command, input=stdin.encode(), stdout=subprocess.PIPE, check=True)
    return [json.loads(line) for line in output.stdout.splitlines()]


def askwell(*arguments: object, stdin: str = "") -> list[Any]:
    return run_program(PROGRAM.name, *arguments, "--json", stdin=stdin)


@contextmanager
def session(*arguments: object) -> Iterator[Callable[[str], bytes]]:
    """Keeps the program running, and gives a function that asks it one question."""
    command, pipe = [str(PROGRAM), *map(str, arguments), "--json"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe) as child:

        def ask(question: str) -> bytes:
            assert child.stdin and child.stdout
            child.stdin.write(question.encode() + b"\n")
            child.stdin.flush()
            return child.stdout.readline()

        yield ask


@cache
def pull(model: str) -> str:
    """Every system loads the folder that this returns."""
    return str(askwell("pull", model)[0]["path"])


def read_squad(path: Path) -> list[Question]:
    return [
        Question(qa["question"], paragraph["context"], [a["text"] for a in qa["answers"]])
        for article in json.loads(gzip.decompress(path.read_bytes()))["data"]
        for paragraph in article["paragraphs"]
        for qa in paragraph["qas"]
    ]


def paragraphs(settings: Settings) -> list[str]:
    """English prose: XQuAD's, or else the licence's."""
    if path := settings.find("xquad/en.json.gz"):
        return list(dict.fromkeys(question.passage for question in read_squad(path)))
    blocks = (ROOT / "LICENSE").read_text().split("\n\n")
    return [" ".join(block.split()) for block in blocks if len(block) > 200]


def median_ms(systems: Mapping[str, Callable[[], object]], rounds: int = 5) -> dict[str, float]:
    """Takes turns between the systems, so that a slow moment of the machine hits them all."""
    times: dict[str, list[float]] = {name: [] for name in systems}
    for _ in range(rounds):
        for name, call in systems.items():
            time.sleep(0.1)  # Lets the last system's threads stop spinning.
            call()
            deadline = time.perf_counter() + 0.3
            while (start := time.perf_counter()) < deadline:
                call()
                times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(each) for name, each in times.items()}


def cosines(a: Floats, b: Floats) -> Floats:
    return np.asarray((a * b).sum(-1) / np.linalg.norm(a, axis=-1) / np.linalg.norm(b, axis=-1))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
