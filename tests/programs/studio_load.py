"""Keeps a studio busy with corrections, and notes which it acknowledged."""

import http.client
import json
import threading
import time
import uuid

from studio_harness import ADMIN_KEY


def stored_questions(studio):
    articles = studio.get("/api/export?format=squad", key=ADMIN_KEY)["data"]
    return {qa["question"] for a in articles for p in a["paragraphs"] for qa in p["qas"]}


class Writers:
    """`answer` gives the correction for a passage's text. A writer stops at its first failure."""

    def __init__(self, studio, question="where", answer=lambda text: {"confirm": True}):
        self.studio, self.question, self.answer = studio, question, answer
        self.acknowledged, self.versions, self.failures = set(), set(), []
        self.stopping = False
        self.threads = [threading.Thread(target=self.write) for _ in range(3)]

    def __enter__(self):
        for thread in self.threads:
            thread.start()
        return self

    def __exit__(self, *_):
        self.stopping = True
        for thread in self.threads:
            thread.join()

    def wait_for(self, count):
        while len(self.acknowledged) < count:
            self.studio.test.assertEqual(self.failures, [])
            time.sleep(0.001)

    def write(self):
        connection = self.studio.connect()

        def call(path, body=None):
            connection.request("POST" if body else "GET", path, body and json.dumps(body))
            response = connection.getresponse()
            if response.status != 200:
                raise http.client.HTTPException(response.status, response.read())
            return json.load(response)

        try:
            while not self.stopping:
                task = call("/api/task")
                # The tiny models read all of this suffix as one unknown word.
                question = f"{self.question} é{uuid.uuid4().hex}ж"
                reply = call(
                    "/api/predict", {"passage_id": task["passage_id"], "question": question}
                )
                call("/api/correction", {"token": reply["token"], **self.answer(task["text"])})
                self.acknowledged.add(question)
                self.versions.add(reply["model_version"])
                time.sleep(0.004)  # Training has a low priority, and needs a core now and then.
        except (OSError, http.client.HTTPException) as failure:
            self.failures.append(failure)
        finally:
            connection.close()
