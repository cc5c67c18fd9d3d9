"""Dialogues between two people, and second answers to what they collect."""

import json

from studio_harness import ADMIN_KEY, StudioTest, span

TEXT = "Go to gate B12, past the hidden cafe."
GATE = span(TEXT, "gate B12")
UNKNOWN = {"no_answer": True}


class Dialogues(StudioTest):
    def start(self, *options):
        self.studio = self.serve("--import", self.threads(TEXT), *options)
        self.pair()

    def pair(self):
        self.move("asker", "", role="asker")
        self.id = self.move("expert", "")["id"]

    def move(self, person, path, status=200, **body):
        path = f"/{self.id}/{path}" if path in ("questions", "answers", "rating") else path
        reply = self.studio.post(f"/api/dialogues{path}", body, person=person, status=status)
        return reply.get("dialogue")

    def view(self, person):
        return self.studio.get("/api/dialogues/current", person=person)["dialogue"]

    def talk(self, *answers):
        for turn, answer in enumerate(answers):
            if turn:
                self.move("asker", "questions", turn=turn, question=f"And then {turn}?")
            view = self.move("expert", "answers", turn=turn, **answer)
        return view

    def test_people_are_paired_by_role_and_never_with_themselves(self):
        self.studio = self.serve("--import", self.threads(TEXT))
        self.assertIsNone(self.view("a"))
        for person, role in (("a", "any"), ("a", "expert"), ("b", "expert"), ("c", "expert")):
            self.assertEqual(self.move(person, "", role=role), {"state": "waiting", "role": role})
        self.assertIsNone(self.move("b", "/leave"))
        for asker, expert in (("d", "a"), ("e", "c")):
            joined = self.move(asker, "")
            self.assertEqual((joined["role"], joined["id"]), ("asker", self.view(expert)["id"]))
        self.assertEqual(self.move("d", "")["id"], 1)
        self.studio.post("/api/dialogues", status=400)

    def test_each_sees_their_own_side_and_a_restart_loses_nothing(self):
        self.start()
        asker = self.view("asker")
        self.assertEqual((asker["question"], asker["background"]), ("Title 1?", "Background 1"))
        self.assertEqual(self.view("expert")["text"], TEXT)
        self.move("asker", "questions", 409, turn=1, question="Too soon?")
        self.move("asker", "answers", 409, turn=0, **GATE)
        self.move("stranger", "answers", 404, turn=0, **GATE)
        reply = GATE | {"wording": "Use B12.", "affirmation": "yes", "continuation": "follow_up"}
        for _ in range(2):
            self.move("expert", "answers", turn=0, **reply)
            self.move("asker", "questions", turn=1, question="Is it far?")
        self.move("expert", "answers", 409, turn=0, **UNKNOWN)
        self.move("asker", "questions", 400, turn=2, question="\u200b")
        self.move("asker", "rating", 409, rating=5)

        self.studio.kill()
        self.studio = self.serve()
        asker = self.view("asker")
        self.assertEqual((asker["state"], asker["question"]), ("answering", "Is it far?"))
        [turn] = asker["turns"]
        self.assertEqual((turn["answer"], turn["continuation"]), ("Use B12.", "follow_up"))
        self.assertNotIn("hidden", json.dumps(asker))

    def test_a_dialogue_ends_and_counts_by_the_rules(self):
        self.start()
        for answers, ending, counts in (
            ([GATE] * 6 + [UNKNOWN] * 2, "turns", True),
            ([UNKNOWN, GATE, UNKNOWN, UNKNOWN], "unanswered", True),
            ([UNKNOWN] * 3, "unanswered", False),
            ([GATE], "left", False),
            ([GATE | {"wording": "It is B12"}, GATE | {"affirmation": "no"}], "left", True),
        ):
            view = self.talk(*answers)
            self.assertEqual(view["state"], "asking" if ending == "left" else "ended")
            view = self.move("asker", "/leave")
            self.assertEqual((view["ending"], view["counts"]), (ending, counts))
            self.move("asker", "questions", 409, turn=len(answers), question="More?")
            self.move("asker", "rating", 400, rating=6)
            self.move("asker", "rating", rating=5 if counts else 1)
            self.assertEqual(self.move("expert", "rating", rating=3)["rating"], 3)
            self.pair()
        data = self.studio.get("/api/data-set")
        self.assertEqual((data["questions"], data["dialogues"]), (14, 3))
        self.assertEqual((data["asker_rating"], data["expert_rating"]), (5, 3))
        for name, share in (("unanswered", 5 / 14), ("extractive", 8 / 9), ("yes_no", 1 / 14)):
            self.assertAlmostEqual(data[name], 100 * share, 3)
        exported = self.studio.get("/api/export?format=quac", key=ADMIN_KEY)["data"]
        self.assertEqual([len(p["qas"]) for a in exported for p in a["paragraphs"]], [8, 4, 2])

    def test_time_ends_a_dialogue(self):
        self.start("--dialogue-seconds", 0.2)
        over = self.studio.wait_for(
            "/api/dialogues/current", lambda r: r["dialogue"]["ending"], person="asker"
        )["dialogue"]
        self.assertEqual((over["ending"], over["counts"], over["question"]), ("time", False, None))
        self.move("expert", "answers", 409, turn=0, **GATE)

    def test_a_second_person_answers_blind(self):
        self.start()
        self.talk(GATE | {"affirmation": "yes"}, UNKNOWN)
        self.move("asker", "/leave")
        self.studio.correct(1, "Where to eat?", person="asker", **span(TEXT, "hidden cafe"))

        def task(person, after=0):
            return self.studio.get(f"/api/verification?after={after}", person=person)["task"]

        def verify(person, question_id, status=200, **answer):
            body = {"question_id": question_id, **answer}
            return self.studio.post("/api/verification", body, person=person, status=status)

        self.assertIsNone(task("asker"))
        self.assertEqual(task("expert")["question"], "Where to eat?")
        verify("expert", 1, 409, **GATE)
        first = task("third")
        self.assertEqual(
            set(first), {"question_id", "question", "text", "title", "metadata", "history"}
        )
        # The second turn's history would show the answer that was skipped.
        self.assertEqual(task("third", after=1)["question_id"], 3)
        for _ in range(2):
            result = verify("third", 1, **span(TEXT, "B12"), affirmation="no")
        self.assertEqual((result["same_yes_no"], result["first"]["answer"]), (False, "gate B12"))
        verify("third", 1, 409, **GATE)
        self.assertEqual(task("third")["history"], [{"question": "Title 1?", "answer": "gate B12"}])
        self.assertEqual(verify("third", 2, **UNKNOWN)["f1"], 100)

        agreement = self.studio.get("/api/data-set")["agreement"]
        self.assertAlmostEqual(agreement.pop("f1"), 100 * (2 / 3 + 1) / 2, 3)
        self.assertEqual(agreement, {"pairs": 2, "yes_no_pairs": 1, "yes_no": 0})
        self.assertEqual(self.studio.get("/api/stats")["corrections"], 1)
