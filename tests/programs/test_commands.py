import gzip
import json
import os
import pty
import subprocess

from harness import PROGRAM, ProgramTest

ASK = ("ask", "--model", "keywords", "--passage")


class Commands(ProgramTest):
    def test_ask_prints_every_field(self):
        self.write("p.txt", "\ufeffÉ gate:\r\n B12.")
        [answer] = self.records(*ASK, "p.txt", "Which?", "--top", 3)
        self.assertEqual(
            (self.folder / "p.txt").read_bytes()[answer["start"] : answer["end"]], b"B12"
        )
        self.assertEqual((answer["answer"], answer["source"]), ("B12", "p.txt"))
        self.assertEqual((answer["affirmation"], answer["continuation"]), (None, None))
        self.assertEqual(len(answer["candidates"]), 3)
        self.assertEqual(answer["candidates"][0]["score"], answer["score"])

    def test_no_answer_is_a_success(self):
        [answer] = self.records(*ASK, self.write("p.txt", "soil"), "Who?")
        self.assertEqual((answer["answer"], answer["start"], answer["end"]), (None, None, None))
        self.assertEqual(self.execute(PROGRAM, *ASK, "p.txt", "Who?").stdout, "No answer.\n")
        self.assertEqual(self.records(*ASK, "p.txt", "Who?", "--threshold", 0)[0]["answer"], "soil")

    def test_questions_come_from_standard_input(self):
        self.write("p.txt", "B12".encode("utf-16"))
        self.assertEqual(
            self.execute(
                PROGRAM, *ASK, "p.txt", "--encoding", "UTF-16", stdin="a?\r\n\r\nb?"
            ).stdout,
            "B12\nB12\n",
        )
        self.assertEqual(
            len(self.records(*ASK, "p.txt", "--jsonl", stdin='{"text": "a\\nb"}\n')), 1
        )
        for bad, cause in (('{"text": "\u200b"}', "empty"), ("{}", "text"), ("\udcff", "JSON")):
            lines = '{"text": "a"}\n' + bad + '\n{"text": "b"}\n'
            result = self.fails(*ASK, "p.txt", "--jsonl", stdin=lines, saying="line 2")
            self.assertIn(cause, result.stderr)
            self.assertEqual(result.stdout, "B12\n")

    def test_a_question_is_answered_before_the_next_is_sent(self):
        command = [PROGRAM, *ASK, self.write("p.txt", "B12")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        with subprocess.Popen(command, cwd=self.folder, env=self.environment, **pipes) as child:
            for _ in range(2):
                child.stdin.write(b"Which?\n")
                self.assertEqual(child.stdout.readline(), b"B12\n")

    def test_a_terminal_shows_the_sentence_and_obeys_nothing_in_it(self):
        self.write("p.txt", "First. Go\x1b[2J to B12 now. Last.")
        screen, terminal = pty.openpty()
        environment = self.environment | {"TERM": "xterm", "NO_COLOR": ""}
        command = [PROGRAM, *ASK, "p.txt", "Where?"]
        subprocess.run(command, stdout=terminal, cwd=self.folder, env=environment, check=True)
        self.assertTrue(os.read(screen, 999).startswith(b"Go [2J to \x1b[1;32mB12\x1b[0m now.\x1b"))

    def test_eval_scores_and_writes_predictions(self):
        questions = [
            {"id": "a", "question": "?", "answers": [{"text": "b12"}]},
            {"id": "b", "question": "?", "answers": [], "is_impossible": True},
        ]
        data = json.dumps({"data": [{"paragraphs": [{"context": "B12", "qas": questions}]}]})
        command = ("eval", self.write("d.gz", gzip.compress(data.encode())), "--model", "keywords")
        [scores] = self.records(*command, "--predictions", "out.json")
        self.assertEqual(
            (scores["f1"], scores["answerable_f1"], scores["unanswerable_f1"]), (50, 100, 0)
        )
        self.assertEqual(
            json.loads((self.folder / "out.json").read_text()), {"a": "B12", "b": "B12"}
        )
        self.fails(*command, "--predictions", "./d.gz", saying="also an input")
        self.write("log", "earlier\n")
        self.execute("sh", "-c", '"$@" --predictions /dev/stdout >> log', "sh", PROGRAM, *command)
        self.assertRegex((self.folder / "log").read_text(), r'(?s)^earlier.*f1: 50.*"a":"B12"')

    def test_tokenize_embed_bench_and_info(self):
        self.assertEqual(
            self.records("tokenize", "--model", "encoder", stdin="Éa\n\n"),
            [
                {"ids": [12, 5], "tokens": ["e", "##a"], "offsets": [[0, 2], [2, 3]]},
                {"ids": [], "tokens": [], "offsets": []},
            ],
        )
        first, second = self.records("embed", "--model", "encoder", stdin="one\ntwo\n")
        self.assertEqual(len(first["embedding"]), 40)
        self.assertEqual(self.records("embed", "--model", "encoder", "two"), [second])
        [info] = self.records("info", "--model", "encoder")
        self.assertEqual((info["architecture"], info["span_head"]), ("bert", False))
        for kernel in info["kernels"]:
            self.environment["ASKWELL_KERNEL"] = kernel
            [timing] = self.records(
                "bench",
                "--model",
                "encoder",
                "--tokens",
                9,
                "--batch",
                2,
                "--seconds",
                0,
                "--precision",
                "fp32",
            )
            self.assertEqual((timing["kernel"], timing["precision"]), (kernel, "fp32"))
            self.assertGreater(timing["median_ms"], 0)

    def test_errors_have_a_cause_and_an_exit_status(self):
        self.write("p.txt", "B12")
        self.fails("ask", "Who?", saying="--passage", status=2)
        self.fails(*ASK, "p.txt", "--top", "-1", saying="--top", status=2)
        self.fails(*ASK, "p.txt", "--precision", "fp8", saying="fp8", status=2)
        self.fails(*ASK, "absent.txt", "Who?", saying="absent.txt")
        self.fails(*ASK, "p.txt", "", saying="empty")
        self.fails(*ASK, "p.txt", "a\udcff", saying="invalid UTF-8 at byte 1")
        self.fails(*ASK, "p.txt", "Who?", "--max-passage-bytes", 2, saying="max_passage_bytes")
        self.fails(*ASK, "p.txt", "Who?", "--kernel", "abacus", saying="portable")
        self.fails(
            "ask",
            "--model",
            "encoder",
            "--passage",
            "p.txt",
            "?",
            saying="encoder has no span head",
        )
        self.fails("embed", "text", saying="HF_HUB_OFFLINE")
