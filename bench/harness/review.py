"""The labels that a FAQ needs to reach an accuracy, through the review queue and at random."""

import statistics
from itertools import pairwise
from typing import Any

from harness import common, line_chart, svg

TARGET = 90
STOP = 90.5
SEEDS = (1, 2, 3)
BATCHES = {"queue": 50, "random": 100}
PLOT = common.ROOT / "docs/images/review-replay.svg"
# The name, the order, what counts as a label, and the colour.
SERIES = (
    ("Queue, decisions", "queue", "decisions", "#0b62a4"),
    ("Queue, questions labelled", "queue", "questions", "#4fb0a5"),
    ("Random order", "random", "decisions", "#d1701a"),
)


def labels_to_reach(curve: svg.Curve, target: float) -> float:
    """Where the curve first gets there, by linear interpolation. NaN if it never does."""
    for (labels, accuracy), (more, better) in pairwise([(0, 0), *curve]):
        if better >= target:
            return labels + (more - labels) * (target - accuracy) / (better - accuracy)
    return float("nan")


def report(steps: list[Any]) -> None:
    def replay(order: str, seed: int) -> list[Any]:
        return [step for step in steps if (step["order"], step["seed"]) == (order, seed)]

    lines = []
    for name, order, count, colour in SERIES:
        curves = [[(s[count], s["accuracy"]) for s in replay(order, seed)] for seed in SEEDS]
        lines.append(line_chart.Series(name, colour, curves))
    needed = [[labels_to_reach(curve, TARGET) for curve in line.curves] for line in lines]
    means = [statistics.mean(counts) for counts in needed]
    common.print_table(
        f"Labels to reach {TARGET}% on BANKING77",
        ["Order, and what is counted", *(f"Seed {seed}" for seed in SEEDS), "Mean", "Of random"],
        (
            [line.name, *(f"{n:,.0f}" for n in (*counts, mean)), f"{mean / means[-1]:.2f}"]
            for line, counts, mean in zip(lines, needed, means, strict=True)
        ),
    )
    fields = ["seed", "decisions", "questions", "mislabelled", "sure", "entries"]
    ends = ([replay("queue", seed)[-1][field] for field in fields] for seed in SEEDS)
    common.print_table("At the end of each replay through the queue", fields, ends)

    title = f"BANKING77 test accuracy (%) as labels are revealed, {len(SEEDS)} seeds"
    PLOT.write_text(line_chart.draw(title, "Labels", lines, range(74, 93, 2), 250, TARGET))


def run(settings: common.Settings) -> None:
    if not (pool := settings.find("banking77/train.csv")):
        return
    common.pull(common.MPNET)
    runs = [x for order, batch in BATCHES.items() for seed in SEEDS for x in (order, seed, batch)]
    test = pool.with_name("test.csv")
    report(common.run_program("review_replay", pool, test, settings.threads, STOP, *runs))
