"""The studio's times as its store grows."""

import json
import random
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from harness import common
from harness.server import serve, timed

READS = (
    "/api/task",
    "/api/verification",
    "/api/learning",
    "/api/stats",
    "/api/data-set",
    "/api/export?format=squad",
    "/api/backup",
)
# Rows as the challenge loop writes them, without a model's answer to wait for each time.
FILL = """
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {answers})
INSERT INTO questions (passage, text, type, asker, token)
  SELECT 1 + i % {passages}, 'What comes first here?', 'what', '', hex(randomblob(16)) FROM n;
INSERT INTO model_answers SELECT id, 0, 0, NULL, NULL, 0, 0 FROM questions;
INSERT INTO user_answers (question, contributor, kind, span_start, span_end, wording, agreement)
  SELECT id, '', 'correction', 0, 6, '', 0 FROM questions;
"""


def measure(settings: common.Settings, folder: Path, passages: int) -> dict[str, float]:
    words, chance = " ".join(common.paragraphs(settings)).split(), random.Random(1)
    records = (
        {"title": f"Thread {number}?", "text": "Answer " + " ".join(chance.choices(words, k=120))}
        for number in range(passages)
    )
    (folder / "threads.jsonl").write_text("\n".join(map(json.dumps, records)))
    start = time.perf_counter()
    with serve(folder, settings.threads, "--import", folder / "threads.jsonl"):
        found = {"import and start": 1000 * (time.perf_counter() - start)}
    with closing(sqlite3.connect(folder / "studio.db")) as database:
        database.executescript(FILL.format(passages=passages, answers=2 * passages))
    start = time.perf_counter()
    with serve(folder, settings.threads, "--train-seconds", 0) as client:
        found["start"] = 1000 * (time.perf_counter() - start)
        times: dict[str, list[float]] = {
            path: [] for path in ("/api/correction", "/api/dialogues", *READS)
        }
        for _ in range(5):
            token = client.call("/api/predict", {"passage_id": 1, "question": "What?"})["token"]
            for path, body in (
                ("/api/correction", {"token": token, "confirm": True}),
                ("/api/dialogues", {}),
            ):
                timed(times[path], client.fetch, path, body)
            client.call("/api/dialogues/leave", {})
            for path in READS:
                timed(times[path], client.fetch, path)
    return found | {path: statistics.median(each) for path, each in times.items()}


def run(settings: common.Settings) -> None:
    sizes, results = (500, 50_000), []
    for passages in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(settings, Path(scratch), passages))
    common.print_table(
        "The studio, in milliseconds",
        ["Work", *(f"{size:,} passages, {2 * size:,} answers" for size in sizes)],
        ([name, *(f"{result[name]:.1f}" for result in results)] for name in results[0]),
    )
