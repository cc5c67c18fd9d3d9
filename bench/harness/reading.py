"""A question and its passage in, the answer's text out, with the default reader."""

import gzip
import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import askwell
from harness import common, native, peers, race, server
from harness.peer_reader import PeerReader

# Each data set, and how many of its dialogues are timed. All of them are scored.
SETS = {
    "A DoQA turn": ("doqa/cooking-test.json.gz", 24),
    "A QuAC turn": ("quac/val-50.json.gz", 4),
    "An XQuAD question": ("xquad/en.json.gz", 100),
}
LONG_WORDS, LONG_QUESTIONS, LONG_ROUND = 10_000, 24, 6


@dataclass(frozen=True)
class Dialogue:
    passage: str
    questions: list[str]
    ids: list[str]


Talker = Callable[[Dialogue], object]


def read_dialogues(path: Path) -> list[Dialogue]:
    """In a SQuAD file, each question is one."""
    dialogues = []
    for article in json.loads(gzip.decompress(path.read_bytes()))["data"]:
        for paragraph in article["paragraphs"]:
            passage, qas = paragraph["context"].removesuffix(" CANNOTANSWER"), paragraph["qas"]
            for turns in [qas] if passage != paragraph["context"] else [[qa] for qa in qas]:
                questions = [" ".join(qa["question"].split()) for qa in turns]
                dialogues.append(Dialogue(passage, questions, [qa["id"] for qa in turns]))
    return dialogues


def score(path: Path, dialogues: Sequence[Dialogue], laps: Sequence[race.Lap]) -> float:
    pairs = [(each.ids, lap.result) for each, lap in zip(dialogues, laps, strict=True)]
    if all(len(ids) == 1 for ids, _ in pairs):
        lines = [{ids[0]: answers[0] for ids, answers in pairs}]
    else:
        lines = [
            {"qid": ids, "best_span_str": [answer or "CANNOTANSWER" for answer in answers]}
            for ids, answers in pairs
        ]
    with tempfile.NamedTemporaryFile("w") as file:
        print(*map(json.dumps, lines), sep="\n", file=file, flush=True)
        return float(common.askwell("eval", path, "--score", file.name)[0]["f1"])


def through_python(reader: askwell.Reader, dialogue: Dialogue) -> object:
    talk = askwell.Conversation()
    return [reader.ask(question, dialogue.passage, talk).text for question in dialogue.questions]


def through_program(threads: int, dialogue: Dialogue) -> race.Lap:
    """A process reads one passage. Its start and first touch of the weights are timed elsewhere."""
    with tempfile.NamedTemporaryFile("w") as file:
        print(dialogue.passage, end="", file=file, flush=True)
        with common.session("chat", "--passage", file.name, "--threads", threads) as ask:
            ask(dialogue.questions[0])
            first, *rest = dialogue.questions
            return race.timed(lambda: [ask(line) for line in (f"/reset\n{first}", *rest)])


def through_http(client: server.Client, dialogue: Dialogue) -> None:
    state: dict[str, object] = {}
    for question in dialogue.questions:
        body = {"question": question, "passage": dialogue.passage, **state}
        state = {"conversation": client.call("/api/chat", body)["conversation"]}


def talker(converse: Callable[[Sequence[str], str], object]) -> Talker:
    return lambda dialogue: converse(dialogue.questions, dialogue.passage)


@cache
def scored_systems(settings: common.Settings) -> dict[str, Talker]:
    folder = peers.export(common.DEFAULT_READER, settings.data)
    reader = native.Reader(native.load_model(common.DEFAULT_READER), settings.threads)
    return {"C": talker(reader.converse)} | {
        name: talker(PeerReader(folder, encode).converse)
        for name, encode in peers.load_all(folder, settings.threads).items()
    }


@contextmanager
def all_systems(settings: common.Settings) -> Iterator[dict[str, Talker]]:
    threads = settings.threads
    with tempfile.TemporaryDirectory() as scratch, server.serve(Path(scratch), threads) as client:
        routes: dict[str, Talker] = {
            "Python": partial(through_python, askwell.Reader(threads=threads)),
            "command line": partial(through_program, threads),
            "HTTP": partial(through_http, client),
        }
        yield routes | scored_systems(settings)


@cache
def accuracy(system: str, path: Path, data: Path | None) -> float:
    dialogues = read_dialogues(path)
    talk = scored_systems(common.Settings(common.CORES, data))[system]
    return score(path, dialogues, [race.timed(talk, dialogue) for dialogue in dialogues])


def accuracies(costs: dict[str, float], path: Path, data: Path | None) -> dict[str, float]:
    """Scoring is slow, so only the fastest peer is scored. It is the rival even if it is behind."""
    return {name: accuracy(name, path, data) for name in ("C", race.fastest_peer(costs))}


def write_long_documents(source: Path, count: int, path: Path) -> None:
    """XQuAD's paragraphs joined into documents, with `count` of their questions, evenly spread."""
    questions = common.read_squad(source)
    documents: list[list[str]] = [[]]
    for passage in dict.fromkeys(question.passage for question in questions):
        documents[-1].append(passage)
        if sum(len(each.split()) for each in documents[-1]) >= LONG_WORDS:
            documents.append([])
    whole = {passage: "\n\n".join(own) for own in documents[:-1] for passage in own}
    asked = [question for question in questions if question.passage in whole]
    paragraphs = [
        {
            "context": whole[q.passage],
            "qas": [{"id": str(i), "question": q.text, "answers": [{"text": q.references[0]}]}],
        }
        for i, q in enumerate(asked[:: len(asked) // count][:count])
    ]
    path.write_bytes(gzip.compress(json.dumps({"data": [{"paragraphs": paragraphs}]}).encode()))


def long_contest(source: Path, systems: dict[str, Talker], peer: str) -> race.Contest:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "long.json.gz")
        write_long_documents(source, LONG_QUESTIONS, path)
        dialogues = read_dialogues(path)
        # A peer's time is the same for each question, so it answers one in each round.
        laps: dict[str, list[race.Lap]] = {name: [] for name in (*race.ROUTES, peer)}
        for first in range(0, len(dialogues), LONG_ROUND):
            for name, own in laps.items():
                count = 1 if name == peer else LONG_ROUND
                own += (race.timed(systems[name], each) for each in dialogues[first:][:count])
    costs = {name: race.total_ms(laps, len(own))[name] for name, own in laps.items()}
    return race.Contest("A question on 10,000 words", costs)


def contests(settings: common.Settings) -> Iterator[race.Contest]:
    paths = {name: settings.find(file) for name, (file, _) in SETS.items()}
    with all_systems(settings) as systems:
        for name, (_, count) in SETS.items():
            if not (path := paths[name]):
                continue
            dialogues = read_dialogues(path)
            sample = dialogues[:: len(dialogues) // count][:count]
            race.race(systems, dialogues[1:2], 1)
            laps = race.race(systems, sample, count // 4)
            costs = race.total_ms(laps, sum(len(each.questions) for each in sample))
            yield race.Contest(name, costs, accuracies(costs, path, settings.data))
        if source := paths["An XQuAD question"]:
            # A peer takes seconds for each question, so only the fastest runs.
            yield long_contest(source, systems, race.fastest_peer(costs))


def run(settings: common.Settings) -> None:
    race.report(contests(settings), settings.threads)
