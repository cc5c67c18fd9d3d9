"""Time and memory of an index as it grows, on generated passages."""

import tempfile
from pathlib import Path
from typing import Any

from harness import common


def measure(step: str, path: Path, passages: int, threads: int) -> Any:
    return common.run_program("index_scale", step, path, passages, threads)[0]


def run(settings: common.Settings) -> None:
    common.askwell(
        "embed", "a", "--model", common.MPNET
    )  # Downloads the encoder, and fills the weight cache.
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "index.akw")
        for passages in (10_000, 100_000, 1_000_000):
            written, read = (
                measure(step, path, passages, settings.threads) for step in ("write", "search")
            )
            times = (f"{read[name]:.1f}" for name in ("open_ms", "first_ms", "median_ms"))
            rows.append(
                [
                    passages,
                    written["file_mb"],
                    f"{written['write_s']:.1f}",
                    written["peak_mb"],
                    *times,
                    read["peak_mb"],
                ]
            )
    header = [
        "Passages",
        "File, MB",
        "Writing, s",
        "Peak, MB",
        "Opening, ms",
        "First search",
        "Median search",
        "Peak, MB",
    ]
    common.print_table("An index, without embedding", header, rows)
