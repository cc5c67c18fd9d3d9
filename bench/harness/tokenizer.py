"""Tokenizing on one thread, with ids and offsets, each called from Python."""

from functools import partial
from typing import Any

from harness import common, native, peers

MODELS = {
    "cased": common.DISTILBERT,
    "uncased": common.MINILM,
    "BPE": common.ROBERTA,
}


def encode_each(tokenizer: Any, texts: list[str]) -> None:
    for text in texts:
        tokenizer.encode(text)


def run(settings: common.Settings) -> None:
    corpora = {"English": common.paragraphs(settings)}
    for language, name in (("German", "de"), ("Chinese", "zh")):
        if path := settings.find(f"xquad/{name}.json.gz"):
            corpora[language] = list(dict.fromkeys(q.passage for q in common.read_squad(path)))
    rows = []
    for case, model in MODELS.items():
        folder = common.pull(model)
        ours, theirs = native.Tokenizer(folder), peers.load_tokenizer(folder)
        for language, texts in corpora.items():
            times = common.median_ms(
                {
                    "ours": partial(encode_each, ours, texts),
                    "theirs": partial(theirs.encode_batch, texts, add_special_tokens=False),
                },
                rounds=3,
            )
            kilobytes = sum(len(text.encode()) for text in texts) / 1000
            speeds = [f"{kilobytes / times[system]:.1f}" for system in ("ours", "theirs")]
            rows.append([f"{language}, {case}", *speeds, f"{times['theirs'] / times['ours']:.1f}x"])
    common.print_table("Tokenizer, MB/s", ["Paragraphs", "askwell", "tokenizers", "Ratio"], rows)
