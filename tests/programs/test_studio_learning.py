"""The studio trains while it serves."""

import json
import random
import re

from studio_harness import ADMIN_KEY, StudioTest, span
from studio_load import Writers, stored_questions

TRAINING = ("--threads", 1, "--learning-rate", 3e-3, "--replay", 0.2)


def animal(text):
    return re.search("cat|dog", text)[0]


class Learning(StudioTest):
    def setUp(self):
        super().setUp()
        paragraphs = json.loads((self.folder / "toy.json").read_text())["data"][0]["paragraphs"]
        texts = list(dict.fromkeys(p["context"].removesuffix(" CANNOTANSWER") for p in paragraphs))
        self.threads(*texts[20:])
        self.squad("dev.json", *[(text, "cat ?", animal(text)) for text in texts[:10]])
        self.squad("test.json", *[(text, "cat ?", animal(text)) for text in texts[10:20]])

    def start(self, *options):
        return self.serve("--import", "threads.jsonl", *TRAINING, *options, model="toy")

    def writers(self, studio):
        return Writers(studio, "cat", lambda text: span(text, animal(text)))

    def test_a_batch_starts_a_run_and_no_request_fails_across_swaps(self):
        sets = ("--dev", "dev.json", "--test", "test.json")
        studio = self.start(*sets, "--train-batch", 300, "--train-seconds", 0.02)
        with self.writers(studio) as writers:
            status = studio.wait_for("/api/learning", lambda r: r["current"] != 0)
            version = status["versions"][status["current"]]
            self.assertGreaterEqual(version["answers"], 300)
            self.assertGreater(version["dev_after"], version["dev_before"])
            for number in [0, version["version"]] * 5:
                studio.post("/api/rollback", {"version": number}, key=ADMIN_KEY)
                writers.wait_for(len(writers.acknowledged) + 6)
        self.assertEqual(writers.failures, [])
        self.assertLessEqual({0, version["version"]}, writers.versions)

        def scored(reply):
            return [s for s in reply["snapshots"] if s["model_version"] == version["version"]]

        snapshot = scored(studio.wait_for("/api/snapshots", scored))[0]
        self.assertEqual(snapshot["dev"]["all"]["f1"], version["dev_after"])
        self.assertEqual(snapshot["test"]["by_type"]["other"]["questions"], 10)
        self.assertGreaterEqual(snapshot["corrections"], 300)
        self.assertLess(snapshot["user_model_f1"], 100)

        self.write("answers.csv", studio.get("/api/export?format=csv", key=ADMIN_KEY))
        folder = f"data/models/{version['version']}"
        self.records("train", "answers.csv", "--model", folder, "--out", "out", "--epochs", 0.1)

    def test_without_dev_some_passages_stand_in_for_it(self):
        studio = self.start("--train-seconds", 0)
        passages = studio.get("/api/info")["passages"]
        studio.post("/api/train", key=ADMIN_KEY, status=202)
        self.assertEqual(
            studio.wait_for("/api/learning", lambda r: r["error"])["error"], "the last run failed"
        )
        self.assertIn("no answer", studio.get("/api/learning", key=ADMIN_KEY)["error"])
        self.assertIn("no model was trained: there is no answer", self.log())
        with self.writers(studio) as writers:
            writers.wait_for(2 * passages)
        self.assertEqual(studio.post("/api/train", key=ADMIN_KEY, status=202)["state"], "training")
        status = studio.wait_for("/api/learning", lambda r: r["state"] == "idle")
        self.assertEqual(
            (len(status["versions"]), status["waiting"], status["error"]), (2, 0, None)
        )
        self.assertEqual(studio.get("/api/info")["passages"], passages - passages // 5)
        studio.stop()
        self.assertEqual(self.start().get("/api/info")["passages"], passages - passages // 5)

    def test_kills_during_training_lose_no_answer_and_no_version(self):
        chance, acknowledged, versions = random.Random(3), set(), []
        for _ in range(5):
            studio = self.start("--dev", "dev.json", "--train-batch", 30, "--train-seconds", 0.01)
            self.assertLessEqual(acknowledged, stored_questions(studio))
            self.assertEqual(studio.get("/api/learning")["versions"][: len(versions)], versions)
            with self.writers(studio) as writers:
                studio.wait_for("/api/learning", lambda r: r["stage"] == "training")
                writers.wait_for(len(writers.acknowledged) + chance.randrange(1, 150))
                versions = studio.get("/api/learning")["versions"]
                studio.kill()
            acknowledged |= writers.acknowledged
        studio = self.start("--train-batch", 1, "--train-seconds", 0.01)
        self.assertLessEqual(acknowledged, stored_questions(studio))
        status = studio.wait_for("/api/learning", lambda r: r["waiting"] == 0 or r["error"])
        self.assertIsNone(status["error"])
        for version in status["versions"]:
            kept = 200 if version["accepted"] else 404
            studio.post(
                "/api/rollback", {"version": version["version"]}, key=ADMIN_KEY, status=kept
            )
