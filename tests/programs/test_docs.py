"""Runs the docs' snippets, each page in a folder of its own, on the default models."""

import os
import re
import shutil
import signal
import socket
import subprocess
from contextlib import suppress

from harness import BUILD, ROOT, ProgramTest
from snippets import BLOCK, PAGES, snippets


def anchors(page):
    headings = re.findall(r"^#+ (.+)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Docs(ProgramTest):
    def setUp(self):
        super().setUp()
        self.environment = os.environ | {"PATH": f"{BUILD / 'bin'}:{os.environ['PATH']}"}

    def run_shell(self, blocks):
        """A page's blocks are one script, and a server that it starts is stopped at its end."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            script = "".join(blocks).replace("8080", str(probe.getsockname()[1]))
        with (
            (self.folder / "shell.log").open("w+") as log,
            subprocess.Popen(
                ["bash", "-euo", "pipefail", "-c", script],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            ) as shell,
        ):
            status = shell.wait()
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)
            log.seek(0)
            self.assertEqual(status, 0, log.read())

    def run_console(self, transcript):
        """After "$" comes a command, and after ">" what is typed. Any other line is its output."""
        for part in re.split(r"^\$ ", transcript, flags=re.MULTILINE)[1:]:
            command, *lines = part.splitlines(keepends=True)
            typed = "".join(line[2:] for line in lines if line.startswith("> "))
            shown = "".join(line for line in lines if not line.startswith("> "))
            output = self.execute("bash", "-c", command, stdin=typed).stdout
            self.assertEqual(output if shown else "", shown)

    def run_c(self, code):
        flags = ("-std=c99", "-Wall", "-Werror", f"-I{ROOT / 'capi'}", f"-L{BUILD / 'lib'}")
        linking = ("-laskwell", f"-Wl,-rpath,{BUILD / 'lib'}", "-o", "snippet")
        self.execute("cc", *flags, self.write("snippet.c", code), *linking)
        self.execute("./snippet")

    def run_page(self, page):
        found = list(snippets(page))
        for snippet in found:
            with self.subTest(snippet.name):
                if snippet.file:
                    (self.folder / snippet.file).parent.mkdir(parents=True, exist_ok=True)
                    self.write(snippet.file, snippet.code)
                elif snippet.language == "console":
                    self.run_console(snippet.code)
                elif snippet.language == "cpp":
                    self.execute(BUILD / "bin/doc_snippets", snippet.name)
                elif snippet.language == "c":
                    self.run_c(snippet.code)
        with self.subTest(page.name):
            if blocks := [snippet.code for snippet in found if snippet.language == "sh"]:
                self.run_shell(blocks)
            if blocks := [snippet.code for snippet in found if snippet.language == "python"]:
                self.execute(self.python, self.write("snippet.py", "\n".join(blocks)))

    def test_every_snippet_runs(self):
        needs = ROOT / "bindings/python/requirements.txt"
        self.python = (
            self.execute(ROOT / "scripts/python-env", "python", needs).stdout.strip()
            + "/bin/python"
        )
        staged = self.execute(ROOT / "scripts/stage-python", self.python).stdout.strip()
        self.environment |= {"PYTHONPATH": staged, "PYTHONDONTWRITEBYTECODE": "1"}
        top, self.folder = self.folder, self.folder / "start"
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        (self.folder / "build").symlink_to(BUILD)
        self.run_program("pull", "askwell:reader")
        self.run_program("pull", "sentence-transformers/all-MiniLM-L6-v2")
        # Later pages use the two files that the README makes.
        self.run_page(PAGES[0])
        for page in PAGES[1:]:
            self.folder = shutil.copytree(top / "start", top / page.name, symlinks=True)
            self.run_page(page)

    def test_every_link_leads_somewhere(self):
        for page in (*PAGES, ROOT / "CHANGELOG.md"):
            text = re.sub(r"`[^`\n]*`", "", BLOCK.sub("", page.read_text()))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))
