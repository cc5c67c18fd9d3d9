"""The examples in other languages, built and run as docs/c.md says."""

from harness import BUILD, ROOT, ProgramTest

LIBRARIES = BUILD / "lib"


class Languages(ProgramTest):
    def check(self, *program):
        self.environment |= {"LD_LIBRARY_PATH": str(LIBRARIES), "LC_ALL": "C.UTF-8"}
        for passage, answer in (("Über 苏州 soil.", "苏州"), ("soil", "No answer.")):
            result = self.execute(*program, "keywords", passage, "Where?")
            self.assertEqual(result.stdout, answer + "\n")
        failed = self.execute(*program, "encoder", "soil", "Where?", status=1)
        self.assertIn("span head", failed.stderr)
        self.assertEqual(failed.stdout, "")

    def test_rust(self):
        source = ROOT / "examples/rust/ask.rs"
        self.execute("rustc", "--edition", "2021", "-L", LIBRARIES, source)
        self.check("./ask")

    def test_java(self):
        classes = ("-cp", "/usr/share/java/jna.jar:.")
        self.execute("javac", *classes, "-d", ".", ROOT / "examples/java/Ask.java")
        self.check("java", *classes, "Ask")

    def test_go(self):
        self.environment |= {"CGO_CFLAGS": f"-I{ROOT / 'capi'}", "CGO_LDFLAGS": f"-L{LIBRARIES}"}
        self.execute("go", "build", ROOT / "examples/go/ask.go")
        self.check("./ask")
