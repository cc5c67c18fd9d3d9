"""The studio's answer API, and what it tells of itself."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from prometheus_client.parser import text_string_to_metric_families

from harness import ROOT
from studio_harness import ADMIN_KEY, OPENAPI, StudioTest


class Answers(StudioTest):
    def knowledge(self):
        (self.folder / "docs").mkdir()
        self.write("docs/rail.txt", "trains trains B12 cafe")
        self.write("docs/dentist.txt", "teeth teeth Okafor")
        self.records("index", "docs", "--out", "kb.akw", "--model", "topics")
        self.write("faq.csv", "question,answer\nlost card,Call us\nnew pin,Use the app\n")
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
        return "--index", "kb.akw", "--faq", "faq.akw"

    def test_it_answers_as_the_command_line_does(self):
        knowledge = self.knowledge()
        studio = self.serve(*knowledge)
        [asked] = self.records("ask", *knowledge, "--model", "talking", "--top", 2, "trains")
        self.assertEqual(studio.post("/api/ask", {"question": "trains", "top": 2}), asked)
        self.assertEqual(asked["answer"], "B12")
        [stored] = self.records("faq", "ask", "faq.akw", "lost card")
        self.assertEqual(studio.post("/api/faq", {"question": "lost card"}), stored)
        self.assertEqual(studio.post("/api/ask", {"question": "lost card"})["answer"], "Call us")
        [found] = self.records("search", "kb.akw", "teeth")
        self.assertEqual(studio.post("/api/search", {"question": "teeth"}), found)
        narrowed = {"question": "teeth", "filter": {"source": ["docs/rail.txt"]}}
        [hit] = studio.post("/api/search", narrowed)["hits"]
        self.assertEqual(hit["source"], "docs/rail.txt")
        studio.post("/api/search", narrowed | {"filter": {"source": []}}, status=400)

    def test_a_conversation_goes_on_at_another_replica(self):
        passage = {"passage": "é B12 soil cafe"}
        studio = self.serve()
        first = studio.post("/api/chat", passage | {"question": "gate?"})
        self.assertEqual((first["answer"], first["start"]), ("B12", 3))
        studio.stop()
        (self.folder / "data").rename(self.folder / "elsewhere")
        replica = self.serve()
        follow_up = passage | {"question": "and?", "conversation": first["conversation"]}
        self.assertEqual(replica.post("/api/chat", follow_up)["answer"], "cafe")
        follow_up["conversation"]["turns"] *= 500
        self.assertEqual(len(replica.post("/api/chat", follow_up)["conversation"]["turns"]), 50)

    def test_a_bad_request_is_told_why(self):
        studio = self.serve()
        good = {"question": "gate?", "passage": "B12"}
        for change, status, cause in (
            ({"question": None}, 400, '"question" is missing'),
            ({"question": 5}, 400, "must be a string"),
            ({"question": " "}, 400, "empty"),
            ({"question": "a\0"}, 400, "NUL"),
            ({"question": "a" * 70_000}, 413, "max_question_bytes"),
            ({"passage": ""}, 400, "empty"),
            ({"passage": None}, 409, "--index"),
            ({"passage": None, "passage_id": 9}, 404, "no passage 9"),
            ({"top": 11}, 400, "from 1 to 10"),
            ({"conversation": {}}, 400, "not a saved conversation"),
        ):
            self.assertIn(cause, studio.post("/api/chat", good | change, status=status)["error"])
        self.assertIn("line 1", studio.call("POST", "/api/ask", "{", status=400)["error"])
        studio.call("POST", "/api/ask", "[]", status=400)
        studio.post("/api/search", good, status=409)
        studio.get("/api/ask", status=405)
        studio.post("/api/nothing", good, status=404)

    def test_overload_is_refused_and_counted(self):
        studio = self.serve("--workers", 1, "--queue", 1, "--threads", 1)
        slow = json.dumps({"question": "gate?", "passage": "soil " * 40_000})
        with ThreadPoolExecutor(8) as pool:
            replies = []
            while not any(response.status == 503 for response in replies):
                sent = pool.map(lambda _: studio.exchange("POST", "/api/ask", slow), range(8))
                replies += [response for response, _ in sent]
                self.assertLess(len(replies), 400)
        refused = [response for response in replies if response.status != 200]
        self.assertEqual({(r.status, r.getheader("Retry-After")) for r in refused}, {(503, "1")})
        self.assertGreaterEqual(len(replies) - len(refused), 2)

        samples = {
            (sample.name, *sample.labels.values()): sample.value
            for family in text_string_to_metric_families(studio.get("/metrics").decode())
            for sample in family.samples
        }
        self.assertEqual(samples["askwell_pool_refused_total",], len(refused))
        self.assertEqual(samples["askwell_requests_total", "/api/ask", "503"], len(refused))
        self.assertEqual(
            samples["askwell_request_seconds_bucket", "/api/ask", "+Inf"], len(replies)
        )

    def test_a_request_in_flight_is_answered_when_it_stops(self):
        studio = self.serve()
        busy, idle = studio.connect(), studio.connect()
        for connection in (busy, idle):
            self.addCleanup(connection.close)
        idle.request("GET", "/health")
        idle.getresponse().read()
        busy.request(
            "POST", "/api/ask", json.dumps({"question": "?", "passage": "a " * 400_000 + "B12"})
        )
        studio.wait_for("/metrics", lambda text: b"pool_running 1" in text or b"/api/ask" in text)
        studio.stop()
        self.assertEqual(json.load(busy.getresponse())["answer"], "B12")

    def test_the_openapi_file_lists_every_route_with_its_key(self):
        access = "the-access-key-of-a-test"
        studio = self.serve("--access-key", access)
        self.assertEqual(studio.get("/openapi.json"), OPENAPI)
        for path, operations in OPENAPI["paths"].items():
            for method, operation in operations.items():
                statuses = []
                for key in ("none", access, ADMIN_KEY):
                    headers = {"Authorization": f"Bearer {key}"}
                    response, _ = studio.exchange(
                        method.upper(), path.replace("{id}", "1"), None, headers
                    )
                    statuses.append(
                        response.status if response.status in (401, 403, 404, 405) else 0
                    )
                needs = {"[]": [0, 0, 0], "None": [401, 0, 0]}.get(
                    str(operation.get("security")), [401, 403, 0]
                )
                self.assertEqual(statuses, needs, (method, path))
        source = (ROOT / "src/studio/studio.cpp").read_text()
        for method, path in re.findall(r'\{(get|post), "(.+?)"', source):
            self.assertIn(method, OPENAPI["paths"][path])
