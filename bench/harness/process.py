"""The program from start to answer: wall time and peak resident memory."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import common


def run_once(passage: Path, threads: int) -> tuple[float, float]:
    """Milliseconds and megabytes. It asks on standard input, to read the peak before the exit."""
    command = [str(common.PROGRAM), "ask", "--passage", str(passage), "--threads", str(threads)]
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as child:
        assert child.stdin and child.stdout
        child.stdin.write(b"How much is a rye loaf?\n")
        child.stdout.readline()
        elapsed = time.perf_counter() - start
        status = Path(f"/proc/{child.pid}/status").read_text()
    return 1000 * elapsed, int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def run(settings: common.Settings) -> None:
    short = common.ROOT / "examples/bakery.txt"
    # The same words at each length, so that the same rows of the word table are touched.
    prose = "\n".join(common.paragraphs(settings))[:100_000]
    run_once(short, settings.threads)
    runs = [run_once(short, settings.threads) for _ in range(15)]
    results = {
        "examples/bakery.txt": (statistics.median(ms for ms, _ in runs), max(mb for _, mb in runs))
    }
    with tempfile.TemporaryDirectory() as scratch:
        for name, size in (("100 KB", 100_000), ("1 MB", 1_000_000)):
            path = Path(scratch, name)
            path.write_text((prose * (size // len(prose) + 1))[:size])
            results[name] = run_once(path, settings.threads)
    common.print_table(
        "`askwell ask` with a warm cache",
        ["Passage", "Start to answer, ms", "Peak resident, MB"],
        ([name, f"{ms:.0f}", f"{mb:.1f}"] for name, (ms, mb) in results.items()),
    )
