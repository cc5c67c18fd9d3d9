"""Each peer trained on labelled questions, as a function from questions to labels."""

import csv
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
from model2vec import StaticModel
from model2vec.distill import distill
from sklearn.linear_model import LogisticRegression

from harness import common, peers, race, runtimes
from harness.peer_embedder import PeerEmbedder

Classifier = Callable[[Sequence[str]], list[str]]
Embed = Callable[[Sequence[str]], common.Floats]


def read_rows(path: Path) -> tuple[list[str], list[str]]:
    with path.open(newline="") as file:
        _, *rows = csv.reader(file)
    return [" ".join(row[0].split()) for row in rows], [row[1] for row in rows]


def fit_head(embed: Embed, train: Path) -> Any:
    texts, labels = read_rows(train)
    return LogisticRegression(C=50, max_iter=300).fit(embed(texts), labels)


def classify(embed: Embed, head: Any, questions: Sequence[str]) -> list[str]:
    # Not `predict`, whose checks take longer than a small model does.
    scores = np.einsum("qd,ld->ql", embed(questions), head.coef_) + head.intercept_
    return list(head.classes_[scores.argmax(1)])


def embedder(runtime: str, data: Path | None, threads: int) -> Embed:
    folder = peers.export(common.MPNET, data)
    return PeerEmbedder(folder, runtimes.load(runtime, folder, threads)).embed


@cache
def encoder_head(runtime: str, train: Path, data: Path | None) -> Any:
    """Fitted to the runtime's own embeddings, which makes up for some of its rounding."""
    return fit_head(embedder(runtime, data, common.CORES), train)


@cache
def static_vectors(train: Path) -> Classifier:
    folder = Path(sys.prefix, "exports", f"model2vec-{Path(common.pull(common.MPNET)).name}")
    if not folder.exists():
        distill(common.pull(common.MPNET), device="cpu").save_pretrained(folder)
    model = StaticModel.from_pretrained(folder, quantize_to="float32")
    embed: Embed = partial(model.encode, use_multiprocessing=False)
    return partial(classify, embed, fit_head(embed, train))


@cache
def word_vectors(train: Path) -> Classifier:
    def plain(text: str) -> str:
        return text.lower().translate({ord(mark): f" {mark} " for mark in "?.,!"})

    rows = list(zip(*read_rows(train), strict=True))
    with tempfile.NamedTemporaryFile("w") as file:
        for row in np.random.default_rng(0).permutation(len(rows)):
            print(f"__label__{rows[row][1]} {plain(rows[row][0])}", file=file, flush=True)
        options = {"epoch": 50, "lr": 1.0, "wordNgrams": 2, "minn": 3, "maxn": 5, "bucket": 200_000}
        model = fasttext.train_supervised(file.name, thread=1, verbose=0, **options)
    return lambda questions: [
        labels[0].removeprefix("__label__")
        for labels in model.predict([plain(question) for question in questions])[0]
    ]


def fastest_runtime(train: Path, settings: common.Settings) -> str:
    """At single questions. Fitting a head takes minutes, so only that runtime gets one."""
    names = runtimes.available(peers.export(common.MPNET, settings.data))
    systems = {name: embedder(name, settings.data, settings.threads) for name in names}
    costs = race.total_ms(race.race(systems, [[text] for text in read_rows(train)[0][::250]], 10))
    common.print_table(
        "Embedding questions", ["Runtime", "ms"], ((n, race.figure(ms)) for n, ms in costs.items())
    )
    return race.fastest_peer(costs)


def load_all(train: Path, settings: common.Settings) -> dict[str, Classifier]:
    name = fastest_runtime(train, settings)
    embed = embedder(name, settings.data, settings.threads)
    return {
        name: partial(classify, embed, encoder_head(name, train, settings.data)),
        "model2vec": static_vectors(train),
        "fastText": word_vectors(train),
    }
