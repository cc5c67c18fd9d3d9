"""The default reader's scores on every report set, and what its shortcuts cost."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import common
from harness.reading import write_long_documents

RUNS = {
    "doqa/cooking-test.json.gz": ("gold", "own"),
    "quac/val-50.json.gz": ("gold", "own"),
    "friendsqa/dev.json.gz": ("none",),
    "xquad/en.json.gz": ("none",),
    "squad/dev-v2.0-half.json.gz": ("none",),
}
IN_FULL = ("--precision", "fp32", "--all-windows")
LONG_QUESTIONS = 160


def scores(path: Path, settings: common.Settings, *options: object) -> str:
    [report] = common.askwell(
        "eval", path, *options, "--device", "cpu", "--threads", settings.threads
    )
    return ", ".join(f"{k} {v:.2f}" for k, v in report.items() if isinstance(v, float))


def rows(settings: common.Settings) -> Iterator[list[str]]:
    for name, histories in RUNS.items():
        if path := settings.find(name):
            for history in histories:
                yield [name, history, scores(path, settings, "--history", history)]
            yield [name, "own, fp32 reading everything", scores(path, settings, *IN_FULL)]
    if not (path := settings.find("xquad/en.json.gz")):
        return
    with tempfile.TemporaryDirectory() as scratch:
        long = Path(scratch, "long.json.gz")
        write_long_documents(path, LONG_QUESTIONS, long)
        yield ["10,000 words", "", scores(long, settings)]
        # In fp32 this would take most of an hour.
        yield ["10,000 words", "reading everything", scores(long, settings, "--all-windows")]


def run(settings: common.Settings) -> None:
    common.print_table("The default reader", ["Data", "Run", "Scores"], rows(settings))
