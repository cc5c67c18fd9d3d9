"""What C and Python add to the C++ call that answers a 16-token FAQ question."""

import ctypes as c
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import askwell
from harness import common

QUESTION = "Could you please tell me what time the shop opens on a saturday?"
ROUNDS, CALLS = 20, 50


def time_native(name: str, path: Path, threads: int) -> list[float]:
    seconds = (c.c_double * CALLS)()
    function = getattr(c.CDLL(str(common.ROOT / "build/lib/libcall_cost.so")), name)
    if function(bytes(path), c.c_size_t(threads), QUESTION.encode(), seconds, c.c_size_t(CALLS)):
        raise RuntimeError(f"{name} failed")
    return list(seconds)


def time_python(path: Path, threads: int) -> list[float]:
    faq, seconds = askwell.Faq(path, threads=threads), []
    faq.ask(QUESTION)
    for _ in range(CALLS):
        start = time.perf_counter()
        faq.ask(QUESTION)
        seconds.append(time.perf_counter() - start)
    return seconds


def measure(encoder: str, threads: int) -> list[str]:
    """The languages take turns, and each turn loads the FAQ anew."""
    model = askwell.Model(encoder)
    assert len(model.tokenize(QUESTION)) + 2 == 16
    timers: list[Callable[[Path, int], list[float]]] = [
        partial(time_native, "time_cpp"),
        partial(time_native, "time_c"),
        time_python,
    ]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "faq.akw")
        askwell.Faq.train(common.ROOT / "examples/faq.csv", encoder=model).save(path)
        rounds = [[timer(path, threads) for timer in timers] for _ in range(ROUNDS)]
    cpp, *others = (
        statistics.median(itertools.chain(*turns)) for turns in zip(*rounds, strict=True)
    )
    return [f"{1e6 * cpp:.0f}", *(f"{1e6 * s:.0f} ({s / cpp - 1:+.1%})" for s in others)]


def run(settings: common.Settings) -> None:
    common.print_table(
        "A FAQ question of 16 tokens, [CLS] and [SEP] included: median microseconds",
        ["Encoder", "C++", "C", "Python"],
        ([name, *measure(name, settings.threads)] for name in (common.MPNET, common.MINILM)),
    )
