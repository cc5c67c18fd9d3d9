"""askwell.h against the committed list, the reference and the library's symbols."""

import re
import shutil

from harness import BUILD, ROOT, ProgramTest

FILES = ("capi/askwell.h", "capi/abi.txt", "docs/c-reference.md")
POOL_END = "} askwell_pool_options;"
COUNT = "/* [plain; shared] */\nASKWELL_API size_t askwell_tokens_count("
LAST = "#ifdef __cplusplus\n}"


class Header(ProgramTest):
    def plant(self, old, new):
        for name in FILES:
            (self.folder / name).parent.mkdir(exist_ok=True)
            shutil.copy(ROOT / name, self.folder / name)
        header = (ROOT / FILES[0]).read_text()
        self.assertEqual(header.count(old), 1)
        self.write(FILES[0], header.replace(old, new))

    def tool(self, *arguments, status=0):
        command = (ROOT / "scripts/c-interface", "--root", self.folder, *arguments)
        return self.execute(*command, status=status).stderr

    def test_the_list_and_the_reference_are_current(self):
        self.execute(ROOT / "scripts/c-interface", "--check")

    def test_only_the_listed_functions_are_exported(self):
        listing = self.execute("nm", "-D", "--defined-only", BUILD / "lib/libaskwell.so").stdout
        listed = re.findall(r"(?m)^function (\w+)", (ROOT / "capi/abi.txt").read_text())
        self.assertCountEqual([line.split()[-1] for line in listing.splitlines()], listed)

    def test_a_break_or_a_missing_rule_is_refused(self):
        for old, new, message in (
            ("askwell_tokens_count(", "askwell_tokens_size(", "is gone"),
            (COUNT, COUNT.replace("size_t", "int32_t"), "is `int32_t("),
            ("ASKWELL_BUSY = 11", "ASKWELL_BUSY = 12", "was `11`, is `12`"),
            ("NO_VERSION ((size_t)-1)", "NO_VERSION 0", "macro ASKWELL_NO_VERSION"),
            ("typedef int32_t askwell_status", "typedef uint32_t askwell_status", "uint32_t"),
            ("size_t done, size_t total);", "size_t done);", "type askwell_progress"),
            ("size_t refused;", "double refused;", "is `double refused"),
            ("size_t running;", "size_t first;\nsize_t running;", "size_t running at 16"),
            ("size_t utterance; /* From 0", "float gap;\nsize_t utterance; /*", "float gap at 36"),
            ("} askwell_query;", "size_t more;\n} askwell_query;", "3 fields in 40 bytes"),
            (POOL_END, "int32_t more;\n" + POOL_END, "4 bytes of padding"),
            (POOL_END, "size_t more[2];\n" + POOL_END, "cannot read"),
            (COUNT, COUNT.split("\n")[1], "must start with [ownership; threads]"),
            (COUNT, COUNT.replace("; shared", ""), "must start with [ownership; threads]"),
            (COUNT, COUNT.replace("plain", "new"), "ownership must be plain"),
            (COUNT, COUNT.replace("shared", "sole tokens"), "not const"),
        ):
            with self.subTest(new):
                self.plant(old, new)
                self.assertIn(message, self.tool(status=1))
                self.assertEqual(
                    (self.folder / FILES[1]).read_text(), (ROOT / FILES[1]).read_text()
                )

    def test_an_addition_fails_the_check_until_it_is_listed(self):
        function = "/* [plain; shared] */\nASKWELL_API void askwell_more(void);\n\n"
        for old, new, stale in (
            (POOL_END, "size_t more;\n" + POOL_END, "abi.txt"),
            (LAST, function + LAST, "abi.txt"),
            (COUNT, COUNT.replace("] ", "] More. "), "c-reference.md"),
        ):
            with self.subTest(new):
                self.plant(old, new)
                self.assertIn(f"{stale} is out of date", self.tool("--check", status=1))
                self.tool()
                self.tool("--check")
