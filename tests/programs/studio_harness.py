"""Starts `askwell serve` on a free port, and talks to it."""

import http.client
import json
import subprocess
import time
from urllib.parse import urlsplit

from harness import PROGRAM, ProgramTest

ADMIN_KEY = "the-admin-key-of-a-test"
PARCEL = "📦\r\nships Friday"


class Studio:
    """A running server. `get` and `post` check the status, and return the parsed body."""

    def __init__(self, test, process, url):
        self.test, self.process, self.url = test, process, url
        self.port = urlsplit(url).port

    def connect(self):
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)

    def exchange(self, method, path, body=None, headers=None):
        connection = self.connect()
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def call(self, method, path, body, status=200, key=None, person=None, headers=None):
        headers = dict(headers or {})
        if key:
            headers["Authorization"] = f"Bearer {key}"
        if person:
            headers["X-Contributor"] = person
        response, content = self.exchange(method, path, body, headers)
        self.test.assertEqual(response.status, status, content[:500])
        if response.getheader("Content-Type") != "application/json":
            return content
        record = json.loads(content)
        self.test.check_reply(method, path, status, record)
        return record

    def get(self, path, **options):
        return self.call("GET", path, None, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, None if body is None else json.dumps(body), **options)

    def correct(self, passage_id, question, person=None, **answer):
        asked = {"passage_id": passage_id, "question": question}
        token = self.post("/api/predict", asked, person=person)["token"]
        return self.post("/api/correction", {"token": token, **answer}, person=person)

    def wait_for(self, path, ready, **options):
        deadline = time.monotonic() + 300
        while not ready(record := self.get(path, **options)):
            self.test.assertLess(time.monotonic(), deadline, record)
            time.sleep(0.02)
        return record

    def stop(self):
        """A clean exit is also how a sanitizer says that it found nothing."""
        if self.process.returncode is None:
            self.process.terminate()
            self.test.assertEqual(self.process.wait(120), 0, self.test.log())

    def kill(self):
        self.process.kill()
        self.process.wait()


class StudioTest(ProgramTest):
    def check_reply(self, method, path, status, record):
        """A test class may hold every JSON reply to something."""

    def log(self):
        return (self.folder / "serve.log").read_text()

    def serve(self, *options, model="talking", admin_key=ADMIN_KEY, rate_limit=0):
        """The data folder is `data`, so a second call goes on from the first."""
        command = [PROGRAM, "serve", "--data", "data", "--port", "0", "--json", *options]
        command += ["--model", model] if model else []
        command += ["--admin-key", admin_key] if admin_key else []
        command += ["--rate-limit", rate_limit] if rate_limit is not None else []
        with (self.folder / "serve.log").open("a") as log:
            process = subprocess.Popen(
                [str(part) for part in command],
                cwd=self.folder,
                env=self.environment,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        self.enterContext(process)
        line = process.stdout.readline()
        self.assertTrue(line, self.log())
        studio = Studio(self, process, json.loads(line)["url"])
        self.addCleanup(studio.stop)
        return studio

    def threads(self, *texts, name="threads.jsonl"):
        """A file to import, in which passage n has the id n and the title "Title n?"."""
        records = [
            {"title": f"Title {number}?", "background": f"Background {number}", "text": text}
            for number, text in enumerate(texts, 1)
        ]
        return self.write(name, "".join(json.dumps(record) + "\n" for record in records))

    def squad(self, name, *passages):
        """Each passage is a text, a question and its answer."""
        paragraphs = [
            {
                "context": text,
                "qas": [
                    {
                        "id": f"{name}{number}",
                        "question": question,
                        "answers": [{"text": answer, "answer_start": text.index(answer)}],
                    }
                ],
            }
            for number, (text, question, answer) in enumerate(passages)
        ]
        return self.write(name, json.dumps({"data": [{"paragraphs": paragraphs}]}))


def span(text, part):
    """The offsets that the API wants."""
    start = text.encode().index(part.encode())
    return {"start": start, "end": start + len(part.encode())}
