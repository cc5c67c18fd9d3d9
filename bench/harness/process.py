"""A process from its start to its first answer, and its peak resident memory over many."""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from harness import common, peers, race, runtimes

QUESTION = "How much is a rye loaf?"
SHORT = common.ROOT / "examples/bakery.txt"
PYTHON_PROGRAM = """
import sys, askwell
reader, passage = askwell.Reader(threads=int(sys.argv[1])), open(sys.argv[2]).read()
for line in sys.stdin:
    print(repr(reader.ask(line, passage).text), flush=True)
"""


def run_once(command: Sequence[object], passage: Path) -> race.Lap:
    """The result is in megabytes. It asks on standard input, to read the peak before the exit."""
    start, pipe = time.perf_counter(), subprocess.PIPE
    arguments = [*map(str, command), str(passage)]
    with subprocess.Popen(arguments, stdin=pipe, stdout=pipe, bufsize=0) as child:
        assert child.stdin and child.stdout
        child.stdin.write(QUESTION.encode() + b"\n")
        if not child.stdout.readline():
            raise RuntimeError(f"{arguments} gave no answer")
        seconds = time.perf_counter() - start
        status = Path(f"/proc/{child.pid}/status").read_text()
    return race.Lap(seconds, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6)


def program(threads: int) -> list[object]:
    return [common.PROGRAM, "ask", "--threads", threads, "--passage"]


def write_prose(settings: common.Settings, size: int, path: Path) -> Path:
    """The same words past 100 KB, so that the same rows of the word table are touched."""
    prose = "\n".join(common.paragraphs(settings))[:100_000]
    path.write_text((prose * (size // len(prose) + 1))[:size])
    return path


def contests(settings: common.Settings) -> Iterator[race.Contest]:
    threads = settings.threads
    folder = peers.export(common.DEFAULT_READER, settings.data)
    commands = {
        "command line": program(threads),
        "Python": [sys.executable, "-c", PYTHON_PROGRAM, threads],
    } | {
        name: [sys.executable, "-m", "harness.peer_reader", name, folder, threads]
        for name in runtimes.available(folder)
    }
    systems = {name: partial(run_once, command) for name, command in commands.items()}
    race.race(systems, [SHORT], 1)  # Fills every cache.
    laps = race.race(systems, [SHORT] * 9, 3)
    yield race.Contest(
        "Process start to first answer",
        {name: 1000 * statistics.median(lap.seconds for lap in laps[name]) for name in laps},
    )
    with tempfile.TemporaryDirectory() as scratch:
        laps = race.race(systems, [write_prose(settings, 5000, Path(scratch, "page.txt"))], 1)
    yield race.Contest("Peak memory", {name: laps[name][0].result for name in laps}, unit="MB")


def run(settings: common.Settings) -> None:
    race.report(contests(settings), settings.threads)
    with tempfile.TemporaryDirectory() as scratch:
        laps = {
            name: run_once(
                program(settings.threads), write_prose(settings, size, Path(scratch, name))
            )
            for name, size in (("100 KB", 100_000), ("1 MB", 1_000_000))
        }
    common.print_table(
        "`askwell ask` on a passage that lacks the answer",
        ["Passage", "Seconds", "Peak resident, MB"],
        ([name, f"{lap.seconds:.1f}", f"{lap.result:.0f}"] for name, lap in laps.items()),
    )
