"""Generated tiny models, in a folder that is the working directory of every test."""

import atexit
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
_scratch = tempfile.TemporaryDirectory()
atexit.register(_scratch.cleanup)
FOLDER = Path(_scratch.name).resolve()

subprocess.run([ROOT / "build/bin/write_test_model", FOLDER], check=True)
os.chdir(FOLDER)
for name in [name for name in os.environ if name.startswith("HF_")]:
    del os.environ[name]
os.environ.update(
    ASKWELL_CACHE=str(FOLDER / "cache"), HF_HOME=str(FOLDER / "hf"), HF_HUB_OFFLINE="1"
)

import askwell  # noqa: E402

ENTRIES = [
    askwell.FaqEntry(topic, f"About {topic}.", (f"{topic} please", f"my {topic}", f"any {topic}"))
    for topic in ("trains", "teeth")
]
DOCUMENTS = [
    askwell.Document("rail", "🚆 trains trains é B12 cafe", metadata={"kind": ["travel", "new"]}),
    askwell.Document("dentist", "teeth hurt Okafor", metadata={"kind": "health"}),
]
askwell.Faq.train(ENTRIES, encoder="topics", classifier="svm").save("faq.akw")
askwell.Index.build("kb.akw", documents=DOCUMENTS, encoder="topics")
