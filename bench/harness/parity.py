"""Whether askwell computes what Hugging Face's libraries do. Exits with an error if not."""

import json
import random
import sys
import tempfile
import unicodedata
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
import torch
import transformers
from sentence_transformers import SentenceTransformer

from harness import common, native, peers

MULTILINGUAL = "sentence-transformers/distiluse-base-multilingual-cased-v2"
TOLERANCE = 1e-3


def random_texts() -> Iterator[str]:
    """Every code point in a word, then seeded mixtures that are rich in marks and controls."""
    everything = [chr(c) for c in range(sys.maxunicode + 1) if not 0xD800 <= c < 0xE000]
    for first in range(0, len(everything), 256):
        yield " ".join(f"a{c}b {c}" for c in everything[first : first + 256])
    assigned = [c for c in everything if unicodedata.category(c) not in ("Cn", "Co", "Lo")]
    pools = [
        everything,
        assigned,
        everything[:128],
        everything[:0x2100],
        [c for c in assigned if unicodedata.combining(c)],
        [c for c in assigned if unicodedata.category(c) == "Mc" and unicodedata.combining(c)],
        [c for c in everything if unicodedata.decomposition(c)],
        [" ", "  ", "\n", "\r\n", "\t", "\xa0", "'", "'s", "'ll", "'T", "12", "."],
        ["the", "Un", "believ", "able", " ", " ", "卡", "환", "İ", "ß", "Σ", "\u200b", "x" * 49],
    ]
    generator = random.Random(1)
    for _ in range(50_000):
        mixed = [pools[-1], *generator.sample(pools, 3)]
        length = generator.randint(1, 24)
        yield "".join(generator.choice(generator.choice(mixed)) for _ in range(length))


def differing_texts(folder: str, texts: list[str]) -> int:
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    results = common.askwell("tokenize", "--model", folder, "--jsonl", stdin=lines)
    expected = peers.load_tokenizer(folder).encode_batch(texts, add_special_tokens=False)
    differing = 0
    for text, ours, theirs in zip(texts, results, expected, strict=True):
        byte = [0, *accumulate(len(character.encode()) for character in text)]
        offsets = [[byte[start], byte[end]] for start, end in theirs.offsets]
        if (ours["ids"], ours["offsets"]) != (theirs.ids, offsets):
            differing += 1
            if differing <= 3:
                print(f"differs: {text[:200]!a}", file=sys.stderr)
    return differing


def check_tokens(settings: common.Settings) -> bool:
    texts = list(random_texts())
    for language in ("en", "de", "zh"):
        if path := settings.find(f"xquad/{language}.json.gz"):
            questions = common.read_squad(path)
            texts += dict.fromkeys(text for q in questions for text in (q.passage, q.text))
    models = (common.DISTILBERT, common.MINILM, common.BERT, MULTILINGUAL, common.ROBERTA)
    counts = {model: differing_texts(common.pull(model), texts) for model in models}
    title = f"Token ids and offsets, over {len(texts)} texts"
    common.print_table(title, ["Vocabulary", "Texts that differ"], counts.items())
    return not any(counts.values())


def save_electra(folder: str) -> None:
    """ELECTRA-small's shape, with seeded weights large enough for attention to matter."""
    torch.manual_seed(0)
    config = transformers.ElectraConfig(initializer_range=0.08)
    transformers.ElectraForQuestionAnswering(config).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(common.pull(common.MINILM)).save_pretrained(folder)


def largest_error(folder: str, texts: list[str], threads: int) -> float:
    """Over the [CLS] vector and the mean and maximum of all token vectors."""
    model = transformers.AutoModel.from_pretrained(folder).eval()
    tokenizer = peers.load_tokenizer(folder)
    with torch.inference_mode():
        states = [model(torch.tensor([tokenizer.encode(t).ids]))[0][0].numpy() for t in texts]
    expected = {
        "cls": [state[0] for state in states],
        "mean": [state.mean(0) for state in states],
        "max": [state.max(0) for state in states],
    }
    ours = native.load_model(folder, "fp32")
    return max(
        float(np.abs(native.Embedder(ours, threads, pooling).embed(texts) - vectors).max())
        for pooling, vectors in expected.items()
    )


def check_outputs(settings: common.Settings) -> bool:
    prose = common.paragraphs(settings)[:48]
    texts = [text[: 20 + 14 * i] for i, text in enumerate(prose)]
    rows = []
    passed = True
    with tempfile.TemporaryDirectory() as electra:
        save_electra(electra)
        readers = {
            name: common.pull(name) for name in (common.BERT, common.DISTILBERT, common.ROBERTA)
        }
        embedders = (common.MINILM, "intfloat/e5-small-v2", common.MPNET, MULTILINGUAL)
        folders = {**readers, "ELECTRA, random": electra, **{n: common.pull(n) for n in embedders}}
        for name, folder in folders.items():
            fp32, int8 = (
                native.Embedder(native.load_model(folder, p), settings.threads).embed(texts)
                for p in ("fp32", "int8")
            )
            error = 0.0 if name == MULTILINGUAL else largest_error(folder, texts, settings.threads)
            if name in embedders:
                reference = SentenceTransformer(folder, device="cpu").encode(texts)
                error = max(error, float(np.abs(fp32 - reference).max()))
            cosines = common.cosines(fp32, int8)
            rows.append([name, f"{error:.1e}", f"{cosines.mean():.4f}", f"{cosines.min():.4f}"])
            # Random weights amplify rounding as trained ones do not, so they test fp32 alone.
            passed &= error < TOLERANCE and (folder == electra or float(cosines.mean()) >= 0.995)
    header = ["Model", "Largest fp32 error", "int8 cosine, mean", "lowest"]
    common.print_table("Outputs", header, rows)
    return passed


def run(settings: common.Settings) -> None:
    if not all([check_tokens(settings), check_outputs(settings)]):
        sys.exit("askwell differs from the reference")
