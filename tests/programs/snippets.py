"""Finds the code in the docs. As a program, it writes their C++ to one file, for the build."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT

BLOCK = re.compile(r"^(?:<!-- saved as (\S+) -->\n)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
INCLUDE = re.compile(r"^#include .*\n", re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@dataclass
class Snippet:
    name: str
    file: str | None
    language: str
    code: str


def snippets(page):
    text = page.read_text()
    for block in BLOCK.finditer(text):
        line = text.count("\n", 0, block.start()) + 1
        yield Snippet(f"{page.name}:{line}", *block.groups())


def cpp_program():
    """Its argument names the snippet to run. One without a `main` is the body of one."""
    includes, definitions, calls = ["#include <string_view>\n"], [], []
    for snippet in (s for page in PAGES for s in snippets(page) if s.language == "cpp"):
        includes += INCLUDE.findall(snippet.code)
        code, space = INCLUDE.sub("", snippet.code), f"snippet_{len(calls)}"
        code = (
            code.replace("int main()", "void run()")
            if "int main()" in code
            else f"void run() {{\n{code}}}\n"
        )
        definitions.append(f"namespace {space} {{\n{code}}}\n")
        calls.append(
            f'if (std::string_view(argv[1]) == "{snippet.name}") return {space}::run(), 0;\n'
        )
    return "".join(
        [*includes, *definitions, "int main(int, char** argv) {\n", *calls, "return 2;\n}\n"]
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(cpp_program())
