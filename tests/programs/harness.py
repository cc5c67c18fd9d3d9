"""Runs the built programs, each test case in a folder of its own."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ASKWELL_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/askwell"


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("HF_")} | {
            "ASKWELL_CACHE": str(self.folder / "cache"),
            "HF_HOME": str(self.folder / "hf"),
            "HF_HUB_OFFLINE": "1",
        }
        self.execute(BUILD / "bin/write_test_model", self.folder)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def execute(self, *command, stdin="", status=0):
        result = subprocess.run(
            [str(part) for part in command],
            input=stdin,
            capture_output=True,
            cwd=self.folder,
            env=self.environment,
            encoding="utf-8",
            errors="surrogateescape",
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def run_program(self, *arguments, stdin=""):
        return self.execute(PROGRAM, *arguments, stdin=stdin)

    def records(self, *arguments, stdin=""):
        output = self.run_program(*arguments, "--json", stdin=stdin).stdout
        return [json.loads(line) for line in output.split("\n")[:-1]]

    def fails(self, *arguments, saying, status=1, stdin=""):
        result = self.execute(PROGRAM, *arguments, stdin=stdin, status=status)
        self.assertIn(saying, result.stderr)
        return result
