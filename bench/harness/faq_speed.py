"""Answering one question of BANKING77, and classifying all of its test set."""

import statistics
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

import askwell
from harness import common, faq_peers, native, race, server

ACCURACY_TOLERANCE = 0.3


def alone(classify: faq_peers.Classifier, question: str) -> object:
    return classify([question])


def classify_with_program(faq: Path, threads: int, questions: Sequence[str]) -> object:
    """Starting the process and loading the FAQ count too."""
    return common.askwell("faq", "ask", faq, "--threads", threads, stdin="\n".join(questions))


@cache
def trained(train: Path) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        common.askwell("faq", "train", train, "--out", Path(scratch, "faq.akw"))
        return Path(scratch, "faq.akw").read_bytes()


def contests(settings: common.Settings) -> Iterator[race.Contest]:
    train, test = settings.find("banking77/train.csv"), settings.find("banking77/test.csv")
    if not train or not test:
        return
    threads = settings.threads
    questions, labels = faq_peers.read_rows(test)
    rivals = faq_peers.load_all(train, settings)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "faq.akw")
        path.write_bytes(trained(train))
        ours, python = native.Faq(str(path), threads), askwell.Faq(path, threads=threads)
        batched: dict[str, Callable[[Sequence[str]], object]] = {
            "C": ours.classify,
            "Python": python.ask_batch,
            "command line": partial(classify_with_program, path, threads),
            **rivals,
        }
        race.race(batched, [questions[:50]], 1)
        laps = race.race(batched, [questions], 1)
        accuracies = {
            name: 100 * statistics.mean(map(str.__eq__, laps[name][0].result, labels))
            for name in ("C", *rivals)
        }
        yield race.Contest(
            "Classifying BANKING77's test set", race.total_ms(laps), accuracies, ACCURACY_TOLERANCE
        )
        with (
            common.session("faq", "ask", path, "--threads", threads) as program,
            server.serve(Path(scratch, "studio"), threads, "--faq", path) as client,
        ):
            single: dict[str, Callable[[str], object]] = {
                "C": ours.ask,
                "Python": python.ask,
                "command line": program,
                "HTTP": lambda question: client.call("/api/faq", {"question": question}),
                **{name: partial(alone, classify) for name, classify in rivals.items()},
            }
            laps = race.race(single, questions[::7], 110)
    means = race.total_ms(laps, len(laps["C"]))
    medians = {name: 1000 * statistics.median(lap.seconds for lap in laps[name]) for name in laps}
    for name, costs in (("median", medians), ("mean", means)):
        yield race.Contest(f"One FAQ question, {name}", costs, accuracies, ACCURACY_TOLERANCE)


def run(settings: common.Settings) -> None:
    race.report(contests(settings), settings.threads)
