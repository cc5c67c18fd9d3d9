"""The same build, on x86 CPUs that qemu emulates. One wide instruction too many kills it there."""

import json

from harness import BUILD, PROGRAM, ROOT, ProgramTest

# qemu64 less SSE3 is the x86-64 baseline. The last three each lack a part of what `avx2` needs.
BASELINE = "qemu64,-sse3"
WITHOUT_AVX2 = (BASELINE, "Nehalem", "SandyBridge", "Haswell,-fma", "Haswell,-xsave")
ASK = ("ask", "--model", "keywords", "--passage", "passage.txt", "Who?", "--threads", 2)


class OldCpus(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("passage.txt", "It was signed by Okafor last week.")

    def emulate(self, cpu, *command, status=0):
        return self.execute("qemu-x86_64", "-cpu", cpu, *command, status=status)

    def record_on(self, cpu, *arguments):
        return json.loads(self.emulate(cpu, PROGRAM, *arguments, "--json").stdout)

    def test_only_kernels_that_the_cpu_can_run_are_offered(self):
        expected = dict.fromkeys(WITHOUT_AVX2, ["portable"]) | {"Haswell": ["avx2", "portable"]}
        for cpu, kernels in expected.items():
            with self.subTest(cpu):
                info = self.record_on(cpu, "info", "--model", "encoder")
                self.assertEqual(info["kernels"], kernels)
        refused = self.emulate("Nehalem", PROGRAM, *ASK, "--kernel", "avx2", status=1)
        self.assertIn("choose from: portable", refused.stderr)

    def test_the_kernel_tests_pass(self):
        for cpu in (BASELINE, "Nehalem"):
            with self.subTest(cpu):
                self.assertIn("SUCCESS", self.emulate(cpu, BUILD / "bin/kernel_test").stdout)

    def test_an_answer_is_the_native_one(self):
        for precision in ("int8", "fp32"):
            [native] = self.records(*ASK, "--precision", precision)
            for cpu in (BASELINE, "Nehalem", "Haswell"):
                with self.subTest(cpu=cpu, precision=precision):
                    self.environment["ASKWELL_CACHE"] = str(self.folder / cpu)
                    old = self.record_on(cpu, *ASK, "--precision", precision)
                    self.assertEqual((old["answer"], native["answer"]), ("Okafor", "Okafor"))
                    self.assertAlmostEqual(old["score"], native["score"], places=3)

    def test_a_faq_is_trained_there_and_answers_on_both(self):
        rows = "question,answer\nlate trains,Rail\nnight trains,Rail\nsore teeth,Dentist\n"
        self.write("faq.csv", rows + "white teeth,Dentist\n")
        train = ("faq", "train", "faq.csv", "--out", "faq.akw", "--model", "topics")
        self.record_on(BASELINE, *train, "--classifier", "svm")
        ask = ("faq", "ask", "faq.akw", "my teeth", "--threshold", 0)
        self.assertEqual(self.record_on(BASELINE, *ask)["answer"], "Dentist")
        self.assertEqual(self.records(*ask)[0]["answer"], "Dentist")

    def test_an_index_is_built_there_and_searched_on_both(self):
        self.write("rail.txt", "trains")
        sources = (ROOT / "examples/docs", "rail.txt")
        self.record_on(BASELINE, "index", *sources, "--out", "kb.akw", "--model", "topics")
        search = ("search", "kb.akw", "trains", "--top", 1)
        for found in (self.record_on(BASELINE, *search), *self.records(*search)):
            self.assertEqual(found["hits"][0]["source"], "rail.txt")
