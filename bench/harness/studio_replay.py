"""FriendsQA's training answers, given through the challenge loop to a plain SQuAD model."""

import gzip
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import common
from harness.server import Client, serve

BATCH, RUNS = 200, 2


def answer_span(text: str, answer: dict[str, Any], scene: dict[str, Any]) -> dict[str, int] | None:
    """Each utterance is a line of the passage. None if the answer is not where it says."""
    lines = text.encode().split(b"\n")
    number = answer["utterance_id"]
    speech = scene["utterances:"][number]["utterance"].encode()
    first = 0
    if not answer["is_speaker"]:
        before = b" ".join(speech.split(b" ")[: answer["inner_start"]])
        first = len(lines[number]) - len(speech) + len(before)
    quote = answer["answer_text"].encode()
    found = lines[number].find(quote, first)
    start = sum(len(line) + 1 for line in lines[:number]) + found
    return {"start": start, "end": start + len(quote)} if found >= 0 else None


def contribute(client: Client, scenes: dict[str, Any]) -> bool:
    """Asks one of the scene's own questions: of the type that the task wants, if it has one."""
    task = client.call("/api/task")
    scene = scenes[task["title"]]
    if not scene["qas"]:
        return False
    asked = max(scene["qas"], key=lambda qa: f"_{task['question_type']}" in qa["id"].lower())
    scene["qas"].remove(asked)
    span = answer_span(task["text"], asked["answers"][0], scene)
    if span is None:
        return False
    question = {"passage_id": task["passage_id"], "question": asked["question"]}
    client.call(
        "/api/correction", {"token": client.call("/api/predict", question)["token"], **span}
    )
    return True


def dev_scores(client: Client, version: int) -> Any:
    def own(reply: Any) -> list[Any]:
        return [each for each in reply["snapshots"] if each["model_version"] == version]

    return own(client.wait_for("/api/snapshots", own))[-1]["dev"]["all"]


def run(settings: common.Settings) -> None:
    train, dev = (settings.find(f"friendsqa/{name}.json.gz") for name in ("train", "dev"))
    if not (train and dev):
        return
    articles = json.loads(gzip.decompress(train.read_bytes()))["data"]
    scenes = {article["title"]: article["paragraphs"][0] for article in articles}
    # The server gets no labels, or it would replay them.
    bare = [
        {"title": title, "paragraphs": [scene | {"qas": []}]} for title, scene in scenes.items()
    ]
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        passages = Path(scratch, "scenes.json")
        passages.write_text(json.dumps({"data": bare}))
        options = (
            "--model",
            common.DISTILBERT,
            "--import",
            passages,
            "--dev",
            dev,
            "--train-seconds",
            1,
        )
        with serve(Path(scratch, "studio"), settings.threads, *options) as client:
            status = client.call("/api/learning")
            seconds = 0.0
            for number in range(RUNS + 1):
                scores = dev_scores(client, status["current"])
                kept = status["versions"][-1]["accepted"]
                rows.append(
                    [
                        number * BATCH,
                        f"{scores['f1']:.2f}",
                        f"{scores['exact_match']:.2f}",
                        kept,
                        f"{seconds:.0f}",
                    ]
                )
                if number == RUNS:
                    break
                given = 0
                while given < BATCH:
                    given += contribute(client, scenes)
                start = time.perf_counter()
                status = client.wait_for(
                    "/api/learning", lambda now: not now["waiting"] or now["error"]
                )
                if status["error"]:
                    raise RuntimeError(status["error"])
                seconds = time.perf_counter() - start
    header = ["Corrections", "Dev F1", "Exact match", "Kept", "Seconds of the run"]
    common.print_table("FriendsQA through the challenge loop", header, rows)
