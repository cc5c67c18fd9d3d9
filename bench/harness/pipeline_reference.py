"""The answers of transformers 5.2, which is installed apart from the other peers and run once."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from harness import common

FOLDER = common.ROOT / "build/transformers-5.2"


def answers(model: str, examples: Sequence[object], options: Mapping[str, object]) -> list[Any]:
    job = json.dumps({"model": model, "examples": examples, "options": options}).encode()
    saved = FOLDER / f"{hashlib.sha256(job).hexdigest()}.json"
    if not saved.exists():
        saved.write_bytes(run(job))
    return list(json.loads(saved.read_bytes()))


def run(job: bytes) -> bytes:
    packages: Path = FOLDER / "packages"
    if not packages.exists():
        install = ["pip", "install", "--quiet", "--no-compile", "--target", str(packages)]
        subprocess.run([sys.executable, "-m", *install, "transformers==5.2.0"], check=True)
    return subprocess.check_output(
        [sys.executable, common.ROOT / "bench/transformers_pipeline.py"],
        input=job,
        env=os.environ | {"PYTHONPATH": str(packages)},
    )
