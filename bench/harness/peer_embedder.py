"""The glue that makes a peer embed texts."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from harness import runtimes

MAX_TOKENS = 384
BATCH_TOKENS = 1024


class PeerEmbedder:
    def __init__(self, folder: Path, encode: runtimes.Encoder) -> None:
        self.encode = encode
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(MAX_TOKENS)

    def embed(self, texts: Sequence[str]) -> runtimes.Floats:
        """A batch holds texts of one length, so there is no padding and no mask."""
        tokens = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(list(texts))]
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            by_length[len(ids)].append(row)
        order, parts = [], []
        for length, rows in by_length.items():
            step = BATCH_TOKENS // length
            for first in range(0, len(rows), step):
                batch = np.array([tokens[row] for row in rows[first : first + step]], np.int32)
                parts.append(self.encode(batch, np.zeros_like(batch)).mean(1))
            order += rows
        vectors = np.concatenate(parts)[np.argsort(order)]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
