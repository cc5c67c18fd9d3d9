"""The glue that makes a peer read as askwell's default reader does, history included.

As a program it takes RUNTIME FOLDER THREADS PASSAGE, and answers each line of standard input.
"""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from harness import runtimes

WINDOW, OVERLAP, QUESTION_TOKENS = 384, 128, 64
START, SEPARATOR = 0, 2
MARKS, CONSENSUS = 32, 32


@dataclass(frozen=True)
class Turn:
    question: list[int]
    answer: tuple[int, int] | None  # Tokens of the passage.


def prompt_of(question: list[int], history: Sequence[Turn]) -> tuple[list[int], list[int]]:
    """Ids and types. A type is a pair of the marks of askwell/reader/marks.hpp."""
    turn = 7 + min(len(history), 5) if history else 0
    ids = question[:QUESTION_TOKENS]
    kinds = [turn] * len(ids)
    for age, earlier in enumerate(history[::-1][:3]):
        kept = earlier.question[: QUESTION_TOKENS - len(ids)]
        mark = (6 if age else 4) + (earlier.answer is None)
        ids, kinds = kept + ids, [MARKS * mark] * len(kept) + kinds
    return [START, *ids, SEPARATOR, SEPARATOR], [turn, *kinds, 0, 0]


def passage_kinds(tokens: int, history: Sequence[Turn]) -> runtimes.Ids:
    kinds = np.zeros(tokens, np.int32)
    quoted = [(age, turn.answer) for age, turn in enumerate(history[::-1][:6]) if turn.answer]
    for age, (begin, end) in reversed(quoted):
        kinds[begin:end] = MARKS * (1 + min(age, 2))
    if quoted:
        ahead = np.arange(tokens) - quoted[0][1][1]
        steps = np.frexp(np.where(ahead < 0, ~ahead, ahead) // 8)[1]
        kinds += 13 + 7 * (ahead < 0) + np.minimum(steps, 6)
    return kinds


def best_by_consensus(spans: NDArray[Any], margins: NDArray[Any]) -> tuple[int, float]:
    begins, ends = spans.T
    shared = np.minimum(ends[:, None], ends) - np.maximum(begins[:, None], begins)
    overlaps = 2 * shared.clip(0) / ((ends - begins)[:, None] + (ends - begins))
    odds = overlaps @ np.exp(margins - margins.max())
    return int(odds.argmax()), float(margins.max() + np.log(odds.max()))


class PeerReader:
    def __init__(self, folder: Path, encode: runtimes.Encoder) -> None:
        self.encode = encode
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.head = dict(np.load(folder / "head.npz"))
        self.settings = json.loads((folder / "askwell.json").read_text())
        self.tokenize = lru_cache(1)(self._tokenize)

    def _tokenize(self, passage: str) -> tuple[runtimes.Ids, list[tuple[int, int]]]:
        encoding = self.tokenizer.encode(passage, add_special_tokens=False)
        return np.array(encoding.ids, np.int32), encoding.offsets

    def read_window(self, ids: NDArray[Any], kinds: NDArray[Any], first: int) -> NDArray[Any]:
        """For each start and length, by how much the span beats "no answer"."""
        hidden = self.encode(ids[None].astype(np.int32), kinds[None].astype(np.int32))[0]
        # einsum, because BLAS would wake threads that then spin against the runtime's.
        starts, ends = np.einsum("th,kh->kt", hidden, self.head["weight"])
        longest = self.settings["max_answer_tokens"]
        later = np.concatenate([ends[first:-1], np.full(longest - 1, -np.inf, np.float32)])
        spans = starts[first:-1, None] + np.lib.stride_tricks.sliding_window_view(later, longest)
        return np.asarray(spans - starts[0] - ends[0])

    def ask(self, question: str, passage: str, history: list[Turn]) -> str:
        ids, offsets = self.tokenize(passage)
        asked = self.tokenizer.encode(question, add_special_tokens=False).ids
        prompt, prompt_kinds = prompt_of(asked, history)
        kinds = passage_kinds(len(ids), history)
        room = WINDOW - len(prompt) - 1
        judged = []
        for begin in range(0, max(len(ids) - OVERLAP, 1), room - OVERLAP):
            margins = self.read_window(
                np.concatenate([prompt, ids[begin : begin + room], [SEPARATOR]]),
                np.concatenate([prompt_kinds, kinds[begin : begin + room], [0]]),
                len(prompt),
            )
            last = len(margins) if begin + room >= len(ids) else room - OVERLAP // 2
            judged.append(margins[OVERLAP // 2 if begin else 0 : last])
        margins = np.concatenate(judged)
        top = np.argpartition(margins.ravel(), -CONSENSUS)[-CONSENSUS:]
        begins, lengths = np.divmod(top, margins.shape[1])
        spans = np.stack([begins, begins + lengths + 1], 1)
        best, margin = best_by_consensus(spans, margins.ravel()[top])
        begin, end = spans[best]
        found = margin >= self.settings["no_answer_margin"]
        history.append(Turn(asked, (begin, end) if found else None))
        if not found:
            return ""
        first, last = offsets[begin][0], offsets[end - 1][1]
        while first > 0 and passage[first - 1 : first + 1].isalnum():
            first -= 1
        while last < len(passage) and passage[last - 1 : last + 1].isalnum():
            last += 1
        return passage[first:last]

    def converse(self, questions: Sequence[str], passage: str) -> list[str]:
        history: list[Turn] = []
        return [self.ask(question, passage, history) for question in questions]


if __name__ == "__main__":
    runtime, exported, threads, path = sys.argv[1:]
    reader = PeerReader(Path(exported), runtimes.load(runtime, Path(exported), int(threads)))
    for line in sys.stdin:
        print(json.dumps(reader.ask(line.strip(), Path(path).read_text(), [])), flush=True)
