"""The challenge loop, imports, and exports of what it collects."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

from studio_harness import ADMIN_KEY, PARCEL, StudioTest, span

GATE = "soil B12 soil cafe"


class Challenge(StudioTest):
    def test_a_correction_counts_once_and_is_kept_apart_from_the_models_answer(self):
        studio = self.serve("--import", self.threads(GATE))
        task = studio.get("/api/task")
        self.assertEqual((task["passage_id"], task["text"]), (1, GATE))
        asked, once = {"passage_id": 1, "question": "Where is it?"}, {"Idempotency-Key": "k"}
        predicted = studio.post("/api/predict", asked, headers=once)
        self.assertEqual((predicted["answer"], predicted["start"]), ("B12", 5))
        self.assertRegex(predicted["token"], "^[0-9a-f]{32}$")
        self.assertEqual(studio.post("/api/predict", asked, headers=once), predicted)
        studio.post("/api/predict", asked | {"question": "Who?"}, headers=once, status=409)

        token = {"token": predicted["token"]}
        mine = token | span(GATE, "soil B12") | {"affirmation": "yes"}
        self.assertEqual(studio.post("/api/correction", mine), {"repeated": False, "f1": 66.666664})
        self.assertTrue(studio.post("/api/correction", mine)["repeated"])
        studio.post("/api/correction", token | {"confirm": True}, status=409)
        self.assertEqual(studio.post("/api/predict", asked, headers=once), predicted)

        self.assertEqual(studio.correct(1, "Why?", confirm=True)["f1"], 100)
        self.assertEqual(studio.correct(1, "Is it?", no_answer=True)["f1"], 0)
        studio.post("/api/predict", asked)
        stats = studio.get("/api/stats")
        self.assertEqual((stats["responses"], stats["corrections"]), (4, 3))
        self.assertEqual(stats["by_type"]["where"], {"responses": 2, "corrections": 1})
        self.assertEqual(stats["by_passage"], {"1": {"responses": 4, "corrections": 3}})
        self.assertLess(stats["type_weights"]["why"], stats["type_weights"]["how"])

    def test_a_bad_correction_stores_nothing(self):
        studio = self.serve("--import", self.threads(PARCEL))
        asked = {"passage_id": 1, "question": "When does it ship?"}
        studio.post("/api/predict", asked | {"require_type": "why"}, status=422)
        token = {"token": studio.post("/api/predict", asked | {"require_type": "when"})["token"]}
        for answer, cause in (
            ({}, "give either"),
            ({"start": 0, "end": 4, "no_answer": True}, "give either"),
            ({"start": 6}, '"end" is missing'),
            ({"start": -1, "end": 4}, "whole number"),
            ({"start": 6, "end": 6}, "not a span"),
            ({"start": 6, "end": 19}, "not a span"),
            ({"start": 0, "end": 2}, "cuts a character"),
            ({"start": 4, "end": 6}, "white space"),
            ({"confirm": True, "affirmation": "maybe"}, "unknown affirmation"),
        ):
            self.assertIn(
                cause, studio.post("/api/correction", token | answer, status=400)["error"]
            )
        studio.post("/api/correction", {"token": "' OR ''='", "confirm": True}, status=404)
        stats = studio.get("/api/stats")
        self.assertEqual((stats["responses"], stats["corrections"]), (1, 0))

    def test_a_thousand_concurrent_corrections_count_a_thousand(self):
        studio = self.serve("--import", self.threads(GATE))

        def post(path, body):
            response, content = studio.exchange("POST", path, json.dumps(body))
            self.assertEqual(response.status, 200, content)
            return json.loads(content)

        asked = {"passage_id": 1, "question": "Where?"}
        with ThreadPoolExecutor(200) as pool:
            tokens = list(pool.map(lambda _: post("/api/predict", asked)["token"], range(1000)))
            twice = [{"token": token, "confirm": True} for token in tokens for _ in range(2)]
            replies = list(pool.map(lambda body: post("/api/correction", body), twice))
        self.assertEqual(sum(not reply["repeated"] for reply in replies), 1000)
        counts = {"responses": 1000, "corrections": 1000}
        self.assertEqual(studio.get("/api/stats")["by_passage"], {"1": counts})

    def test_tasks_go_to_the_least_annotated_and_never_to_dev_or_test(self):
        texts = [f"soil {number} B12" for number in range(6)]
        dev = self.squad("dev.json", (texts[4], "Where?", "B12"))
        test = self.squad("test.json", (texts[5], "Who?", "B12"))
        studio = self.serve("--import", self.threads(*texts), "--dev", dev, "--test", test)
        [snapshot] = studio.wait_for("/api/snapshots", lambda r: r["snapshots"])["snapshots"]
        self.assertEqual(snapshot["test"]["by_type"]["who"]["f1"], 100)
        weights = studio.get("/api/stats")["type_weights"]
        self.assertAlmostEqual(weights["where"], 4.164, 3)
        self.assertAlmostEqual(weights["who"], 24.379, 3)

        drawn = []
        for number in range(8):
            if number == 2:
                studio.stop()
                studio = self.serve("--import", "threads.jsonl")
            drawn.append(studio.get("/api/task")["passage_id"])
            studio.correct(drawn[-1], "What?", confirm=True)
        self.assertEqual(sorted(drawn[:4]) + sorted(drawn[4:]), [1, 2, 3, 4] * 2)
        self.assertNotIn(2, [studio.get("/api/task?skip=2")["passage_id"] for _ in range(30)])
        for path in ("/api/predict", "/api/ask"):
            studio.post(path, {"passage_id": 5, "question": "What?"}, status=404)

    def test_a_failed_import_adds_nothing(self):
        self.write("bad.json", '{"data": [{"paragraphs": [{"context": "B12", "qas": [{}]}]}]}')
        serve = ("serve", "--data", "data", "--port", 0, "--model", "talking")
        self.fails(*serve, "--import", self.threads(GATE), "bad.json", saying="bad.json: data[0]")
        self.assertIn("--import", self.serve().get("/api/task", status=409)["error"])

    def test_every_export_reads_back_with_the_same_answers(self):
        formula = "=cmd|' /C calc'!A0, \"when\"?"
        studio = self.serve("--import", self.threads(PARCEL, GATE))
        studio.correct(1, formula, **span(PARCEL, "Friday"))
        studio.correct(2, "Where?", confirm=True)
        studio.correct(2, "Who?", no_answer=True)
        files = {}
        for name in ("squad", "quac", "friendsqa", "csv"):
            _, files[name] = studio.exchange(
                "GET", f"/api/export?format={name}", None, {"Authorization": f"Bearer {ADMIN_KEY}"}
            )
            file = self.write(f"{name}.{'csv' if name == 'csv' else 'json'}", files[name])
            right = {"q1": "Friday", "q2": "B12", "q3": ""}
            lines = [{"qid": [k], "best_span_str": [v or "CANNOTANSWER"]} for k, v in right.items()]
            self.write(
                "right.json", "\n".join(map(json.dumps, lines if name == "quac" else [right]))
            )
            [scores] = self.records("eval", file, "--score", "right.json")
            self.assertEqual((scores["questions"], scores["f1"]), (3, 100), name)
        paragraph = json.loads(files["squad"])["data"][0]["paragraphs"][0]
        self.assertEqual(paragraph["context"], PARCEL)
        self.assertEqual(paragraph["qas"][0]["answers"], [{"text": "Friday", "answer_start": 9}])
        rows = list(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"), newline="")))
        self.assertEqual(rows[0]["question"], "'" + formula)
        studio.get("/api/export?format=xml", key=ADMIN_KEY, status=400)
