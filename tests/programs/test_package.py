"""An installed copy, moved elsewhere, as its users link it."""

from harness import BUILD, ROOT, ProgramTest


class Package(ProgramTest):
    def test_the_examples_build_against_it_and_run(self):
        self.execute("cmake", "--install", BUILD, "--prefix", self.folder / "staged")
        prefix = (self.folder / "staged").rename(self.folder / "moved")
        self.execute(
            "cmake",
            "-G",
            "Ninja",
            "-S",
            ROOT / "examples",
            "-B",
            "out",
            f"-DCMAKE_PREFIX_PATH={prefix}",
        )
        self.execute("cmake", "--build", "out")
        libraries = next(prefix.rglob("libaskwell.so")).parent
        self.environment |= {
            "PKG_CONFIG_PATH": str(libraries / "pkgconfig"),
            "LD_LIBRARY_PATH": str(libraries),
        }
        flags = self.execute("pkg-config", "--cflags", "--libs", "askwell").stdout.split()
        strict = ("-std=c99", "-pedantic", "-Wall", "-Werror")
        self.execute("cc", *strict, ROOT / "examples/ask.c", *flags, "-o", "out/ask_pkg_config")
        for name in ("ask_c", "ask_cpp", "ask_pkg_config"):
            example = self.folder / "out" / name
            self.assertEqual(self.execute(example, "keywords", "Gate B12.", "?").stdout, "B12\n")
            self.assertIn("span head", self.execute(example, "encoder", "a", "?", status=1).stderr)
        replies = self.execute("out/chat_cpp", "talking", "Okafor", "who?", "who else?").stdout
        self.assertEqual(replies, "Yes. Okafor\nNo answer.\n")
        data = ROOT / "examples/faq.csv"
        self.execute(
            prefix / "bin/askwell",
            "faq",
            "train",
            data,
            "--out",
            "faq.akw",
            "--vectoriser",
            "tfidf",
        )
        for name, faq in (("faq_c", "faq.akw"), ("faq_cpp", data)):
            self.assertIn(
                "cargo bicycle", self.execute(f"out/{name}", faq, "do you deliver").stdout
            )
