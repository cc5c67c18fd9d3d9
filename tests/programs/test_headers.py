"""Each public header compiles with no other before it."""

import re

from harness import ROOT, ProgramTest

INCLUDE = ROOT / "include"
COMPILE = ("c++", "-std=c++20", "-Werror", "-Winvalid-pch", "-I", INCLUDE)


class Headers(ProgramTest):
    def test_each_includes_the_askwell_headers_that_it_uses(self):
        headers = sorted(INCLUDE.rglob("*.hpp"))
        self.assertIn(INCLUDE / "askwell/askwell.hpp", headers)
        # Other libraries' headers take most of the time, so they are compiled once. That hides a
        # missing one, which `packaging/check headers` finds.
        foreign = {
            line
            for header in headers
            for line in re.findall(r"^#include <(?:\w+|fmt/.*)>$", header.read_text(), re.MULTILINE)
        }
        self.write("foreign.hpp", "\n".join(sorted(foreign)))
        self.execute(*COMPILE, "foreign.hpp")
        self.write("empty.cpp", "")
        for header in headers:
            with self.subTest(header.name):
                included = ("-include", "foreign.hpp", "-include", header)
                self.execute(*COMPILE, "-fsyntax-only", *included, "empty.cpp")
