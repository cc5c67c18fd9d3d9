"""Each stated limit, just past it and just below it, under caps on memory and processor time."""

import gzip
import os
import zipfile

from harness import PROGRAM, ProgramTest

KIB, MIB, GIB = 1 << 10, 1 << 20, 1 << 30
# Stands in for the 4 GiB of max_file_bytes, wherever that much would have to be read.
FILE_BYTES = 8 * MIB
SMALL_FILES = ("--max-file-bytes", FILE_BYTES)

ASK = ("ask", "--model", "keywords", "--threads", 1)
EVAL = ("eval", "--model", "keywords", "--threads", 1)
INDEX = ("index", "--model", "topics", "--threads", 1, "--out", "kb.akw")
FAQ = ("faq", "train", "--vectoriser", "bow", "--classifier", "knn", "--threads", 1, "--out", "f")
SQUAD = """{"data": [{"paragraphs": [{"context": "B12", "qas": [
    {"id": "1", "question": "who?", "answers": []}]}]}], "x": %s}"""
POSTS = '<posts><row Id="1" PostTypeId="1" Body="%s"/></posts>'


def nested(depth):
    """Files that are nested `depth` deep, with the commands that read them."""
    lists = "[" * depth + "]" * depth
    page = "<div>" * depth + "<h2>Why?</h2>So.<h2>Who?</h2>Me."
    return (
        (EVAL, "set.json", SQUAD % lists),
        (
            FAQ,
            "faq.json",
            f'[{{"q": "Why?", "a": "So.", "x": {lists}}}, {{"q": "Who?", "a": "Me."}}]',
        ),
        (FAQ, "faq.yml", f"- {{q: 'Why?', a: So., x: {lists}}}\n- {{q: 'Who?', a: Me.}}"),
        (FAQ, "faq.html", page),
        (FAQ, "faq.md", "# Who?\nMe.\n# Why?\n" + ">" * depth + " So."),
        (INDEX, "page.html", page),
        (INDEX, "records.jsonl", f'{{"text": "soil", "x": {lists}}}'),
        (("forum",), "Posts.xml", "<posts>" + "<a>" * depth + "</a>" * depth + "</posts>"),
    )


class Limits(ProgramTest):
    def capped(self, *arguments, mib=64, seconds=2, **options):
        caps = ("prlimit", f"--data={mib * MIB}", f"--cpu={seconds}", "--core=0")
        return self.execute(*caps, PROGRAM, *arguments, **options)

    def refused(self, limit, *arguments, **options):
        self.assertIn(limit, self.capped(*arguments, status=1, **options).stderr)

    def sparse(self, name, size):
        os.truncate(self.folder / self.write(name, "soil " * 20_000), size)
        return name

    def bomb(self, name, start=b""):
        """A gigabyte, in a megabyte of gzip members."""
        return self.write(name, gzip.compress(start) + gzip.compress(b"a" * MIB) * 1024)

    def test_the_caps_bite(self):
        passage = self.write("p.txt", "." * (16 * MIB))
        self.refused("memory", *ASK, "--passage", passage, "who?")

    def test_max_passage_bytes(self):
        for past in self.sparse("p.txt", 16 * MIB + 1), self.bomb("p.gz"):
            self.refused("max_passage_bytes", *ASK, "--passage", past, "who?")
        # At worst each byte is a token.
        for unit in ".", "a":
            full = self.write("p.txt", "who B12 ".ljust(16 * MIB, unit))
            result = self.capped(*ASK, "--passage", full, "who?", mib=640, seconds=20)
            self.assertIn("B12", result.stdout)
        embed = ("embed", "--model", "topics", "--threads", 1)
        self.refused("max_passage_bytes", *embed, stdin="a" * (16 * MIB + 1), mib=128)
        self.capped(*embed, stdin="." * (16 * MIB), mib=640, seconds=20)

    def test_a_row_of_a_dump(self):
        self.refused(
            "max_passage_bytes", "forum", self.write("a.xml", POSTS % ("a" * 16 * MIB)), mib=192
        )
        self.capped("forum", self.write("a.xml", POSTS % ("a" * (16 * MIB - KIB))), mib=192)

    def test_max_question_bytes(self):
        ask = (*ASK, "--passage", self.write("p.txt", "B12"))
        self.refused("max_question_bytes", *ask, "?" * (64 * KIB + 1))
        self.assertIn("B12", self.capped(*ask, "?" * 64 * KIB).stdout)

    def test_max_file_bytes(self):
        for command, name in (EVAL, "a.json"), (FAQ, "a.csv"), (INDEX, "a.txt"):
            with self.subTest(name):
                self.refused("max_file_bytes", *command, self.sparse(name, 4 * GIB + 1))
                self.refused("max_file_bytes", *command, self.bomb(name + ".gz"), *SMALL_FILES)
        self.refused("max_file_bytes", "forum", self.bomb("a.xml.gz", b"<posts>"), *SMALL_FILES)
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(9):
                archive.writestr(f"{number}.csv", "a" * MIB)
        self.refused("max_file_bytes", *FAQ, "a.zip", *SMALL_FILES)

    def test_a_full_file_costs_a_multiple_of_its_size(self):
        def filled(start, unit, end=""):
            return start + unit * ((FILE_BYTES - KIB) // len(unit)) + end

        pairs = '[{"q": "Why?", "a": "So."}, {"q": "Who?", "a": "Me.", "x": ['
        for command, name, text, times in (
            (EVAL, "a.json", SQUAD % filled("[", "{},", "0]"), 48),
            (FAQ, "a.json", filled(pairs, "0,", "0]}]"), 160),
            (FAQ, "a.csv", filled("q,a\nWhy?,So.\n", "Who?,Me.\n"), 64),
            (INDEX, "a.txt", filled("", "trains teeth. "), 8),
            (INDEX, "a.md", filled("# A\n", "*a* [b "), 32),
            (INDEX, "a.html", filled("", "<p>a"), 160),
        ):
            with self.subTest(command=command[0], name=name):
                file = self.write(name, text)
                self.capped(*command, file, *SMALL_FILES, mib=times * FILE_BYTES // MIB, seconds=30)

    def test_max_nesting(self):
        for command, name, text in nested(1_000_000):
            with self.subTest(name):
                self.refused("max_nesting", *command, self.write(name, text), mib=128)
        for command, name, text in nested(120):
            with self.subTest(name):
                self.capped(*command, self.write(name, text))

    def test_aliases_and_entities_do_not_multiply(self):
        levels = [f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, 12)]
        aliases = self.write("a.yml", "\n".join(["a0: &a0 x", *levels]))
        self.refused("alias expansion", *FAQ, aliases)
        entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 12))
        dump = f'<!DOCTYPE posts [<!ENTITY e0 "x">{entities}]>' + POSTS % "&e11;"
        self.refused("DOCTYPE", "forum", self.write("a.xml", dump))

    def test_markup_does_not_multiply(self):
        long = "x" * 50_000
        for command, name, text, limit in (
            (INDEX, "copies.html", f'<p><b a="{long}">' + "<p>x" * 20_000, "markup expansion"),
            (FAQ, "copies.md", f"[a]: {long}\n\n# Why?\n" + "[a] " * 5000, "markup expansion"),
            (INDEX, "deep.html", "<li><dd>" * 50_000, "markup time"),
        ):
            with self.subTest(name):
                self.refused(limit, *command, self.write(name, text), mib=256, seconds=5)

    def test_max_faq_entries(self):
        def entries(count):
            return self.write("a.csv", "q,a\n" + "".join(f"q{n}?,a{n}\n" for n in range(count)))

        self.refused("max_faq_entries", *FAQ, entries(10_001))
        self.capped(*FAQ, entries(10_000), mib=512, seconds=30)
