"""How often askwell.pipeline gives the answer of transformers 5.2."""

import time

import askwell
from harness import common, pipeline_reference


def compare(model: str, questions: list[common.Question], dtype: str, threads: int) -> list[str]:
    folder = common.pull(model)
    examples = [{"question": each.text, "context": each.passage} for each in questions]
    theirs = pipeline_reference.answers(folder, examples, {})
    oracle = askwell.pipeline("question-answering", folder, dtype=dtype, threads=threads)
    start = time.perf_counter()
    pairs = list(zip(oracle(examples), theirs, strict=True))
    milliseconds = 1000 * (time.perf_counter() - start) / len(pairs)
    same_text = [(a, b) for a, b in pairs if a["answer"] == b["answer"]]
    same_place = sum((a["start"], a["end"]) == (b["start"], b["end"]) for a, b in same_text)
    return [
        f"{len(same_text)} ({len(same_text) / len(pairs):.1%})",
        f"{same_place} ({same_place / len(pairs):.1%})",
        f"{max(abs(a['score'] - b['score']) for a, b in same_text):.1e}",
        f"{milliseconds:.0f}",
    ]


def run(settings: common.Settings) -> None:
    if not (path := settings.find("xquad/en.json.gz")):
        return
    questions = common.read_squad(path)
    common.print_table(
        f"`pipeline` against transformers 5.2 in fp32, on {len(questions)} questions of xquad/en",
        ["Precision", "Same answer", "Same offsets too", "Largest gap in score", "ms a question"],
        (
            [dtype, *compare(common.DISTILBERT, questions, dtype, settings.threads)]
            for dtype in ("float32", "int8")
        ),
    )
