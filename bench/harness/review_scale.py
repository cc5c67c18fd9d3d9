"""The time that the review queue takes to choose a batch, as it grows."""

from harness import common

SIZES = (500, 5_000, 50_000)
TIMES = {"first_s": "First call, s", "again_s": "Again", "retrained_s": "After retraining"}


def run(settings: common.Settings) -> None:
    if not (data := settings.find("banking77/train_10.csv")):
        return
    encoder = common.pull(common.MINILM)
    pool = data.with_name("train.csv")
    rows = (
        [vectoriser, f"{result['waiting']:,}", *(f"{result[time]:.2f}" for time in TIMES)]
        for vectoriser in ("hybrid", "tfidf")
        for result in common.run_program("review_scale", data, pool, vectoriser, encoder, *SIZES)
    )
    common.print_table("Choosing 20 groups", ["Vectoriser", "Waiting", *TIMES.values()], rows)
