import argparse
import importlib
import os
from importlib.metadata import version
from pathlib import Path

from harness.common import CORES, Settings

# `headline` runs these, so they run apart only when named.
CONTESTS = ["encoder", "faq_speed", "reading"]
SUITES = [
    "headline",
    "indexing",
    "process",
    "tokenizer",
    "conversation",
    "knowledge",
    "index_scale",
    "training",
    "faq_training",
    "faq_accuracy",
    "faq_tuning",
    "review",
    "review_scale",
    "studio",
    "studio_scale",
    "studio_replay",
    "forum",
    "parity",
    "pipeline",
    "call_cost",
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/compare")
    parser.add_argument(
        "suites", nargs="*", help=f"any of: {', '.join(SUITES + CONTESTS)} (default: all)"
    )
    parser.add_argument("--threads", type=int, default=CORES)
    parser.add_argument("--kernel", help="force one of askwell's kernels")
    parser.add_argument("--data", type=Path, help="a folder of data sets: see docs/benchmarks.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - {*SUITES, *CONTESTS}:
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")

    # The peers read these as they load, so the suites are imported afterwards.
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[name] = str(arguments.threads)
    os.environ.update(
        TOKENIZERS_PARALLELISM="false",
        TRANSFORMERS_VERBOSITY="error",
        HF_HUB_DISABLE_PROGRESS_BARS="1",
        OPENVINO_TELEMETRY_OPTOUT="1",
    )
    if arguments.kernel:
        os.environ["ASKWELL_KERNEL"] = arguments.kernel

    lines = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = next((line.split(": ")[1] for line in lines if line.startswith("model name")), "a CPU")
    peers = ["torch", "transformers", "tokenizers", "sentence-transformers", "onnxruntime"]
    peers += ["openvino", "ctranslate2", "model2vec", "fasttext"]
    print(f"{cpu}, {arguments.threads} threads;", ", ".join(f"{p} {version(p)}" for p in peers))
    for suite in arguments.suites or SUITES:
        importlib.import_module(f"harness.{suite}").run(Settings(arguments.threads, arguments.data))


main()
