"""What the studio's data survives: kills, backups and later releases."""

import random
import sqlite3
from contextlib import closing

from harness import ROOT
from studio_harness import ADMIN_KEY, StudioTest
from studio_load import Writers, stored_questions

SERVE = ("serve", "--data", "data", "--port", 0, "--model", "talking")


class Store(StudioTest):
    def run_sql(self, script):
        (self.folder / "data").mkdir(exist_ok=True)
        with closing(sqlite3.connect(self.folder / "data/studio.db")) as database:
            database.executescript(script)

    def test_every_acknowledged_write_survives_a_kill(self):
        chance, acknowledged = random.Random(2), set()
        for _ in range(6):
            studio = self.serve("--import", self.threads("soil B12"), "--train-seconds", 0)
            self.assertLessEqual(acknowledged, stored_questions(studio))
            with Writers(studio) as writers:
                writers.wait_for(chance.randrange(1, 60))
                studio.kill()
            acknowledged |= writers.acknowledged
        self.assertLessEqual(acknowledged, stored_questions(self.serve()))

    def test_a_backup_under_load_is_a_whole_studio(self):
        studio = self.serve("--import", self.threads("soil B12"), "--train-seconds", 0)
        with Writers(studio) as writers:
            writers.wait_for(20)
            before = set(writers.acknowledged)
            backup = studio.get("/api/backup", key=ADMIN_KEY)
        self.assertEqual(writers.failures, [])
        studio.stop()
        (self.folder / "data").rename(self.folder / "lost")
        (self.folder / "data").mkdir()
        self.write("data/studio.db", backup)
        self.assertLessEqual(before, stored_questions(self.serve()))

    def test_schema_1_opens_whole(self):
        self.run_sql((ROOT / "tests/data/studio-schema-1.sql").read_text())
        (self.folder / "data/models").mkdir()
        self.write(
            "data/models/versions.json", (ROOT / "tests/data/versions-format-1.json").read_text()
        )
        studio = self.serve("--faq-encoder", "topics")
        data = studio.get("/api/data-set")
        self.assertEqual((data["questions"], data["dialogues"], data["asker_rating"]), (3, 1, 4))
        self.assertEqual(data["agreement"]["pairs"], 1)
        self.assertEqual(studio.get("/api/stats")["responses"], 2)
        self.assertEqual(studio.get("/api/learning")["versions"][1]["answers"], 3)
        self.assertEqual(studio.get("/api/snapshots")["snapshots"][0]["dev"]["all"]["f1"], 100)
        review = studio.wait_for("/api/review", lambda r: not r["rebuilding"], key=ADMIN_KEY)
        self.assertEqual(review["groups"][0]["questions"][0]["text"], "sore teeth")
        self.assertEqual(studio.post("/api/faq", {"question": "late trains"})["answer"], "Walk")
        exported = studio.get("/api/export?format=squad", key=ADMIN_KEY)["data"][0]["paragraphs"][0]
        self.assertEqual(exported["qas"][0]["answers"][0], {"text": "Friday", "answer_start": 9})

    def test_a_file_that_is_not_its_own_is_left_alone(self):
        file = self.folder / "data/studio.db"
        for script, cause in (
            ("CREATE TABLE mine (a)", "not a studio's database"),
            ("PRAGMA application_id = 0x414B5753; PRAGMA user_version = 99", "newer askwell"),
        ):
            self.run_sql(script)
            before = file.read_bytes()
            self.fails(*SERVE, saying=cause)
            self.assertEqual(file.read_bytes(), before)
        file.write_text("not a database " * 100)
        self.fails(*SERVE, saying="studio.db: file is not a database")
