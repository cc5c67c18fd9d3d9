from harness import PROGRAM, ROOT, ProgramTest

ROWS = """question,answer
I lost my card,Freeze it.
my card was stolen,Freeze it.
I forgot my pin,Call us.
how do I change my pin,Call us.
"""
QUICK = ("--classifier", "svm")


class FaqCommands(ProgramTest):
    def train(self, *options):
        data = self.write("faq.csv", ROWS)
        return self.records("faq", "train", data, "--out", "faq.akw", *QUICK, *options)[0]

    def ask(self, question, *options):
        return self.records("faq", "ask", "faq.akw", question, *options)[0]

    def test_train_and_ask_need_no_model_with_a_lexical_vectoriser(self):
        summary = self.train("--vectoriser", "tfidf")
        self.assertEqual((summary["entries"], summary["questions"], summary["held_out"]), (2, 4, 4))
        answer = self.ask("stolen card")
        self.assertEqual((answer["label"], answer["answer"]), ("I lost my card", "Freeze it."))
        rejected = self.ask("do otters migrate")
        self.assertEqual(
            (rejected["label"], rejected["answer"], rejected["reason"]),
            (None, None, "out_of_domain"),
        )
        self.assertEqual(len(rejected["candidates"]), 2)
        self.assertIsNotNone(self.ask("do otters migrate", "--threshold", 0)["label"])
        output = self.execute(
            PROGRAM, "faq", "ask", "faq.akw", stdin="forgot my pin\nhello\n"
        ).stdout
        self.assertEqual(output, "Call us.\nNo answer: it is not a question.\n")

    def test_a_question_with_two_answers_is_reported_and_training_goes_on(self):
        self.write("faq.csv", ROWS + "I forgot my pin,Visit a branch.\n")
        command = ("faq", "train", "faq.csv", "--out", "faq.akw", "--vectoriser", "bow", *QUICK)
        self.assertRegex(self.execute(PROGRAM, *command).stderr, "line 6: .*two answers.*line 4")
        self.assertEqual(self.ask("I forgot my pin")["reason"], "ambiguous")

    def test_update_changes_entries_and_the_threshold(self):
        self.train("--model", "encoder")
        self.write("more.csv", "question,answer\nwhat are the fees,None.\n")
        [summary] = self.records("faq", "update", "faq.akw", "more.csv", "--remove", "Freeze it.")
        self.assertEqual((summary["entries"], summary["embedded"]), (2, 2))
        self.assertEqual(
            (summary["added"], summary["removed"]), (["what are the fees"], ["I lost my card"])
        )
        self.assertEqual(self.ask("what are the fees")["answer"], "None.")
        [summary] = self.records("faq", "update", "faq.akw", "--threshold", 1)
        self.assertEqual((summary["threshold"], summary["embedded"]), (1, 0))
        self.assertIsNone(self.ask("what are the fees")["answer"])
        self.records("faq", "update", "faq.akw", "faq.csv", "--replace", "--automatic-threshold")
        self.assertEqual(self.ask("I lost my card")["answer"], "Freeze it.")

    def test_a_moved_encoder_is_named_again_and_another_is_refused(self):
        self.train("--model", "encoder")
        (self.folder / "encoder").rename(self.folder / "moved")
        self.fails("faq", "ask", "faq.akw", "a", saying="faq.akw: its encoder")
        self.fails("faq", "ask", "faq.akw", "a", "--model", "keywords", saying="not that encoder")
        self.assertEqual(self.ask("I lost my card", "--model", "moved")["answer"], "Freeze it.")

    def test_what_an_answer_needs_survives_import(self):
        page = "## How do I install it?\n### On Windows\nSee [here](https://example.org/w).\n"
        rows = "Question\tAnswer\tIsContextOnly\tQnaId\n"
        rows += "yes\tClosed.\tTrue\t1\nUser guide\t\tFalse\t26\n"
        files = (
            self.write("page.md", page + "### What about Linux?\nUse apt."),
            self.write("qna.tsv", rows),
            self.write("cut.csv", "question,answer,notes\nHow do I pay?,By card, or cash."),
        )
        command = ("faq", "train", *files, "--out", "faq.akw", "--vectoriser", "tfidf", *QUICK)
        self.assertIn("cut.csv: line 2: a space follows", self.execute(PROGRAM, *command).stderr)
        self.assertEqual(
            self.ask("How do I install it?")["answer"],
            "On Windows\n\nSee here (https://example.org/w).",
        )
        self.assertEqual(self.ask("User guide")["answer"], "")
        self.assertIsNone(self.ask("yes")["answer"])

    def test_eval_and_compare(self):
        self.train("--vectoriser", "tfidf")
        self.write(
            "test.csv", "question,answer\nstolen card,Freeze it.\ndo otters migrate,out_of_scope\n"
        )
        [report] = self.records("faq", "eval", "faq.akw", "test.csv", "--report", "report.html")
        self.assertEqual((report["accuracy"], report["auroc"], len(report["curve"])), (100, 1, 101))
        self.assertIn("<svg", (self.folder / "report.html").read_text())
        table = self.records(
            "faq", "compare", "--classifiers", "svm,knn", "faq.csv", "--model", "encoder"
        )
        self.assertEqual(len({(row["vectoriser"], row["classifier"]) for row in table}), 10)

    def test_nothing_is_overwritten_by_mistake(self):
        self.train("--vectoriser", "tfidf")
        before = (self.folder / "faq.akw").read_bytes()
        self.fails("faq", "train", "faq.csv", "--out", "faq.csv", saying="also an input")
        self.fails(
            "faq", "eval", "faq.akw", "faq.csv", "--report", "faq.akw", saying="also an input"
        )
        self.fails(
            "faq",
            "update",
            "faq.akw",
            "--remove",
            "nope",
            saying="no label, question or answer 'nope'",
        )
        self.fails("faq", "ask", "faq.csv", "a", saying="not a FAQ model")
        self.fails("faq", "train", "faq.csv", saying="--out", status=2)
        self.assertEqual((self.folder / "faq.akw").read_bytes(), before)

    def test_a_tuned_faq_of_format_2_opens(self):
        saved = ROOT / "tests/data/faq-format-2.akw"
        answers = self.records("faq", "ask", saved, "--model", "toy", stdin="dog cat\ngreen")
        self.assertEqual([answer["answer"] for answer in answers], ["Animals.", "Colours."])
