"""The studio on a full disk, and under a cap on memory."""

import json
import resource
import signal

from studio_harness import ADMIN_KEY, StudioTest
from studio_load import stored_questions

MIB = 1 << 20
UNLIMITED = resource.RLIM_INFINITY


def cap(studio, kind, value):
    resource.prlimit(studio.process.pid, kind, (value, UNLIMITED))


class Limits(StudioTest):
    def correct(self, studio, question):
        """Returns whether the correction was acknowledged."""
        body = {"passage_id": 1, "question": question}
        for path in "/api/predict", "/api/correction":
            response, content = studio.exchange("POST", path, json.dumps(body))
            record = json.loads(content)
            if response.status != 200:
                self.assertEqual(response.status, 500, record)
                self.assertTrue(record["error"])
                return False
            body = {"token": record.get("token"), "confirm": True}
        return True

    def test_a_full_disk_loses_no_acknowledged_write(self):
        # The server inherits this, so a write past its file size limit fails as on a full disk.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGXFSZ})
        self.addCleanup(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        studio = self.serve("--import", self.threads("soil B12"), "--train-seconds", 0)
        journal = self.folder / "data/studio.db-wal"
        acknowledged = set()
        # Steps of half a page end the disk inside each page that a correction writes.
        for room in range(0, 200_000, 2048):
            cap(studio, resource.RLIMIT_FSIZE, journal.stat().st_size + room)
            if self.correct(studio, f"where {room}"):
                acknowledged.add(f"where {room}")
                break
            self.assertEqual(stored_questions(studio), acknowledged)
            cap(studio, resource.RLIMIT_FSIZE, UNLIMITED)
            self.assertTrue(self.correct(studio, f"where again {room}"))
            acknowledged.add(f"where again {room}")
        self.assertIn(f"where {room}", acknowledged)
        self.assertGreater(len(acknowledged), 4)

        cap(studio, resource.RLIMIT_FSIZE, 0)
        self.assertFalse(self.correct(studio, "where lost"))
        studio.get("/api/backup", key=ADMIN_KEY, status=500)
        self.assertEqual(list(self.folder.glob("data/*.copy*")), [])
        asked = {"question": "who?", "passage": "B12"}
        self.assertEqual(studio.post("/api/ask", asked)["answer"], "B12")
        studio.kill()
        self.assertEqual(stored_questions(self.serve()), acknowledged)

    def test_a_full_body_takes_bounded_memory_and_time(self):
        studio = self.serve("--threads", 1)
        cap(studio, resource.RLIMIT_DATA, 256 * MIB)
        cap(studio, resource.RLIMIT_CPU, 20)
        start = '{"question": "who?", "passage": '
        for body, status, saying in (
            (start + '"who B12 ' + "." * (MIB - 50) + '"}', 200, "B12"),
            (start + '"B12", "x": [' + "{}," * (MIB // 3 - 20) + "0]}", 200, "B12"),
            (start + "[" * (MIB - 50), 413, "max_nesting"),
            (start + " " * MIB, 413, "max_body_bytes"),
        ):
            self.assertIn(saying, json.dumps(studio.call("POST", "/api/ask", body, status=status)))
