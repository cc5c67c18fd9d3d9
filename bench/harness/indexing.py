"""From a file of passages to a file of their vectors. Only askwell also indexes their words."""

import json
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import askwell
from harness import common, native, peers, race
from harness.peer_embedder import PeerEmbedder

SOURCES = ["squad/dev-v2.0-half.json.gz", *(f"doqa/cooking-{p}.json.gz" for p in ("train", "test"))]
WORDS = (25, 55)
TRIAL, PASSAGES = 200, 10_000
COSINE_TOLERANCE = 0.02


def cut_passages(paths: list[Path]) -> list[str]:
    """Distinct runs of words, which overlap, since the data sets have too few."""
    texts = dict.fromkeys(q.passage for path in paths for q in common.read_squad(path))
    words = " ".join(texts).split()
    random = np.random.default_rng(0)
    starts = random.choice(len(words) - WORDS[1], PASSAGES, replace=False)
    return [" ".join(words[start : start + random.integers(*WORDS)]) for start in starts]


def index_with_peer(embedder: PeerEmbedder, source: Path, out: Path) -> None:
    texts = [json.loads(line)["text"] for line in source.read_text().splitlines()]
    np.save(out, embedder.embed(texts))


def index_afresh(folder: Path, build: Callable[[Path, Path], object], texts: list[str]) -> race.Lap:
    source, out = folder / "passages.jsonl", folder / "index.akw"
    source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    out.unlink(missing_ok=True)
    return race.timed(build, source, out)


def contests(settings: common.Settings, whole: bool = False) -> Iterator[race.Contest]:
    paths = [path for name in SOURCES if (path := settings.find(name))]
    if len(paths) < len(SOURCES):
        return
    threads, texts = settings.threads, cut_passages(paths)
    folder = peers.export(common.MPNET, settings.data)
    rivals = {
        name: PeerEmbedder(folder, run) for name, run in peers.load_all(folder, threads).items()
    }
    vectors = {name: peer.embed(texts[-50:]) for name, peer in rivals.items()}
    vectors["C"] = native.Embedder(native.load_model(common.MPNET), threads).embed(texts[-50:])
    exact = vectors["ONNX Runtime fp32"]
    cosines = {name: float(common.cosines(own, exact).mean()) for name, own in vectors.items()}
    builders: dict[str, Callable[[Path, Path], object]] = {
        "C": partial(native.build_index, threads),
        "Python": lambda source, out: askwell.Index.build(out, [source], threads=threads),
        "command line": lambda source, out: common.askwell(
            "index", source, "--out", out, "--threads", threads
        ),
        **{name: partial(index_with_peer, peer) for name, peer in rivals.items()},
    }
    with tempfile.TemporaryDirectory() as scratch:
        systems = {
            name: partial(index_afresh, Path(scratch), run) for name, run in builders.items()
        }
        costs = race.total_ms(race.race(systems, [texts[:TRIAL]], 1))
        trial = race.Contest(f"Indexing {TRIAL} passages", costs, cosines, COSINE_TOLERANCE)
        yield trial
        if not whole:
            return
        finalists = {name: systems[name] for name in ("C", trial.rival)}
        costs = race.total_ms(race.race(finalists, [texts], 1), 1000)
        yield race.Contest(f"Indexing {PASSAGES:,} passages", costs, cosines, COSINE_TOLERANCE, "s")


def run(settings: common.Settings) -> None:
    race.report(contests(settings, whole=True), settings.threads)
