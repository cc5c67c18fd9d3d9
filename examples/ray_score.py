"""Answers a JSON Lines file of questions and contexts on Ray, in order and in bounded memory."""

import argparse
import itertools
import json
import os
from collections import deque
from typing import Any

import askwell


class Scorer:
    def __init__(self, reader: askwell.Reader) -> None:
        self.reader = reader  # It travels as a name. The workers of a machine share the weights.

    def score(self, lines: list[str]) -> str:
        rows = [json.loads(line) for line in lines]
        answers = self.reader.ask_batch((row["question"], row.pop("context")) for row in rows)
        return "".join(
            json.dumps(row | {"answer": answer.text, "score": answer.candidates[0].score}) + "\n"
            for row, answer in zip(rows, answers, strict=True)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions")
    parser.add_argument("answers")
    parser.add_argument("--model", default=askwell.DEFAULT_READER)
    parser.add_argument("--address", help="of a running cluster (default: start a local one)")
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--batch", type=int, default=256)
    arguments = parser.parse_args()

    if not arguments.address:
        # Ray reads these as it is imported: use the loopback address, and send no statistics.
        os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")
    import ray

    reader = askwell.Reader(arguments.model, threads=1)
    if arguments.address:
        ray.init(arguments.address)
    else:
        ray.init("local", num_cpus=arguments.workers, include_dashboard=False)
    actor: Any = ray.remote(num_cpus=1)(Scorer)
    scorers = [actor.remote(reader) for _ in range(arguments.workers)]
    in_turn = itertools.cycle(scorers)

    pending: deque[Any] = deque()
    with open(arguments.questions, encoding="utf-8") as source, open(arguments.answers, "w") as out:
        while lines := list(itertools.islice(filter(str.strip, source), arguments.batch)):
            pending.append(next(in_turn).score.remote(lines))
            if len(pending) > 2 * arguments.workers:
                out.write(ray.get(pending.popleft()))
        out.writelines(ray.get(list(pending)))
    for scorer in scorers:
        ray.kill(scorer)


if __name__ == "__main__":
    main()
