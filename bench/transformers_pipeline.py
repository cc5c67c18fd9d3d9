"""Prints what transformers' own pipeline answers. It needs transformers 5.2, the last to have it.

Standard input is one JSON object: the model, the call's options, and the examples.
"""

import json
import sys

# Another peer installs a version of this optional package that transformers 5.2 fails on.
sys.modules["kernels"] = None  # type: ignore[assignment]

import transformers  # noqa: E402

job = json.load(sys.stdin)
oracle = transformers.pipeline("question-answering", model=job["model"], dtype="float32")
json.dump([oracle(**example, **job["options"]) for example in job["examples"]], sys.stdout)
