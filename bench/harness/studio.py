"""The studio's times over HTTP against the library's own, and model swaps under load."""

import gzip
import json
import statistics
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import common, native
from harness.server import Client, serve, timed

TASKS = 400
BLOCK = 20


def first_questions(path: Path) -> dict[str, str]:
    """By passage."""
    articles = json.loads(gzip.decompress(path.read_bytes()))["data"]
    return {
        paragraph["context"].removesuffix(" CANNOTANSWER"): paragraph["qas"][0]["question"]
        for article in articles
        for paragraph in article["paragraphs"]
    }


def challenge_times(
    client: Client, questions: dict[str, str], threads: int
) -> dict[str, list[float]]:
    model = native.load_model(common.DEFAULT_READER)
    reader, pool = native.Reader(model, threads), native.Pool(model, threads)
    times: dict[str, list[float]] = defaultdict(list)
    # Blocks take turns, so that a slow moment of the machine hits every way of asking.
    for _ in range(TASKS // BLOCK):
        asked = []
        for _ in range(BLOCK):
            task = timed(times["task"], client.call, "/api/task")
            question = questions[task["text"]]
            body = {"passage_id": task["passage_id"], "question": question}
            token = timed(times["predict"], client.call, "/api/predict", body)["token"]
            timed(
                times["correction"],
                client.call,
                "/api/correction",
                {"token": token, "confirm": True},
            )
            asked.append((question, task["text"]))
        for question, text in asked:
            timed(times["ask"], client.call, "/api/ask", {"question": question, "passage": text})
        for name, session in (("askwell_reader_ask", reader), ("askwell_pool_read", pool)):
            for pair in asked:
                timed(times[name], session.ask, *pair)
    return times


def load(client: Client, questions: dict[str, str], clients: int, swaps: bool) -> list[object]:
    """Any failed request raises."""
    bodies = [{"question": question, "passage": text} for text, question in questions.items()]
    seconds, swapped = 8, 0
    deadline = time.perf_counter() + seconds
    times: list[float] = []

    def keep_asking() -> None:
        own = Client(client.address)
        while time.perf_counter() < deadline:
            timed(times, own.call, "/api/ask", bodies[len(times) % len(bodies)])

    with ThreadPoolExecutor(clients) as workers:
        running = [workers.submit(keep_asking) for _ in range(clients)]
        admin = Client(client.address)
        while swaps and time.perf_counter() < deadline:
            swapped += 1
            admin.call("/api/rollback", {"version": swapped % 2})
            time.sleep(0.2)
        for each in running:
            each.result()
    elapsed = time.perf_counter() - deadline + seconds
    return [clients, swapped, f"{len(times) / elapsed:.0f}", f"{statistics.median(times):.1f}"]


def run(settings: common.Settings) -> None:
    if not (path := settings.find("doqa/cooking-test.json.gz")):
        return
    questions = first_questions(path)
    with tempfile.TemporaryDirectory() as scratch:
        # Two starts leave two versions to swap between.
        with serve(Path(scratch), settings.threads, "--model", common.ROBERTA):
            pass
        options = ("--model", common.DEFAULT_READER, "--import", path, "--train-seconds", 0)
        with serve(Path(scratch), settings.threads, *options) as client:
            times = challenge_times(client, questions, settings.threads)
            rows = [load(client, questions, clients, False) for clients in (1, 2, 64)]
            rows.append(load(client, questions, 64, True))
    own = statistics.median(times["askwell_reader_ask"])
    common.print_table(
        "The challenge loop, in milliseconds",
        ["Call", "Median", "99th percentile", "Median against the library's"],
        (
            [
                name,
                f"{(median := statistics.median(each)):.2f}",
                f"{sorted(each)[len(each) * 99 // 100]:.1f}",
                f"{median / own:.3f}",
            ]
            for name, each in times.items()
        ),
    )
    header = ["Clients", "Swaps", "Answers a second", "Median ms"]
    common.print_table("/api/ask under load, with no failed request", header, rows)
