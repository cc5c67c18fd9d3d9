"""`askwell index` and `search`, and `ask`, `chat` and `eval` over an index."""

import json
import os
import pty
import subprocess
import termios
import time
import tty

from harness import PROGRAM, ProgramTest

INDEX = ("index", "docs", "--out", "kb.akw")
OVER = ("--index", "kb.akw", "--model", "talking")


class IndexCommands(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "docs").mkdir()
        self.write(
            "docs/a.md", "\ufeff# Travel\r\n\r\n## Rail\r\n\r\ntrains trains **B12** cafe\r\n"
        )
        self.write("docs/b.html", "<nav>trains</nav><p>teeth &amp; teeth hurt <b>Okafor</b></p>")
        self.write("docs/c.png", b"\x89PNG\0")
        [self.made] = self.records(*INDEX, "--model", "topics")

    def test_an_answer_is_the_bytes_of_the_file_that_it_cites(self):
        self.assertEqual([file["path"] for file in self.made["skipped"]], ["docs/c.png"])
        turns = self.records(
            "chat", *OVER, stdin="trains\nand then?\nmy teeth hurt\n/reset\notters"
        )
        self.assertEqual([turn["answer"] for turn in turns], ["B12", "cafe", "Okafor", None])
        for turn in turns[:3]:
            original = (self.folder / turn["source"]).read_bytes()
            self.assertEqual(original[turn["start"] : turn["end"]].decode(), turn["answer"])
        self.assertEqual((turns[3]["source"], len(turns[3]["nearest"])), (None, 2))
        shown = self.run_program("ask", *OVER, "trains").stdout
        self.assertEqual(shown, "B12\n  from docs/a.md:5, Travel > Rail\n")

    def test_an_update_embeds_only_what_changed(self):
        def counts(*command):
            [made] = self.records(*command)
            return [made["passages"], made["embedded"]]

        self.write("docs/d.txt", "soil")
        self.assertEqual(counts(*INDEX), [3, 1])
        self.assertEqual(counts("index", self.write("e.txt", "tyres"), "--add", *INDEX[2:]), [4, 1])
        self.assertEqual(counts("index", "--remove", "./docs/", *INDEX[2:]), [1, 0])
        for ids, expected in (("12", [3, 2]), ("2", [2, 0])):
            records = "".join(json.dumps({"id": i, "text": f"soil {i}"}) + "\n" for i in ids)
            self.assertEqual(
                counts("index", self.write("r.jsonl", records), "--add", *INDEX[2:]), expected
            )
        self.fails("index", "--remove", "docs", *INDEX[2:], saying="no source docs")
        self.fails("index", "absent", *INDEX[2:], saying="absent")
        [found] = self.records("search", "kb.akw", "tyres", "--top", 1)
        self.assertEqual(
            [(hit["source"], hit["text"]) for hit in found["hits"]], [("e.txt", "tyres")]
        )

    def test_bare_headings_are_text_and_comments_and_embeddings_are_not(self):
        self.write(
            "docs/a.md", "# T\n\n## Call 555\n\n## Road\n\nsoil\n\n<!--\nsecret\n-->\n\ntyres"
        )
        self.write("docs/b.html", "<h2>Open at 9</h2><h2>Steps</h2><ol start=4><li>mix</ol>")
        self.write("docs/r.jsonl", json.dumps({"text": "rec", "vector": [0.5] * 9999, "k": "v"}))
        self.records(*INDEX)
        hits = {h["text"]: h for h in self.records("search", "kb.akw", "a", "--top", 9)[0]["hits"]}
        self.assertEqual(set(hits), {"## Call 555", "soil", "tyres", "Open at 9", "4. mix", "rec"})
        self.assertEqual((hits["Open at 9"]["start"], len(hits["rec"]["metadata"])), (4, 1))

    def test_options_that_cannot_work_are_usage_errors(self):
        self.fails("chat", saying="--index", status=2)
        self.fails("chat", *OVER, "--passage", "docs/a.md", saying="excludes", status=2)
        self.fails("search", "kb.akw", "a", "--filter", "team", saying="NAME=VALUE", status=2)
        self.fails("index", "--out", "kb.akw", saying="PATH", status=2)
        self.fails("index", "docs", "--out", "toy.json", saying="not an index")

    def test_eval_reports_recall(self):
        question = {"id": 1, "question": "soil", "answers": [{"text": "B12", "answer_start": 5}]}
        data = {"data": [{"paragraphs": [{"context": "soil B12", "qas": [question]}]}]}
        self.records("index", self.write("squad.json", json.dumps(data)), "--add", *INDEX[2:])
        [report] = self.records("eval", "squad.json", *OVER)
        self.assertEqual((report["recall_at_1"], report["f1"]), (100, 100))

    def test_a_person_can_edit_a_line_and_recall_it(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        with subprocess.Popen(
            [PROGRAM, "chat", *OVER, "--json"],
            cwd=self.folder,
            env=self.environment | {"TERM": "xterm"},
            stdin=terminal,
            stderr=terminal,
            stdout=subprocess.PIPE,
        ) as child:
            os.close(terminal)
            self.addCleanup(child.kill)
            answers = []
            # Left arrow mends a word, and up arrow brings it back.
            for keys in (b"trans\x1b[D\x1b[Di\n", b"\x1b[A\n", b"\x04"):
                screen = b""
                while not screen.endswith(b"> "):
                    screen += os.read(keyboard, 1024)
                # libedit prompts before it leaves line mode, where the terminal would eat Ctrl-D.
                while termios.tcgetattr(keyboard)[tty.LFLAG] & termios.ICANON:
                    time.sleep(0.001)
                os.write(keyboard, keys)
                answers += [
                    json.loads(line)["answer"] for line in [child.stdout.readline()] if line
                ]
        self.assertEqual(answers, ["B12", "cafe"])
