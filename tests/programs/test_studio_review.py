"""The FAQ's review queue in the studio."""

from studio_harness import ADMIN_KEY, StudioTest

CARDS = "label,question,answer\ncard,lost card,Call us\npin,new pin,Use the app\n"


class Review(StudioTest):
    def train(self, table):
        self.write("faq.csv", table)
        self.records(
            "faq",
            "train",
            "faq.csv",
            "--out",
            "faq.akw",
            "--vectoriser",
            "tfidf",
            "--classifier",
            "svm",
        )

    def ask(self, question):
        return self.studio.post("/api/faq", {"question": question})

    def queue(self):
        queue = self.studio.wait_for("/api/review", lambda r: not r["rebuilding"], key=ADMIN_KEY)
        self.assertIsNone(queue["error"])
        return {q["text"]: q for group in queue["groups"] for q in group["questions"]}

    def decide(self, question, decision, status=200, **more):
        body = {"questions": [question["id"]], "decision": decision, **more}
        self.studio.post("/api/review", body, key=ADMIN_KEY, status=status)

    def test_decisions_teach_the_faq_and_outlast_a_new_one(self):
        self.train(CARDS)
        given = (self.folder / "faq.akw").read_bytes()
        self.studio = self.serve("--faq", "faq.akw")
        wallet, hours, otters = "wallet was stolen", "opening hours today", "do otters migrate"
        for question in ("lost card", wallet, "Wallet  was stolen", hours, otters):
            self.ask(question)
        self.studio.post("/api/ask", {"question": "'); DROP TABLE live_questions; --"})
        self.studio.post("/api/ask", {"question": "my own passage", "passage": "soil"})
        waiting = self.queue()
        self.assertEqual(sorted(question["times"] for question in waiting.values()), [1, 1, 1, 2])

        self.decide(waiting[wallet], "assign", 404, label="absent")
        self.decide(waiting[hours], "new", 409, label="card", answer="Another")
        self.decide({"id": 99}, "new", 404, label="unused", answer="Undone with its request")
        self.decide(waiting[wallet], "assign", label="card")
        for _ in range(2):
            self.decide(waiting[hours], "new", label="hours", answer="9 to 5")
        self.decide(waiting[otters], "out_of_scope")
        edited = {"label": "hours", "answer": "9 to 6"}
        self.studio.post("/api/faq/entries", edited, key=ADMIN_KEY)
        self.assertEqual(list(self.queue()), ["'); DROP TABLE live_questions; --"])
        entries = self.studio.get("/api/faq/entries", key=ADMIN_KEY)["entries"]
        self.assertEqual([entry["label"] for entry in entries], ["card", "hours", "pin"])

        def answers():
            return [self.ask(question)["answer"] for question in (wallet, hours, otters)]

        self.assertEqual(answers(), ["Call us", "9 to 6", None])
        self.assertEqual((self.folder / "faq.akw").read_bytes(), given)
        self.studio.kill()
        self.studio = self.serve("--faq", "faq.akw")
        self.assertEqual(answers(), ["Call us", "9 to 6", None])

        self.studio.stop()
        self.train(CARDS.replace("Call us", "Phone us"))
        self.studio = self.serve("--faq", "faq.akw")
        self.decide(waiting[hours], "undo")
        self.assertIn(hours, self.queue())
        self.assertEqual(answers(), ["Phone us", None, None])
        self.decide(waiting[hours], "new", label="hours", answer="Always")

    def test_decisions_follow_an_entry_whose_row_number_changes(self):
        def serve(*rows):
            numbered = (f"{row},{number}\n" for number, row in enumerate(rows, 1))
            self.train("Question,Answer,QnaId\n" + "".join(numbered))
            self.studio = self.serve("--faq", "faq.akw")

        serve("lost card,Call us", "new pin,Use the app", "open account,Visit us")
        questions = ("wallet was stolen", "forgot my code", "become a customer")
        for question in questions:
            self.ask(question)
        for number, question in enumerate(map(self.queue().get, questions), 1):
            self.decide(question, "assign", label=str(number))
        for label in "12":
            self.studio.post(
                "/api/faq/entries", {"label": label, "answer": "Edited"}, key=ADMIN_KEY
            )
        self.studio.stop()

        serve("close account,Write to us", "lost card,Call us", "new pin,Use the new app")
        self.assertEqual(list(self.queue()), ["become a customer"])
        answers = [self.ask(question)["answer"] for question in (*questions[:2], "close account")]
        self.assertEqual(answers, ["Edited", "Use the new app", "Write to us"])

    def test_a_faq_can_start_from_live_questions(self):
        self.studio = self.serve("--faq-encoder", "topics", "--review-limit", 3)
        for question in ("late trains", "sore teeth", "wet soil", "one too many"):
            self.assertIsNone(self.ask(question)["label"])
        waiting = self.queue()
        self.assertEqual(sorted(waiting), ["late trains", "sore teeth", "wet soil"])
        self.decide(waiting["late trains"], "new", label="rail", answer="Take the bus")
        self.decide(waiting["sore teeth"], "new", label="dentist", answer="Ring")
        self.decide(waiting["wet soil"], "dismiss")
        self.assertEqual(self.queue(), {})
        self.assertEqual(self.ask("late trains")["answer"], "Take the bus")
        [saved] = self.records("faq", "ask", "data/faq-reviewed.akw", "sore teeth")
        self.assertEqual(saved["answer"], "Ring")

        for question in waiting.values():
            self.decide(question, "undo")
        self.assertEqual(len(self.queue()), 3)
        self.assertFalse(self.studio.get("/api/info")["faq"])
